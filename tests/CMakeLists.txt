function(tenon_test_options target)
  target_link_libraries(${target} PRIVATE tenon::tenon)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  tenon_warnings(${target})
  tenon_exact_math(${target})
endfunction()

function(tenon_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main GTest::gmock)
  tenon_test_options(${name})
endfunction()

# One ctest entry for many cases, since most take less time than starting a process. It shows as
# skipped if all of them were, and fails if there are none.
function(tenon_register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n(.  SKIPPED [^\n]*\n)+$"
    FAIL_REGULAR_EXPRESSION " 0 tests from 0 test suites")
endfunction()

function(tenon_add_test name)
  tenon_test_program(${name} ${ARGN})
  tenon_register_test(${name} ${name})
endfunction()

add_subdirectory(compile_errors)
option(TENON_TEST_HOST_LAUNCHER "Run the CUDA backend's kernels on the CPU" ${LINUX})
if(TENON_TEST_HOST_LAUNCHER OR TENON_CUDA)
  add_subdirectory(cuda)
else()
  add_library(tenon_cuda_backends STATIC support/no_cuda_backends.cc)
  tenon_test_options(tenon_cuda_backends)
endif()
add_subdirectory(docs)
add_subdirectory(interop)
add_subdirectory(onnx)
add_subdirectory(packaging)

# The loops over data are all here, so the tests themselves can do without the optimiser.
add_library(tenon_test_support STATIC
  support/pages.cc support/pow_samples.cc support/reference.cc support/reference_convert.cc support/workspace.cc)
tenon_test_options(tenon_test_support)
target_compile_options(tenon_test_support PRIVATE -O1)

tenon_test_program(tenon_tests
  batches_test.cc c_api_test.cc checksums_test.cc convert_test.cc core_test.cc crc32c_test.cc fill_test.cc host_test.cc infer_test.cc
  layouts_test.cc lifetime_test.cc mixed_pow_test.cc op_table_test.cc overlap_test.cc pack_test.cc pow_accuracy_test.cc pow_test.cc properties_test.cc
  isa_test.cc ragged_test.cc refusals_test.cc runtime_test.cc shift_test.cc view_test.cc support/suite.cc)
target_link_libraries(tenon_tests PRIVATE tenon_test_support tenon_cuda_backends Threads::Threads)
target_compile_options(tenon_tests PRIVATE -O0)
target_precompile_headers(tenon_tests PRIVATE support/suite.h)

# Built in, so that the program can be copied to another machine.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS inference.tsv)
file(READ inference.tsv table)
file(CONFIGURE OUTPUT generated/inference_table.inc CONTENT "R\"(@table@)\"\n" @ONLY)
target_include_directories(tenon_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated
  ${PROJECT_SOURCE_DIR}/src)

find_library(TENON_MPFR_LIBRARY mpfr)
find_path(TENON_MPFR_INCLUDE_DIR mpfr.h)
if(TENON_MPFR_LIBRARY AND TENON_MPFR_INCLUDE_DIR)
  target_link_libraries(tenon_tests PRIVATE ${TENON_MPFR_LIBRARY})
  target_include_directories(tenon_tests SYSTEM PRIVATE ${TENON_MPFR_INCLUDE_DIR})
  target_compile_definitions(tenon_tests PRIVATE TENON_HAVE_MPFR)
endif()

# Each case goes to the first group whose filter matches it.
function(tenon_test_group name filter)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "LABEL;ENVIRONMENT" "")
  tenon_register_test(tenon_tests.${name} tenon_tests --gtest_filter=${filter}-${taken})
  set_tests_properties(tenon_tests.${name} PROPERTIES
    LABELS "${arg_LABEL}" ENVIRONMENT "${arg_ENVIRONMENT}")
  set(taken ${filter}:${taken} PARENT_SCOPE)
endfunction()

set(taken "")
tenon_test_group(gpu "*/gpu")
tenon_test_group(host_launcher "*/host_launcher")
tenon_test_group(mpfr "PowAccuracy.*")
tenon_test_group(guard_pages "GuardPages/*")
tenon_test_group(large "Large.*:Streaming.*")
tenon_test_group(threads "Threads.*:Executors.*:PowOnWorkers.*:Gaps.*")
tenon_test_group(layouts "Layouts.*" LABEL quick)
tenon_test_group(properties "Properties.*:Overlap.*")
tenon_test_group(operators "*/*" LABEL quick)
tenon_test_group(bad_isa_variable "BadIsaVariable.*" LABEL quick ENVIRONMENT TENON_ISA=abacus)
tenon_test_group(isa_variable "IsaVariable.*" LABEL quick ENVIRONMENT TENON_ISA=scalar)
tenon_test_group(core "*" LABEL quick)

if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  tenon_skip_test(tenon_allocation_tests "Clang's ThreadSanitizer keeps operator new to itself")
elseif(WIN32)
  tenon_skip_test(tenon_allocation_tests "a program's operator new does not reach into DLLs")
else()
  tenon_add_test(tenon_allocation_tests allocation_test.cc support/heap.cc)
  target_compile_options(tenon_allocation_tests PRIVATE -O0)
endif()

add_library(tenon_after_windows_h OBJECT after_windows_h.cc)
tenon_test_options(tenon_after_windows_h)

tenon_add_test(tenon_crc_fold_tests crc_fold_test.cc)
target_include_directories(tenon_crc_fold_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(BUILD_SHARED_LIBS)
  tenon_skip_test(tenon_route_tests "a shared library hides its routes")
else()
  tenon_add_test(tenon_route_tests route_test.cc)
  target_include_directories(tenon_route_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(tenon_route_tests PRIVATE tenon_test_support)
  target_compile_options(tenon_route_tests PRIVATE -O0 -Wno-missing-field-initializers)
endif()

tenon_add_test(tenon_emulated_fma_tests emulated_fma_test.cc)
target_include_directories(tenon_emulated_fma_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_subdirectory(fuzz)
add_subdirectory(long)
