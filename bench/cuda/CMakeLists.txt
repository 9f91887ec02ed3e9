add_executable(tenon_cuda_bench cases.cc empty_kernel.cu main.cc nvcomp.cc operands.cc timing.cc)
target_include_directories(tenon_cuda_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tenon_cuda_bench PRIVATE tenon::cuda)
tenon_warnings(tenon_cuda_bench)

find_path(TENON_NVCOMP_INCLUDE_DIR nvcomp/crc32.h)
find_library(TENON_NVCOMP_LIBRARY NAMES nvcomp libnvcomp.so.6 PATH_SUFFIXES lib64)
if(TENON_NVCOMP_INCLUDE_DIR AND TENON_NVCOMP_LIBRARY)
  target_include_directories(tenon_cuda_bench SYSTEM PRIVATE ${TENON_NVCOMP_INCLUDE_DIR})
  target_link_libraries(tenon_cuda_bench PRIVATE ${TENON_NVCOMP_LIBRARY})
  target_compile_definitions(tenon_cuda_bench PRIVATE TENON_HAVE_NVCOMP)
endif()

get_target_property(architectures tenon_cuda CUDA_ARCHITECTURES)
set_target_properties(tenon_cuda_bench PROPERTIES
  CUDA_ARCHITECTURES "${architectures}" CUDA_EXTENSIONS OFF CUDA_RUNTIME_LIBRARY None)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake 3.25.1 lacks it.
