# Each `#if CASE == n` in dangling.cc holds a statement that must not compile. Case 0 has none of
# them and must compile, which shows that the statement is the cause.
if(CMAKE_CROSSCOMPILING)
  tenon_skip_test(compile_errors "this is a cross build")
  return()
endif()

set(source ${CMAKE_CURRENT_SOURCE_DIR}/dangling.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
file(STRINGS ${source} cases REGEX "if CASE == ")
list(TRANSFORM cases REPLACE ".* " "")
foreach(case 0 ${cases})
  add_test(NAME compile_errors.dangling_${case} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20
    -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -DCASE=${case} ${source})
  if(case)
    set_tests_properties(compile_errors.dangling_${case} PROPERTIES
      PASS_REGULAR_EXPRESSION "error: [^\n]*(ambiguous|deleted|no match|no viable|conver)")
  endif()
endforeach()

# Not built. It gives clang-tidy a command for the file.
add_library(tenon_dangling OBJECT EXCLUDE_FROM_ALL dangling.cc)
tenon_test_options(tenon_dangling)
