#!/usr/bin/env bash
# The ways to get tenon into a program. Runs the function that the arguments name.
source "$(dirname "$0")/common.sh"

build() {
  local source=$1 folder=$2
  shift 2
  cmake -S "$source" -B "$folder" -C settings.cmake --fresh --no-warn-unused-cli "$@"
  cmake --build "$folder"
}

run_consumer() {
  local folder=$1-consumer
  shift
  build "$consumer" "$folder" "$@"
  "$folder/consumer"
}

# Every test of an installed package uses one that has been moved.
install_and_move() {
  local folder=$1 prefix=$2
  rm -rf "$prefix" "$prefix-before-move"
  cmake --install "$folder" --prefix "$PWD/$prefix-before-move"
  mv "$prefix-before-move" "$prefix"
  refuse "the package names a folder that it was built in" \
    --recursive -I --fixed-strings -e "$SOURCE/" -e "$PWD" "$prefix"
}

build_install_and_move() {
  local folder=$1 kind=$2 shared=OFF
  [[ $kind == static ]] || shared=ON
  build "$SOURCE" "$folder" -DBUILD_SHARED_LIBS=$shared \
    -DTENON_TESTS=OFF -DTENON_BENCH=OFF -DTENON_EXAMPLES=OFF
  install_and_move "$folder" "$kind"
}

with_find_package() {
  run_consumer "$1" -DCMAKE_PREFIX_PATH="$PWD/$1"
}

with_cuda_component() {
  install_and_move "$1" cuda
  run_consumer cuda -DCMAKE_PREFIX_PATH="$PWD/cuda" -DCOMPONENTS=cuda
  consumer=$c_consumer run_consumer cuda-c -DCMAKE_PREFIX_PATH="$PWD/cuda" -DCOMPONENTS=cuda
}

from_c() {
  local consumer=$c_consumer libraries=$PWD/$1/$LIBDIR flags
  run_consumer "$1-c" -DCMAKE_PREFIX_PATH="$PWD/$1"
  run_consumer "$1-old" -DCMAKE_PREFIX_PATH="$PWD/$1" -DOLD_CXX=ON
  flags=$(PKG_CONFIG_LIBDIR=$libraries/pkgconfig pkg-config --cflags --libs tenon)
  xargs cc -std=c99 -Werror -Wall -Wextra -Wpedantic -Wconversion "$SOURCE/examples/batch_from_c.c" \
    -o "$1-c-pkg-config" <<<"$flags"
  LD_LIBRARY_PATH=$libraries "./$1-c-pkg-config" | diff - "$SOURCE/examples/tests/batch_from_c.txt"
}

from_c_with_add_subdirectory() {
  consumer=$c_consumer run_consumer subdirectory-c -DFROM_FOLDER="$SOURCE" -DCMAKE_BUILD_TYPE=Release
}

# A parent that has enabled CUDA gets tenon's architectures, unless it chose some that tenon can use.
with_parent_that_enables_cuda() {
  local folder=cuda-parent
  expect() {
    cmake -S "$consumer" -B $folder -C settings.cmake --no-warn-unused-cli -DENABLES_CUDA=ON \
      -DTENON_CUDA=ON -DFROM_FOLDER="$SOURCE" "${@:2}"
    grep --extended-regexp --line-regexp "$1" $folder/architectures.txt
  }
  unset CUDAARCHS
  local defaults='75-real;80-real;87-real;90(;100-real;120-real)?'
  expect "$defaults" --fresh
  expect "$defaults"
  expect 86 -DCMAKE_CUDA_ARCHITECTURES='61;86'
  expect 75 --fresh -DCMAKE_CUDA_ARCHITECTURES=75
}

# CMake would mark the headers as system headers, so this is the test that sees their warnings.
with_pkg_config() {
  local libraries=$PWD/$1/$LIBDIR flags
  flags=$(PKG_CONFIG_LIBDIR=$libraries/pkgconfig pkg-config --cflags --libs tenon)
  xargs "$CXX" "${strict[@]}" -O2 "$consumer/main_job.cc" -o "$1-pkg-config" <<<"$flags"
  LD_LIBRARY_PATH=$libraries "./$1-pkg-config"
}

# A host whose standard types are laid out differently must work, or else fail to link.
with_host_flags() {
  local outcome=$1 name=host-$2 compiler=${3/default/$CXX} library errors
  shift 3
  if ! "$compiler" "$@" -x c++ - -o "$name" <<<$'#include <memory_resource>\nint main() {}'; then
    echo "Skipped: $compiler does not take $*"
    return
  fi
  "$compiler" "${strict[@]}" "$@" -Istatic/include -c "$consumer/standard_types.cc" -o "$name.o"
  for library in "static/$LIBDIR/libtenon.a" "$PWD/shared/$LIBDIR/libtenon.so"; do
    if errors=$("$compiler" "$@" "$name.o" "$library" -pthread -o "$name" 2>&1); then
      [[ $outcome == works ]]
      LD_LIBRARY_PATH=shared/$LIBDIR "./$name"
    else
      [[ $outcome == fails_to_link ]]
      grep 'undefined.*tenon::.*abi:needs_' <<<"$errors"
    fi
  done
}

with_cpack_archive() {
  rm -rf archive
  cpack --config "$1/CPackConfig.cmake" -B "$PWD/archive"
  tar --extract --file archive/tenon-*.tar.gz --directory archive --strip-components 1
  with_find_package archive
}

with_add_subdirectory() {
  run_consumer subdirectory -DFROM_FOLDER="$SOURCE" -DCMAKE_CXX_FLAGS="-O2 -ffast-math" \
    -DCMAKE_UNITY_BUILD=ON
}

# From a new repository, so that the test sees uncommitted work and needs no .git. It sets no build
# type, as a first project does not. It also shows that tenon builds under the old string ABI.
with_fetch_content() {
  rm -rf repository fetched-consumer
  git init --quiet --initial-branch main repository
  cp --recursive "$SOURCE"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit --quiet --message tenon
  run_consumer fetched -DFROM_GIT="file://$PWD/repository" -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_CXX_FLAGS=-D_GLIBCXX_USE_CXX11_ABI=0 -DCMAKE_UNITY_BUILD=ON
}

"$@"
