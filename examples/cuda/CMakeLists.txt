add_executable(cuda_batch batch.cc)
target_link_libraries(cuda_batch PRIVATE tenon::cuda)
tenon_warnings(cuda_batch)

if(TENON_TESTS)
  # It checks its own answer.
  add_test(NAME example.cuda_batch COMMAND cuda_batch)
  set_tests_properties(example.cuda_batch PROPERTIES SKIP_RETURN_CODE 77)
endif()
