include(GoogleTest)

# A GoogleTest program. ctest runs it as one process, since most cases take less time than starting
# one, and GoogleTest's own summary lists the cases that were skipped.
function(tenon_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE tenon::tenon GTest::gtest_main GTest::gmock)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  tenon_warnings(${name})
  tenon_exact_math(${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(cuda)
add_subdirectory(interop)
add_subdirectory(packaging)
