# scripts/long-tests builds and runs these.
add_executable(tenon_pow_sweep EXCLUDE_FROM_ALL pow_sweep.cc)
tenon_test_options(tenon_pow_sweep)
target_link_libraries(tenon_pow_sweep PRIVATE tenon_test_support)

tenon_test_program(tenon_huge_tests EXCLUDE_FROM_ALL huge_test.cc)
target_link_libraries(tenon_huge_tests PRIVATE tenon_test_support)
