function(tenon_has_onnx result python)
  # A bare import would also take this folder's name for a package.
  execute_process(COMMAND ${python} -c "import onnx.numpy_helper" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  tenon_skip_test(onnx "Python cannot load code from this build")
  return()
endif()

# For scripts/long-tests, which has a Python of its own. It holds the C API too.
add_library(onnx_timer MODULE EXCLUDE_FROM_ALL timer.cc)
target_include_directories(onnx_timer PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(onnx_timer PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tenon>)
tenon_warnings(onnx_timer)

find_program(TENON_ONNX_PYTHON python3 VALIDATOR tenon_has_onnx)
if(NOT TENON_ONNX_PYTHON)
  tenon_skip_test(onnx "no python3 has ONNX")
  return()
endif()

set(TENON_ONNX_TEST_DATA /usr/share/libonnx-testdata/data/node CACHE PATH
  "A folder of ONNX's node tests")
set(run ${TENON_ONNX_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/node_tests.py $<TARGET_FILE:numpy_exports>)
add_test(NAME onnx.package COMMAND ${run})
add_test(NAME onnx.test_data COMMAND ${run} ${TENON_ONNX_TEST_DATA})
set_tests_properties(onnx.package onnx.test_data PROPERTIES SKIP_RETURN_CODE 77)
