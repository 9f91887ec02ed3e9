// Joins alike parts whose cells take turns in the whole, as colour planes do in pixels. They are
// the rows of a transpose.
#pragma once

#include "cpu/output.h"
#include "plan/join_plan.h"

namespace tenon::detail::cpu {

/// The parts must be alike. Does nothing, and returns false, unless their cells take turns.
bool try_planes(const JoinPlan& plan, const Output& output);

}  // namespace tenon::detail::cpu
