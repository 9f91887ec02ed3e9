// Times work on a stream. A failure of CUDA's is thrown as an Error.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>

namespace tenon::bench {

void check(cudaError_t error);

/// The device's time for a call, as the median of graph replays, so the host's is not counted.
double device_microseconds(cudaStream_t stream, const std::function<void()>& call);

/// The median time that a call keeps the calling thread.
double host_microseconds(cudaStream_t stream, const std::function<void()>& call);

void launch_empty_kernel(cudaStream_t stream);

}  // namespace tenon::bench
