// The kernels as nvcc compiled them.
#pragma once

#include <cstddef>

namespace tenon::detail::cuda {

/// What cudaLaunchKernel takes for the kernel at a position in AllKernels.
const void* entry_point(size_t kernel);

}  // namespace tenon::detail::cuda
