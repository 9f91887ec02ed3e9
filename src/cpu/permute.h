// Transposes in which each side is dense along several short axes that follow each other, as when
// a tensor of high rank is permuted. Together those make rows and columns long enough for vectors.
#pragma once

#include <cstdint>

#include "cpu/kernels/grid.h"
#include "plan/plans.h"

namespace tenon::detail::cpu {

/// Fewer cells than this are not worth trying.
inline constexpr int64_t kLeastPermuted = 2048;

/// Does nothing, and returns false, unless the plan is of that kind.
bool try_permute(const CopyPlan& plan, Stores stores);

}  // namespace tenon::detail::cpu
