# Include it before enable_language(CUDA), which would otherwise settle on nvcc's oldest.
# Machine code for Turing, Ampere, Ada and Hopper; PTX for whatever came later.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
