// What pow costs, which decides how many threads are worth waking.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/kernels/pow/pow.h"
#include "cpu/tuning.h"

namespace tenon::detail::cpu {

/// Roughly how many bytes could be copied in the time that one element takes.
inline int64_t cost_of(DType dtype) {
  using namespace tuning;
  if (pow_kernels().float32 == kPortablePowKernels.float32) return kPortablePowCost;
  const DTypeTraits& traits = traits_of(dtype);
  return traits.family == Family::kFloat ? kFloatPowCost * std::max<int64_t>(traits.size, 4)
                                         : kIntegerPowCost * traits.size;
}

}  // namespace tenon::detail::cpu
