# Takes each dependency from the system if it is new enough, or else downloads a pinned release.
# -DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER ignores what is installed.
include(FetchContent)

# How to know each library that is used as headers: the header to look for, the files that may
# define its version, the macros for the version's parts, and the oldest version that works.
set(tenon_highway_header hwy/highway.h)
set(tenon_highway_files hwy/highway.h hwy/base.h)
set(tenon_highway_macros HWY_MAJOR HWY_MINOR HWY_PATCH)
set(tenon_highway_oldest 1.0.3)

set(tenon_eigen_header Eigen/Core)
set(tenon_eigen_files Eigen/src/Core/util/Macros.h Eigen/Version)
set(tenon_eigen_macros EIGEN_WORLD_VERSION EIGEN_MAJOR_VERSION)  # Eigen 5 reads as 3.5.
set(tenon_eigen_oldest 3.4)

set(tenon_dlpack_header dlpack/dlpack.h)
set(tenon_dlpack_files dlpack/dlpack.h)
set(tenon_dlpack_macros DLPACK_MAJOR_VERSION DLPACK_VERSION)  # 0.6 has only the second, as 60.
set(tenon_dlpack_oldest 0.60)

# Sets `result` to whether `folder` holds a new enough copy. A missing macro counts as 0.
function(tenon_is_new_enough result name folder)
  set(defines "")
  foreach(file IN LISTS tenon_${name}_files)
    if(EXISTS "${folder}/${file}")
      file(STRINGS "${folder}/${file}" lines REGEX "define[ \t]+[A-Z_]+[ \t]+[0-9]")
      string(APPEND defines "${lines};")
    endif()
  endforeach()
  set(parts "")
  foreach(macro IN LISTS tenon_${name}_macros)
    if(defines MATCHES "define[ \t]+${macro}[ \t]+([0-9]+)")
      list(APPEND parts ${CMAKE_MATCH_1})
    else()
      list(APPEND parts 0)
    endif()
  endforeach()
  list(JOIN parts . version)
  if(version VERSION_LESS tenon_${name}_oldest)
    set(${result} FALSE PARENT_SCOPE)
  else()
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to whether the compiler, given `folder`, would see a new enough copy of the library
# that the caller's `name` holds.
function(tenon_is_usable result folder)
  get_filename_component(folder "${folder}" ABSOLUTE)
  tenon_is_new_enough(usable ${name} "${folder}")
  if(usable AND folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    # The compiler searches its own folders in its own order, so /usr/local hides /usr.
    foreach(own IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      if(EXISTS "${own}/${tenon_${name}_header}")
        tenon_is_new_enough(usable ${name} "${own}")
        break()
      endif()
    endforeach()
  elseif(usable AND name STREQUAL "highway" AND EXISTS "${folder}/${tenon_eigen_header}")
    # Highway's folder is searched first, so an old Eigen in it would hide the chosen one.
    tenon_is_new_enough(usable eigen "${folder}")
  endif()
  set(${result} ${usable} PARENT_SCOPE)
endfunction()

# Sets `variable` to the folder that holds a library's headers. tenon uses nothing else of these
# libraries, so it builds none of them and its users link none.
function(tenon_find_headers variable name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "REPOSITORY;TAG;FOLDER" "")
  if(${variable})
    # Makes a relative path from the command line absolute.
    find_path(${variable} ${tenon_${name}_header})
    tenon_is_usable(usable "${${variable}}")
    if(NOT usable)
      message(WARNING "tenon: ignoring ${variable}=${${variable}}, "
        "where the compiler would find headers that are too old, or none")
      unset(${variable})
      unset(${variable} CACHE)
    endif()
  endif()
  if(NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL "NEVER")
    find_path(${variable} ${tenon_${name}_header} PATH_SUFFIXES eigen3 VALIDATOR tenon_is_usable)
  endif()
  if(NOT ${variable})
    message(STATUS "tenon: fetching ${name} ${arg_TAG}")
    FetchContent_Declare(tenon_${name}
      GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_TAG} GIT_SHALLOW ON
      SOURCE_SUBDIR headers-only)  # No such folder, so the project is not added to the build.
    FetchContent_MakeAvailable(tenon_${name})
    set(${variable} ${tenon_${name}_SOURCE_DIR}/${arg_FOLDER})
  endif()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

find_package(Threads REQUIRED)

tenon_find_headers(TENON_HIGHWAY_INCLUDE_DIR highway
  REPOSITORY https://github.com/google/highway.git TAG 1.0.3)
tenon_find_headers(TENON_EIGEN_INCLUDE_DIR eigen
  REPOSITORY https://gitlab.com/libeigen/eigen.git TAG 3.4.0)

if(TENON_TESTS)
  tenon_find_headers(TENON_DLPACK_INCLUDE_DIR dlpack
    REPOSITORY https://github.com/dmlc/dlpack.git TAG v0.6 FOLDER include)

  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG release-1.12.1 GIT_SHALLOW ON
    SYSTEM FIND_PACKAGE_ARGS 1.12.1 NAMES GTest)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # Lets its option() calls see the variable above.
  FetchContent_MakeAvailable(googletest)
endif()

if(TENON_TESTS OR TENON_BENCH)
  function(tenon_has_numpy result python)
    execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endfunction()
  find_program(TENON_NUMPY_PYTHON python3 VALIDATOR tenon_has_numpy)
endif()

if(TENON_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  FetchContent_Declare(benchmark
    GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.7.1 GIT_SHALLOW ON
    SYSTEM FIND_PACKAGE_ARGS 1.7.1)
  FetchContent_MakeAvailable(benchmark)
endif()
