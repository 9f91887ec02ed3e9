# The installed package: libraries, headers, a CMake config, a pkg-config file and a CPack archive.
# Every path in it is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tenon)

# Each library has its own export file, so that using the CPU library never needs CUDA.
function(tenon_install target c_target)
  if(BUILD_SHARED_LIBS AND APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(BUILD_SHARED_LIBS AND NOT WIN32)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  endif()
  install(TARGETS ${target} ${c_target} EXPORT ${target}-targets)
  install(EXPORT ${target}-targets NAMESPACE tenon:: DESTINATION ${package_dir})
endfunction()

tenon_install(tenon tenon_c)
if(TENON_CUDA)
  set_property(TARGET tenon_cuda APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  tenon_install(tenon_cuda tenon_c_cuda)
endif()

install(DIRECTORY include/tenon TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tenon)

configure_package_config_file(cmake/tenon-config.cmake.in tenon-config.cmake
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(tenon-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tenon-config.cmake
  ${PROJECT_BINARY_DIR}/tenon-config-version.cmake DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE include_from_lib)
list(TRANSFORM tenon_cxx_runtime PREPEND " -l" OUTPUT_VARIABLE runtime_flags)
list(JOIN runtime_flags "" runtime_flags)
configure_file(cmake/tenon.pc.in tenon.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tenon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build/")
  include(CPack)
endif()
