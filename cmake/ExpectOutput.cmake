# The script behind tenon_expect_output.
execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\r" "" printed "${printed}")
file(READ ${EXPECTED} expected)
if(NOT printed STREQUAL expected)
  message("Expected:\n${expected}\nPrinted:\n${printed}")
  message(FATAL_ERROR "The output differs")
endif()
