add_library(tenon
  cpu/copier.cc
  cpu/copy.cc
  cpu/crc32c.cc
  cpu/dense_join.cc
  cpu/fill.cc
  cpu/find_negative.cc
  cpu/kernels/isa.cc
  cpu/join.cc
  cpu/kernels/crc.cc
  cpu/kernels/crc_arm.cc
  cpu/kernels/crc_x86.cc
  cpu/kernels/move.cc
  cpu/kernels/pow.cc
  cpu/kernels/pow_portable.cc
  cpu/kernels/shuffle_x86.cc
  cpu/pad.cc
  cpu/permute.cc
  cpu/planes.cc
  cpu/pow.cc
  cpu/shuffle.cc
  cpu/output.cc
  cpu/strings.cc
  ops/checks.cc
  ops/convert.cc
  ops/copy.cc
  ops/crc32c.cc
  ops/dispatch.cc
  ops/fill.cc
  ops/infer.cc
  ops/nnapi.cc
  ops/op_table.cc
  ops/pack.cc
  ops/pack_padded.cc
  ops/pow.cc
  ops/rules.cc
  plan/list_overlap.cc
  plan/overlap.cc
  plan/sums.cc
  platform/caches.cc
  platform/cpu_features.cc
  platform/pages.cc
  platform/process.cc
  runtime/allocate.cc
  runtime/pool_executor.cc
  runtime/standby.cc
  runtime/thread_pool.cc)
add_library(tenon::tenon ALIAS tenon)
tenon_library(tenon)

target_include_directories(tenon PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(tenon SYSTEM PRIVATE
  ${TENON_HIGHWAY_INCLUDE_DIR} ${TENON_EIGEN_INCLUDE_DIR})
target_link_libraries(tenon PRIVATE Threads::Threads)

# GCC's ThreadSanitizer warns of the fences in Eigen's pool. tenon's own hand-offs use a mutex.
set_source_files_properties(runtime/thread_pool.cc PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
