add_library(tenon
  plan/overlap.cc)
add_library(tenon::tenon ALIAS tenon)
tenon_library(tenon)

target_include_directories(tenon PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(tenon SYSTEM PRIVATE
  ${TENON_HIGHWAY_INCLUDE_DIR} ${TENON_EIGEN_INCLUDE_DIR})
target_link_libraries(tenon PRIVATE Threads::Threads)
