// The part of a join that pack_padded shares.
#pragma once

#include "cpu/kernels/grid.h"
#include "plan/join_plan.h"

namespace tenon::detail::cpu {

/// Moves a batch of parts, or a slice of each, on the calling thread.
void move_batch(const JoinPlan& plan, const Batch& batch, Stores stores, const Slice& slice = {});

}  // namespace tenon::detail::cpu
