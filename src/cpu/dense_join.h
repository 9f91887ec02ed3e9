// Joins in which everything is dense: the whole is a matrix, and each part is a band of its
// columns.
#pragma once

#include "cpu/output.h"
#include "plan/join_plan.h"

namespace tenon::detail::cpu {

void join_dense(const JoinPlan& plan, const Output& output);

}  // namespace tenon::detail::cpu
