cmake_minimum_required(VERSION 3.25)
project(tenon VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Fast, reproducible tensor operators: CRC32C, Fill, Pow, Pack, convert and shape inference")

option(TENON_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TENON_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TENON_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(TENON_CUDA "Build tenon::cuda" OFF)
option(TENON_WERROR "Treat warnings in tenon's code as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Flags.cmake)
include(cmake/Testing.cmake)

# Windows looks for a DLL beside the program.
if(WIN32 AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

add_subdirectory(src)
set(CMAKE_UNITY_BUILD OFF)  # Only the CPU library is written for it.
if(TENON_CUDA)
  enable_language(CUDA)
  add_subdirectory(src/cuda)
endif()
include(cmake/Install.cmake)

if(TENON_TESTS)
  enable_testing()
  tenon_limit_test_times()
  add_subdirectory(tests)
endif()
if(TENON_EXAMPLES)
  add_subdirectory(examples)
endif()
if(TENON_BENCH)
  add_subdirectory(bench)
endif()
