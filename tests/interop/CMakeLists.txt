add_compile_options(-O0)  # These only call the library, and compile in half the time.

tenon_add_test(eigen_test eigen_test.cc)
target_include_directories(eigen_test SYSTEM PRIVATE ${TENON_EIGEN_INCLUDE_DIR})

tenon_add_test(dlpack_test dlpack_test.cc)
target_include_directories(dlpack_test SYSTEM PRIVATE ${TENON_DLPACK_INCLUDE_DIR})

if(NOT TENON_NUMPY_PYTHON)
  tenon_skip_test(numpy "no python3 has NumPy")
elseif(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  tenon_skip_test(numpy "Python cannot load code from this build")
else()
  add_library(numpy_bridge MODULE numpy_bridge.cc)
  target_link_libraries(numpy_bridge PRIVATE tenon::tenon)
  target_include_directories(numpy_bridge SYSTEM PRIVATE ${TENON_DLPACK_INCLUDE_DIR})
  tenon_warnings(numpy_bridge)
  foreach(form dltensor dltensor_versioned)
    add_test(NAME numpy.${form} COMMAND ${TENON_NUMPY_PYTHON}
      ${CMAKE_CURRENT_SOURCE_DIR}/numpy_test.py $<TARGET_FILE:numpy_bridge> ${form})
    set_tests_properties(numpy.${form} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
