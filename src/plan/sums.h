// Decides whether a sum of bounded multiples of strides can hit a target, which is what every
// question about overlap comes down to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tenon/core/shape.h"

namespace tenon::detail {

/// The numbers stride[0] * x[0] + stride[1] * x[1] + ..., where each x[i] is in [0, limit[i]].
/// The largest must be below 2^64.
class Sums {
 public:
  struct Term {
    uint64_t stride;
    uint64_t limit;
  };

  /// The axes of two regions, and the bytes of their elements.
  static constexpr size_t kMostTerms = 2 * kMaxRank + 1;

  void add(uint64_t stride, uint64_t limit);

  /// False only if `target` is not one of the sums. The problem is NP-hard, so the search gives up
  /// after 16,384 steps. Slices of one buffer need a few steps for each axis, whatever their size.
  bool may_reach(uint64_t target) const;

 private:
  std::array<Term, kMostTerms> terms_;  // By ascending stride.
  size_t count_ = 0;
};

}  // namespace tenon::detail
