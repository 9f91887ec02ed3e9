add_library(tenon
  c_api/arguments.cc
  c_api/basics.cc
  c_api/checksums.cc
  c_api/op_table.cc
  c_api/operators.cc
  c_api/types.cc
  cpu/convert/convert.cc
  cpu/crc/checksum.cc
  cpu/crc/crc32c.cc
  cpu/crc/gather.cc
  cpu/elementwise.cc
  cpu/kernels/convert/convert.cc
  cpu/kernels/convert/convert_portable.cc
  cpu/kernels/crc/crc.cc
  cpu/kernels/crc/crc_arm.cc
  cpu/kernels/crc/crc_stream.cc
  cpu/kernels/crc/crc_x86.cc
  cpu/kernels/isa.cc
  cpu/kernels/move/move.cc
  cpu/kernels/move/ragged.cc
  cpu/kernels/move/shuffle_x86.cc
  cpu/kernels/move/small_cells.cc
  cpu/kernels/pow/pow.cc
  cpu/kernels/pow/pow_portable.cc
  cpu/move/choose.cc
  cpu/move/copy.cc
  cpu/move/join.cc
  cpu/move/join_matrix.cc
  cpu/move/pad.cc
  cpu/move/ragged.cc
  cpu/move/run.cc
  cpu/move/shift.cc
  cpu/move/shuffle.cc
  cpu/move/transpose.cc
  cpu/move/windows.cc
  cpu/pow/find_negative.cc
  cpu/pow/mixed.cc
  cpu/pow/pow.cc
  cpu/schedule.cc
  cpu/stage.cc
  cpu/strings.cc
  ops/checks.cc
  ops/convert.cc
  ops/copy.cc
  ops/crc32c.cc
  ops/crc32c_into.cc
  ops/dispatch.cc
  ops/fill.cc
  ops/infer.cc
  ops/infer_padded.cc
  ops/known_values.cc
  ops/nnapi.cc
  ops/op_records.cc
  ops/op_table.cc
  ops/pack.cc
  ops/pack_padded.cc
  ops/pow.cc
  ops/ragged.cc
  ops/ragged_rules.cc
  ops/rules.cc
  ops/scalars.cc
  ops/split_rule.cc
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
set_property(SOURCE c_api/basics.cc PROPERTY COMPILE_DEFINITIONS TENON_VERSION="${PROJECT_VERSION}")

tenon_c_target(c tenon)

# GCC would write out every loop over a tensor's axes eight times, which doubles the code of all but
# the kernels.
set(peels --param=max-completely-peel-times)
target_compile_options(tenon PRIVATE $<$<CXX_COMPILER_ID:GNU>:${peels}=4>)
get_target_property(kernels tenon SOURCES)
list(FILTER kernels INCLUDE REGEX "^cpu/kernels/")
set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:${peels}=16>)

# For CMAKE_UNITY_BUILD, which halves the time. It also leaves out any file with options of its own.
set_property(SOURCE ${kernels} cpu/crc/gather.cc platform/pages.cc runtime/pool_executor.cc
  PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(TARGET tenon PROPERTY UNITY_BUILD_BATCH_SIZE 28)

# Wide loads of a shape or plan that has just been written would each wait for its narrow stores.
# The kernels read a fill's pattern whole, so it is best written whole.
target_compile_options(tenon PRIVATE -fno-tree-slp-vectorize)
set_property(SOURCE ${kernels} ops/fill.cc cpu/move/copy.cc APPEND
  PROPERTY COMPILE_OPTIONS -ftree-slp-vectorize)

# These are mostly checks and calls, which gain little speed for much code.
if(NOT CMAKE_UNITY_BUILD)
  set_property(SOURCE c_api/basics.cc c_api/types.cc cpu/strings.cc ops/infer_padded.cc
    ops/nnapi.cc ops/op_records.cc APPEND
    PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
  set_property(SOURCE c_api/op_table.cc c_api/operators.cc cpu/crc/checksum.cc cpu/elementwise.cc
    cpu/kernels/convert/convert_portable.cc cpu/move/shift.cc cpu/pow/mixed.cc plan/list_overlap.cc
    ops/op_table.cc ops/split_rule.cc APPEND
    PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()

# GCC's ThreadSanitizer warns of the fences in Eigen's pool. tenon's own hand-offs use a mutex.
set_property(SOURCE runtime/thread_pool.cc APPEND PROPERTY
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
