# Takes each dependency from the system, or else downloads a pinned release.
# -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER ignores what is installed.
include(FetchContent)

# Sets `variable` to the folder that holds `HEADER`. tenon uses only the headers of these libraries,
# so it builds none of them and its users link none.
function(tenon_find_headers variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "HEADER;REPOSITORY;TAG;FOLDER" "")
  if(NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
    find_path(${variable} ${arg_HEADER} PATH_SUFFIXES eigen3)
  endif()
  if(NOT ${variable})
    message(STATUS "tenon: fetching ${name} ${arg_TAG}")
    FetchContent_Declare(tenon_${name}
      GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_TAG} GIT_SHALLOW ON
      SOURCE_SUBDIR headers-only)  # No such folder, so the project is not added to the build.
    FetchContent_MakeAvailable(tenon_${name})
    set(${variable} ${tenon_${name}_SOURCE_DIR}/${arg_FOLDER} PARENT_SCOPE)
  endif()
endfunction()

find_package(Threads REQUIRED)

tenon_find_headers(TENON_HIGHWAY_INCLUDE_DIR highway HEADER hwy/highway.h
  REPOSITORY https://github.com/google/highway.git TAG 1.0.3)
tenon_find_headers(TENON_EIGEN_INCLUDE_DIR eigen HEADER Eigen/Core
  REPOSITORY https://gitlab.com/libeigen/eigen.git TAG 3.4.0)

if(TENON_TESTS)
  tenon_find_headers(TENON_DLPACK_INCLUDE_DIR dlpack HEADER dlpack/dlpack.h
    REPOSITORY https://github.com/dmlc/dlpack.git TAG v0.6 FOLDER include)

  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG release-1.12.1 GIT_SHALLOW ON
    SYSTEM FIND_PACKAGE_ARGS NAMES GTest)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # Lets its option() calls see the variable above.
  FetchContent_MakeAvailable(googletest)
endif()

if(TENON_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  FetchContent_Declare(benchmark
    GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.7.1 GIT_SHALLOW ON
    SYSTEM FIND_PACKAGE_ARGS)
  FetchContent_MakeAvailable(benchmark)
endif()
