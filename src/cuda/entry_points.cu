#include "cuda/entry_points.h"

#include "cuda/kernels/all.h"

namespace tenon::detail::cuda {
namespace {

struct Block {
  TENON_DEVICE uint32_t index() const { return blockIdx.x; }
  TENON_DEVICE uint32_t count() const { return gridDim.x; }

  template <class Body>
  TENON_DEVICE void phase(const Body& body) const {
    body(threadIdx.x);
    __syncthreads();
  }
};

// __grid_constant__ lets a body index its parameters where they are, without a copy per thread.
template <class Kernel>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor<Kernel>)
    run(const __grid_constant__ Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  Block block;
  kernel.run(block, shared);
}

template <class... Kernel>
const void* find(KernelList<Kernel...> /*list*/, size_t kernel) {
  const void* const entries[] = {reinterpret_cast<const void*>(run<Kernel>)...};
  return entries[kernel];
}

}  // namespace

const void* entry_point(size_t kernel) { return find(AllKernels(), kernel); }

}  // namespace tenon::detail::cuda
