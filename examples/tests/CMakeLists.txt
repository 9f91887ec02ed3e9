# The demo checks its own answers.
add_test(NAME example.demo COMMAND demo)

foreach(example batch_from_c batch_tokens interpreter)
  tenon_expect_output(example.${example} ${CMAKE_CURRENT_SOURCE_DIR}/${example}.txt ${example})
endforeach()

if(TARGET verify_tfrecord)
  add_test(NAME example.verify_tfrecord COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/verify_tfrecord.sh
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:verify_tfrecord>)
else()
  tenon_skip_test(example.verify_tfrecord "zlib is missing")
endif()

if(TARGET reshard_safetensors AND TENON_NUMPY_PYTHON)
  add_test(NAME example.reshard_safetensors COMMAND ${TENON_NUMPY_PYTHON}
    ${CMAKE_CURRENT_SOURCE_DIR}/reshard_safetensors_test.py
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:reshard_safetensors>)
  set_tests_properties(example.reshard_safetensors PROPERTIES SKIP_RETURN_CODE 77)
else()
  tenon_skip_test(example.reshard_safetensors "nlohmann_json or Python is missing")
endif()

if(TARGET numpy_exports AND TENON_NUMPY_PYTHON)
  add_test(NAME example.numpy_ctypes COMMAND ${CMAKE_COMMAND}
    "-DPROGRAM=${TENON_NUMPY_PYTHON};${PROJECT_SOURCE_DIR}/examples/numpy_ctypes.py;$<TARGET_FILE:numpy_exports>"
    -DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/numpy_ctypes.txt -P ${PROJECT_SOURCE_DIR}/cmake/ExpectOutput.cmake)
else()
  tenon_skip_test(example.numpy_ctypes "Python has no NumPy, or cannot load code from this build")
endif()
