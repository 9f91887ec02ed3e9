// Joins in which everything is dense: the whole is a matrix, and each part is a band of its
// columns.
#pragma once

#include "cpu/output.h"
#include "plan/join_plan.h"

namespace tenon::detail::cpu {

/// A part with this many bytes of each row of the whole shares few cache lines with its neighbours.
inline constexpr int64_t kWidePart = 512;

void join_dense(const JoinPlan& plan, const Output& output);

}  // namespace tenon::detail::cpu
