add_compile_options(-O0)  # These only call the library, and compile in half the time.

tenon_add_test(eigen_test eigen_test.cc)
target_include_directories(eigen_test SYSTEM PRIVATE ${TENON_EIGEN_INCLUDE_DIR})

tenon_add_test(dlpack_test dlpack_test.cc)
target_include_directories(dlpack_test SYSTEM PRIVATE ${TENON_DLPACK_INCLUDE_DIR})

if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  tenon_skip_test(numpy "Python cannot load code from this build")
  return()
endif()

# Every Python test finds the C API in this too, whether tenon is static or shared.
add_library(numpy_exports MODULE numpy_exports.cc)
target_link_libraries(numpy_exports PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tenon>)
target_include_directories(numpy_exports SYSTEM PRIVATE ${TENON_DLPACK_INCLUDE_DIR})
tenon_warnings(numpy_exports)

if(NOT TENON_NUMPY_PYTHON)
  tenon_skip_test(numpy "no python3 has NumPy")
else()
  foreach(form dltensor dltensor_versioned)
    add_test(NAME numpy.${form} COMMAND ${TENON_NUMPY_PYTHON}
      ${CMAKE_CURRENT_SOURCE_DIR}/numpy_test.py $<TARGET_FILE:numpy_exports> ${form})
    set_tests_properties(numpy.${form} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
