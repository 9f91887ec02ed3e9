# Which GPUs tenon::cuda is compiled for. Include it after enable_language(CUDA).

# Whether CMAKE_CUDA_ARCHITECTURES holds only nvcc's own default, which CMake caches when a project
# enables CUDA without a choice.
function(tenon_architectures_are_unchosen result)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  set(${result} FALSE PARENT_SCOPE)
  if(help STREQUAL "CUDA architectures" AND "$ENV{CUDAARCHS}" STREQUAL ""
      AND CMAKE_CUDA_ARCHITECTURES STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
      AND CMAKE_CUDA_ARCHITECTURES MATCHES "^(52|75)$")
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

function(tenon_cuda_architectures result)
  # The kernels need compute capability 7.0, and before toolkit 13 "all" includes older ones.
  set(list ${CMAKE_CUDA_ARCHITECTURES})
  list(FILTER list EXCLUDE REGEX "^([3-6][0-9](-.*)?|all|all-major)$")

  tenon_architectures_are_unchosen(unchosen)
  if(unchosen OR "${list}" STREQUAL "")
    # Turing, Ampere and Ada, Orin, and Hopper, whose PTX serves any later GPU.
    set(list 75-real 80-real 87-real 90)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND list 100-real 120-real)
    endif()
  endif()
  set(${result} ${list} PARENT_SCOPE)
endfunction()
