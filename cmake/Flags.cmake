# Strict warnings, for all of tenon's own C++.
function(tenon_warnings target)
  set(flags -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
    $<$<BOOL:${TENON_WERROR}>:-Werror>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# IEEE arithmetic as written. These come after a parent project's flags, and so override them.
function(tenon_exact_math target)
  set(flags -fno-fast-math -ffp-contract=off -fno-math-errno)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
endfunction()

# What every library that tenon ships has in common.
function(tenon_library target)
  tenon_warnings(${target})
  tenon_exact_math(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fexceptions;-frtti>")
  if(NOT APPLE AND NOT WIN32)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC spills 32-byte vectors with aligned moves, but on Windows aligns the stack to only 16.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL TENON_BUILDING_DLL
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# What a C linker lacks for a static C++ library.
set(tenon_cxx_runtime "")
if(NOT BUILD_SHARED_LIBS)
  set(tenon_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER tenon_cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+.*|m)$")
  list(REMOVE_DUPLICATES tenon_cxx_runtime)
endif()

# Defines tenon::${name}, which links `library` without asking its users for C++20, or any C++.
function(tenon_c_target name library)
  add_library(tenon_${name} INTERFACE)
  add_library(tenon::${name} ALIAS tenon_${name})
  set_target_properties(tenon_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(tenon_${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(tenon_${name} INTERFACE $<LINK_ONLY:${library}>)
  # After the library, since the order of a static link matters.
  foreach(runtime IN LISTS tenon_cxx_runtime)
    target_link_libraries(${library} INTERFACE $<$<LINK_LANGUAGE:C>:${runtime}>)
  endforeach()
endfunction()
