// Runs tenon's operators on a CUDA stream. Link tenon::cuda.
#pragma once

#include "tenon/context.h"
#include "tenon/core/result.h"

struct CUstream_st;  // NOLINT(readability-identifier-naming): what a cudaStream_t points to.

namespace tenon::cuda {

/// Calls that are given this context put their work on `stream`, and need their views to be on its
/// `device`. Null is the default stream of the current device. No driver or no GPU is a
/// kDeviceError. The stream must outlive every Tensor that is made with the context.
TENON_API Result<Context> context(CUstream_st* stream = nullptr);

}  // namespace tenon::cuda
