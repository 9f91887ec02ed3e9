// Copies any layout that repeats every few bytes, sixteen bytes at a time: a reversed axis, one
// channel of an image, BGR to RGB, a broadcast over short rows.
#pragma once

#include "plan/plans.h"

namespace tenon::detail::cpu {

/// Does nothing, and returns false, unless the plan is of that kind.
bool try_shuffle(const CopyPlan& plan);

}  // namespace tenon::detail::cpu
