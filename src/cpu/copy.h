// Copy and fill on the calling thread, for the parts of the backend that are built from them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/move.h"
#include "plan/plans.h"

namespace tenon::detail::cpu {

void fill_here(const FillPlan& plan, Stores stores);

/// Copies one run.
inline void copy_run(std::byte* to, const std::byte* from, int64_t bytes, Stores stores) {
  bytes <= kShortRun ? copy_short(to, from, bytes) : move_kernels().copy(to, from, bytes, stores);
}

void copy_here(const CopyPlan& plan, Stores stores = Stores::kInL1);

/// Copies between one operand's elements within a tile and a buffer that holds them densely, in the
/// tile's order. The buffer is the plan's kBuffer side.
template <CopyPlan::Operand kBuffer, size_t kOperands>
void copy_tile(CopyPlan& plan, const Loop<kOperands>& tile, size_t operand) {
  int64_t pitch = plan.run;
  for (int i = 0; i < tile.rank; pitch *= tile.axes[i++].size) {
    PerOperand<2> stride{tile.axes[i].stride[operand], tile.axes[i].stride[operand]};
    stride[kBuffer] = pitch;
    plan.loop.add({tile.axes[i].size, stride});
  }
  plan.simplify();
  copy_here(plan);
}

template <size_t kOperands>
void gather(std::byte* buffer, const std::byte* from, int64_t element, const Loop<kOperands>& tile,
            size_t operand) {
  CopyPlan plan(buffer, from, element);
  copy_tile<CopyPlan::kTo>(plan, tile, operand);
}

template <size_t kOperands>
void scatter(std::byte* to, const std::byte* buffer, int64_t element, const Loop<kOperands>& tile,
             size_t operand) {
  CopyPlan plan(to, buffer, element);
  copy_tile<CopyPlan::kFrom>(plan, tile, operand);
}

}  // namespace tenon::detail::cpu
