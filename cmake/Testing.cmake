# Kinds of test that CTest lacks.

# Runs a program with the arguments that follow. It must succeed and print what the file holds.
function(tenon_expect_output name expected_file target)
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${ARGN})
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DPROGRAM=${command}" -DEXPECTED=${expected_file}
    -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ExpectOutput.cmake)
endfunction()

# Shows a test that this build cannot run as skipped, so that it does not just go missing.
function(tenon_skip_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()
