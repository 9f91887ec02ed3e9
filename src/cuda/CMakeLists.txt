find_package(CUDAToolkit 12.2 REQUIRED)

include(Architectures.cmake)
tenon_cuda_architectures(architectures)
message(STATUS "tenon::cuda architectures: ${architectures}")

# CMake knows this option only from 3.25.2 on, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)

include(backend/Sources.cmake)
add_library(tenon_cuda c_api.cc context.cc driver.cc entry_points.cu ${tenon_cuda_backend_sources})
add_library(tenon::cuda ALIAS tenon_cuda)
tenon_library(tenon_cuda)
target_link_libraries(tenon_cuda PUBLIC tenon::tenon CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
tenon_c_target(c_cuda tenon_cuda)

# The runtime is linked by name above, so that a project without the CUDA language gets it too.
set_target_properties(tenon_cuda PROPERTIES
  EXPORT_NAME cuda
  CUDA_ARCHITECTURES "${architectures}"
  CUDA_STANDARD 20
  CUDA_EXTENSIONS OFF
  CUDA_RUNTIME_LIBRARY None)

# The first four give the CPU's bits, and override --use_fast_math.
set(flags --fmad=false --ftz=false --prec-div=true --prec-sqrt=true
  --expt-relaxed-constexpr -Xfatbin=-compress-all
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
  $<$<BOOL:${TENON_WERROR}>:--Werror=all-warnings>)
target_compile_options(tenon_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
