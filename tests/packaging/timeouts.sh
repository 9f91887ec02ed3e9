#!/usr/bin/env bash
# Checks the tests' time limits. Runs the function that the arguments name.
source "$(dirname "$0")/common.sh"

# Prints "name seconds" or "name none" for each test of a build. ctest runs in another folder,
# because it would overwrite the log of the ctest that is running this.
limits() {
  local folder
  folder=$(mktemp --directory limits.XXXXXX)
  echo "subdirs(\"$1\")" >"$folder/CTestTestfile.cmake"
  ctest --test-dir "$folder" --show-only=json-v1 | awk -F '"' '
    /^      "name" :/ { if (name) print name, limit; name = $4; limit = "none" }
    /"name" : "TIMEOUT"/ { getline; sub(/.*: /, ""); limit = $0 + 0 }
    END { print name, limit }'
  rm -r "$folder"
}

every_test_has_one() {
  limits "$1" >limits.txt
  grep --quiet '^packaging\.' limits.txt
  refuse "a test has no time limit" ' none$' limits.txt
}

only_tenons_tests_get_one() {
  rm -rf timeouts
  mkdir -p timeouts/{tenon/new/deeper,later}
  cd timeouts
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(parent NONE)
enable_testing()
add_subdirectory(tenon)
add_test(NAME parent COMMAND true)
add_subdirectory(later)
END
  cat >tenon/CMakeLists.txt <<END
include("$SOURCE/cmake/Testing.cmake")
tenon_limit_test_times()
add_test(NAME top COMMAND true)
add_test(NAME own COMMAND true)
set_tests_properties(own PROPERTIES TIMEOUT 7)
add_subdirectory(new)
END
  echo "add_subdirectory(deeper)" >tenon/new/CMakeLists.txt
  echo "add_test(NAME deeper COMMAND true)" >tenon/new/deeper/CMakeLists.txt
  echo "add_test(NAME later COMMAND true)" >later/CMakeLists.txt
  cmake -S . -B build -DTENON_TEST_TIMEOUT=99
  limits "$PWD/build" | sort |
    diff - <(printf '%s\n' "deeper 99" "later none" "own 7" "parent none" "top 99")
}

"$@"
