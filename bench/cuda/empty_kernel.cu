#include "bench/cuda/timing.h"

namespace tenon::bench {

__global__ void do_nothing() {}

void launch_empty_kernel(cudaStream_t stream) { do_nothing<<<1, 1, 0, stream>>>(); }

}  // namespace tenon::bench
