// Copies whose two sides have different fastest axes. Each takes a launch of its own.
#pragma once

#include "cuda/backend/stream.h"
#include "plan/plans.h"

namespace tenon::detail::cuda {

/// Whether a copy is worth cutting into tiles.
bool is_transpose(const CopyPlan& plan);

Status transpose(const Stream& stream, const CopyPlan& plan);

}  // namespace tenon::detail::cuda
