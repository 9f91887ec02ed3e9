#!/usr/bin/env bash
# Checks which copy of each dependency CMake chooses, among mock ones. Nothing is downloaded, and the
# machine's own copies are hidden.
source "$(dirname "$0")/common.sh"

rm -rf dependencies
mkdir dependencies
cd dependencies

# define FILE [MACRO VALUE]...
define() {
  mkdir -p "$(dirname "$1")"
  printf '#define %s %s\n' "${@:2}" >"$1"
}

highway() { # FOLDER FILE MAJOR MINOR PATCH
  define "$1/hwy/highway.h" HWY_MOCK 1
  define "$1/hwy/$2" HWY_MAJOR "$3" HWY_MINOR "$4" HWY_PATCH "$5"
}

eigen() { # FOLDER FILE MAJOR
  define "$1/Eigen/Core" EIGEN_MOCK 1
  define "$1/Eigen/$2" EIGEN_WORLD_VERSION 3 EIGEN_MAJOR_VERSION "$3" EIGEN_MINOR_VERSION 9
}

package() { # PREFIX NAME VERSION
  local folder=$1/lib/cmake/$2
  mkdir -p "$folder"
  echo "set(chosen_$2 \"$PWD/$1\")" >"$folder/$2Config.cmake"
  cat >"$folder/$2ConfigVersion.cmake" <<END
set(PACKAGE_VERSION $3)
if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
END
}

highway ancient/include highway.h 0 17 0
define ancient/include/eigen3/Eigen/Core EIGEN_MOCK 1
define ancient/include/dlpack/dlpack.h DLPACK_VERSION 020

highway old/include highway.h 1 0 2
eigen old/include/eigen3 src/Core/util/Macros.h 3
define old/include/dlpack/dlpack.h DLPACK_VERSION 050
package old GTest 1.11.0
package old benchmark 1.6.1

highway oldest_good/include highway.h 1 0 3
eigen oldest_good/include/eigen3 src/Core/util/Macros.h 4
define oldest_good/include/dlpack/dlpack.h DLPACK_VERSION 60
package oldest_good GTest 1.12.1
package oldest_good benchmark 1.7.1

highway new/include base.h 1 10 0
eigen new/include/eigen3 Version 5
define new/include/dlpack/dlpack.h DLPACK_MAJOR_VERSION 1 DLPACK_MINOR_VERSION 0
package new GTest 1.17.0
package new benchmark 1.9.4

highway mixed/include base.h 1 2 0
eigen mixed/include src/Core/util/Macros.h 3

# A download is a folder in place of the clone. FETCHCONTENT_SOURCE_DIR_* would skip find_package,
# so the two packages that it finds are put where a build that may not connect expects them.
mkdir -p download/{googletest,benchmark,tenon_highway,tenon_eigen,tenon_dlpack}-src project
for name in googletest benchmark; do touch download/$name-src/CMakeLists.txt; done
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(dependencies CXX)
set(TENON_TESTS ON)
set(TENON_BENCH ON)
set(FETCHCONTENT_BASE_DIR "$PWD/download" CACHE PATH "")
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")
foreach(place CMAKE_SYSTEM_PATH CMAKE_ENVIRONMENT_PATH SYSTEM_ENVIRONMENT_PATH PACKAGE_REGISTRY
    PACKAGE_ROOT_PATH)
  set(CMAKE_FIND_USE_\${place} OFF)
endforeach()
set(CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES \${COMPILERS_FOLDERS})
if(PARENTS_CHOICE)
  set(TENON_HIGHWAY_INCLUDE_DIR \${PARENTS_CHOICE})
endif()
include("$SOURCE/cmake/Dependencies.cmake")
file(WRITE "$PWD/chosen" "\${TENON_HIGHWAY_INCLUDE_DIR}
\${TENON_EIGEN_INCLUDE_DIR}
\${TENON_DLPACK_INCLUDE_DIR}
\${chosen_GTest}\${googletest_SOURCE_DIR}
\${chosen_benchmark}\${benchmark_SOURCE_DIR}
")
END

# expect "HIGHWAY EIGEN DLPACK GOOGLETEST BENCHMARK" "PREFIX..." [CMake arguments]
expect() {
  local wanted=$1 prefixes="$PWD/${2// /;$PWD/}" chosen
  shift 2
  cmake -S project -B build -U 'TENON_*' -U googletest_DIR -U benchmark_DIR -U PARENTS_CHOICE \
    -U COMPILERS_FOLDERS -U FETCHCONTENT_TRY_FIND_PACKAGE_MODE -DCMAKE_PREFIX_PATH="$prefixes" "$@"
  chosen=$(while read -r path; do echo "${path#"$PWD/"}"; done <chosen | cut -d / -f 1 | xargs)
  [[ $chosen == "$wanted" ]] && return
  echo "With $prefixes $*: wanted \"$wanted\", but got \"$chosen\""
  return 1
}

all() { echo "$1 $1 $1 $1 $1"; }

# The cache entries that a user who names a prefix sets, and that an earlier run leaves.
entries() {
  entries=(-DTENON_HIGHWAY_INCLUDE_DIR"$2=$1/include" -DTENON_DLPACK_INCLUDE_DIR"$2=$1/include"
    -DTENON_EIGEN_INCLUDE_DIR"$2=$1/include/eigen3"
    -Dgoogletest_DIR="$1/lib/cmake/GTest" -Dbenchmark_DIR="$1/lib/cmake/benchmark")
}

expect "$(all download)" "ancient old"
expect "$(all oldest_good)" "oldest_good new"
expect "$(all new)" "ancient old new"
expect "$(all download)" new -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER

for type in "" :PATH; do
  entries "$PWD/new" "$type"
  expect "$(all new)" oldest_good "${entries[@]}"
  entries "$PWD/old" "$type"
  expect "$(all download)" old "${entries[@]}"
  expect "$(all new)" "old new" "${entries[@]}"
done
entries "$PWD/removed" :PATH
expect "$(all new)" new "${entries[@]}"
expect "oldest_good new new new new" new -DTENON_HIGHWAY_INCLUDE_DIR=oldest_good/include
expect "oldest_good new new new new" new -DPARENTS_CHOICE="$PWD/oldest_good/include"
expect "$(all new)" new -DPARENTS_CHOICE="$PWD/old/include"
expect "$(all download)" old -DPARENTS_CHOICE="$PWD/old/include"

# A new enough copy is no use if the compiler would come to an old one first.
expect "download new download new new" "old new" \
  -DCOMPILERS_FOLDERS="$PWD/old/include;$PWD/new/include"
expect "$(all new)" "old new" -DCOMPILERS_FOLDERS="$PWD/new/include;$PWD/old/include"
expect "$(all new)" "mixed new"
