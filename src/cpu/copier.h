// Copier: picks the best kernel for a layout once, and runs it wherever that layout lies.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels/grid.h"
#include "plan/plans.h"

namespace tenon::detail::cpu {

class AxisSet {
 public:
  void add(int axis) { bits_ |= 1U << axis; }
  bool has(int axis) const { return (bits_ >> axis & 1) != 0; }
  int first_missing() const { return std::countr_one(bits_); }

 private:
  unsigned bits_ = 0;
};

/// How to copy some of a plan's axes in one call.
struct CopyMethod {
  GridKernel kernel = nullptr;
  Grid grid;
  PerOperand<2> shift = {};  // From the plan's first cell to where the kernel starts.
  AxisSet covered;
  int64_t strip = INT64_MAX;  // Steps along the inner axis to finish, on every row, before more.
};

class Copier {
 public:
  /// The more `uses` it will have, the more planning is worth.
  Copier(const CopyPlan& plan, Stores stores, int64_t uses = 1);
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;

  void operator()(std::byte* to, const std::byte* from) const {
    if (to == from) return;
    to += method_.shift[CopyPlan::kTo];
    from += method_.shift[CopyPlan::kFrom];
    is_one_call_ ? method_.kernel(to, from, method_.grid) : walk(to, from);
  }

 private:
  void walk(std::byte* to, const std::byte* from) const;

  CopyMethod method_;
  bool is_one_call_;
  Loop<2> rest_;
  Shuffle table_;
};

}  // namespace tenon::detail::cpu
