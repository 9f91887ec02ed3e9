# The "host_launcher" and "gpu" backends of the operator suite.
include(${PROJECT_SOURCE_DIR}/src/cuda/backend/Sources.cmake)
add_library(tenon_cuda_backends STATIC host_block.cc host_runtime.cc host_target.cc)
tenon_warnings(tenon_cuda_backends)
tenon_exact_math(tenon_cuda_backends)
target_include_directories(tenon_cuda_backends PUBLIC
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tenon_cuda_backends PUBLIC tenon::tenon)

# GCC 12 parks values of a large kernel body in MMX registers and leaves them there, which turns the
# next long double into NaN.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(host_runtime.cc PROPERTIES COMPILE_OPTIONS -mno-mmx)
endif()

# A static tenon::cuda already holds the backend; a shared one hides it.
if(NOT TENON_CUDA OR BUILD_SHARED_LIBS)
  target_sources(tenon_cuda_backends PRIVATE ${tenon_cuda_backend_sources})
endif()
if(TENON_CUDA)
  target_sources(tenon_cuda_backends PRIVATE gpu_target.cc)
  target_link_libraries(tenon_cuda_backends PUBLIC tenon::cuda)
else()
  target_sources(tenon_cuda_backends PRIVATE no_gpu_target.cc)
endif()

tenon_add_test(tenon_cuda_tests
  jobs_test.cc kernels_test.cc launcher_test.cc memory_test.cc paths_test.cc pow_test.cc
  scale_test.cc stream_test.cc)
target_link_libraries(tenon_cuda_tests PRIVATE tenon_cuda_backends tenon_test_support)
target_compile_options(tenon_cuda_tests PRIVATE -O1)
if(TENON_CUDA)
  target_sources(tenon_cuda_tests PRIVATE no_device_test.cc)
endif()
