# Kinds of test that CTest lacks, and a time limit for every test.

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

# Gives TENON_TEST_TIMEOUT to each test, in this folder or below, that sets no TIMEOUT of its own.
function(tenon_limit_test_times)
  set(TENON_TEST_TIMEOUT 1800 CACHE STRING "Seconds after which ctest stops one of tenon's tests")
  cmake_language(DEFER CALL tenon_set_timeouts .)
  if(CMAKE_VERSION VERSION_LESS 3.28)
    # Here only a test's own folder can set its properties. This variable changes as each folder
    # starts, which is the chance to schedule that for the folder's end.
    variable_watch(CMAKE_CURRENT_LIST_DIR tenon_on_list_dir)
    set(tenon_limits_tests TRUE PARENT_SCOPE)  # A parent project's folders do not see this.
  endif()
endfunction()

function(tenon_on_list_dir variable access value)
  if(tenon_limits_tests AND access STREQUAL "MODIFIED_ACCESS"
     AND value STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    cmake_language(DEFER CALL tenon_set_timeouts .)
  endif()
endfunction()

function(tenon_set_timeouts folder)
  set(where "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.28)
    set(where DIRECTORY ${folder})
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child IN LISTS children)
      tenon_set_timeouts(${child})
    endforeach()
  endif()
  get_directory_property(tests DIRECTORY ${folder} TESTS)
  foreach(test IN LISTS tests)
    get_property(has_own TEST ${test} ${where} PROPERTY TIMEOUT SET)
    if(NOT has_own)
      set_property(TEST ${test} ${where} PROPERTY TIMEOUT ${TENON_TEST_TIMEOUT})
    endif()
  endforeach()
endfunction()
