# scripts/fuzz builds and runs these. Only Clang can link them.
foreach(name dlpack infer jobs op_table views)
  add_executable(tenon_fuzz_${name} EXCLUDE_FROM_ALL ${name}.cc)
  tenon_test_options(tenon_fuzz_${name})
  target_link_libraries(tenon_fuzz_${name} PRIVATE tenon_test_support)
  target_link_options(tenon_fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_include_directories(tenon_fuzz_dlpack SYSTEM PRIVATE ${TENON_DLPACK_INCLUDE_DIR})
