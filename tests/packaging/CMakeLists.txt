# Uses tenon as other projects do, and inspects what it ships. Each check is a function in a script.
if(CMAKE_CROSSCOMPILING)
  tenon_skip_test(packaging "this is a cross build")
  return()
endif()

configure_file(settings.cmake.in settings.cmake @ONLY)
set(environment "CXX=${CMAKE_CXX_COMPILER}" "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "SOURCE=${PROJECT_SOURCE_DIR}" "LIBDIR=${CMAKE_INSTALL_LIBDIR}")
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)

# NEEDS and MAKES name an installed package.
function(packaging_test name script)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NEEDS;MAKES" "")
  add_test(NAME packaging.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${arg_UNPARSED_ARGUMENTS})
  set_tests_properties(packaging.${name} PROPERTIES LABELS packaging
    ENVIRONMENT "${environment}" ENVIRONMENT_MODIFICATION "PATH=path_list_append:${cmake_folder}"
    FIXTURES_REQUIRED "${arg_NEEDS}" FIXTURES_SETUP "${arg_MAKES}")
endfunction()

# The packages are plain release builds. If this build is one of the two, it is not built again.
foreach(kind static shared)
  string(TOUPPER ${kind}_LIBRARY type)
  get_target_property(own_type tenon TYPE)
  if(own_type STREQUAL type AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_CXX_FLAGS)
    set(${kind}_build ${PROJECT_BINARY_DIR})
    set(step install_and_move)
  else()
    set(${kind}_build ${kind}-build)
    set(step build_install_and_move)
  endif()
  packaging_test(install_${kind} use.sh ${step} ${${kind}_build} ${kind} MAKES ${kind})
  packaging_test(find_package_${kind} use.sh with_find_package ${kind} NEEDS ${kind})
  packaging_test(pkg_config_${kind} use.sh with_pkg_config ${kind} NEEDS ${kind})
  packaging_test(from_c_${kind} use.sh from_c ${kind} NEEDS ${kind})
endforeach()

function(host_test name outcome)
  packaging_test(host_${name} use.sh with_host_flags ${outcome} ${name} ${ARGN})
  set_tests_properties(packaging.host_${name} PROPERTIES
    FIXTURES_REQUIRED "static;shared" SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()
host_test(debug_containers works default -D_GLIBCXX_DEBUG)
host_test(short_enums works default -fshort-enums)
host_test(old_strings fails_to_link default -D_GLIBCXX_USE_CXX11_ABI=0)
host_test(short_long_double fails_to_link default -mlong-double-64)
find_program(TENON_CLANG NAMES clang++-16 clang++)  # libc++ has <memory_resource> from 16 on.
host_test(libcxx fails_to_link ${TENON_CLANG} -stdlib=libc++)

packaging_test(cpack use.sh with_cpack_archive ${static_build} NEEDS static)
packaging_test(add_subdirectory_fast_math use.sh with_add_subdirectory)
packaging_test(add_subdirectory_from_c use.sh from_c_with_add_subdirectory)
packaging_test(fetch_content use.sh with_fetch_content)
if(TENON_CUDA)
  packaging_test(find_package_cuda use.sh with_cuda_component ${PROJECT_BINARY_DIR})
  packaging_test(cuda_architectures use.sh with_parent_that_enables_cuda)
endif()

packaging_test(headers_compile_alone inspect.sh headers_compile_alone
  ${TENON_EIGEN_INCLUDE_DIR} ${TENON_DLPACK_INCLUDE_DIR})
packaging_test(old_cxx_gets_one_error inspect.sh old_cxx_gets_one_error)
packaging_test(includes_go_one_way inspect.sh includes_go_one_way)
packaging_test(exports_have_comments inspect.sh exports_have_comments)
packaging_test(shared_library_is_small inspect.sh shared_library_is_small NEEDS shared)
packaging_test(exports_only_the_api inspect.sh exports_only_the_api NEEDS shared)
packaging_test(crc32c_links_little_else inspect.sh crc32c_links_little_else NEEDS static)
packaging_test(never_prints_or_exits inspect.sh never_prints_or_exits NEEDS static)

packaging_test(old_dependencies dependencies.sh)
packaging_test(every_test_has_a_timeout timeouts.sh every_test_has_one ${PROJECT_BINARY_DIR})
packaging_test(parents_tests_get_no_timeout timeouts.sh only_tenons_tests_get_one)
