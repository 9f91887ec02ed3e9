# An outside project, which gets tenon in each of the ways that docs/cmake.md describes.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(ENABLES_CUDA)
  enable_language(CUDA)
endif()

if(FROM_FOLDER)
  add_subdirectory(${FROM_FOLDER} tenon)
elseif(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(tenon GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(tenon)
else()
  find_package(tenon 0.1 REQUIRED ${COMPONENTS})
endif()

if(TENON_TESTS OR TENON_BENCH OR TENON_EXAMPLES)
  message(FATAL_ERROR "As a subproject, tenon should build only the library")
endif()

if(ENABLES_CUDA)
  get_target_property(architectures tenon::cuda CUDA_ARCHITECTURES)
  file(WRITE ${PROJECT_BINARY_DIR}/architectures.txt "${architectures}\n")
endif()

if(COMPONENTS STREQUAL "cuda")
  add_executable(consumer cuda_context.cc)
  target_link_libraries(consumer PRIVATE tenon::cuda)
else()
  add_executable(consumer main_job.cc)
  target_link_libraries(consumer PRIVATE tenon::tenon)
endif()
