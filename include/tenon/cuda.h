// Runs tenon's operators on a CUDA stream. Link tenon::cuda.
#pragma once

#include <cstddef>

#include "tenon/context.h"
#include "tenon/core/result.h"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

namespace tenon::cuda {

/// Calls that are given this context put their work on `stream`, and need their views to be on its
/// `device`. Null is the default stream of the current device. No driver or no GPU is a
/// kDeviceError. The stream must outlive every Tensor that is made with the context.
TENON_API Result<Context> context(CUstream_st* stream = nullptr);

/// Sets how much memory tenon's pool on the context's device keeps for later results, instead of
/// returning it to CUDA at each wait. It starts at 256 MiB, and does not limit what is in use.
TENON_API Status set_pool_limit(const Context& context, size_t bytes);

/// Waits for the context's device, and returns all the memory that tenon keeps there but no Tensor
/// or graph uses. No stream of that device may be in a capture.
TENON_API Status release_memory(const Context& context);

}  // namespace tenon::cuda
