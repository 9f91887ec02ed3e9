#include <array>

#include "cpu/copy.h"
#include "cpu/output.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

void fill_loop(std::byte* to, int64_t run, const Loop<1>& loop, const Pattern& pattern,
               Stores stores) {
  const MoveKernels& kernels = move_kernels();
  if (run > kLargestFixedCell || loop.rank == 0) {
    return for_each_point(
        loop, 0, [&](PerOperand<1> at) { kernels.fill(to + at[0], run, pattern, stores); });
  }
  // Short runs are a copy whose source stands still.
  alignas(kCacheLine) std::array<std::byte, kLargestFixedCell> source;
  kernels.fill(source.data(), (run + kCacheLine - 1) & -kCacheLine, pattern, Stores::kInL1);
  CopyPlan plan(to, source.data(), run);
  for (int i = 0; i < loop.rank; ++i) {
    plan.loop.add({loop.axes[i].size, {loop.axes[i].stride[0], 0}});
  }
  copy_here(plan);
}

}  // namespace

void fill_here(const FillPlan& plan, Stores stores) {
  fill_loop(plan.to, plan.run, plan.loop, plan.pattern, stores);
}

void fill(const FillPlan& plan, Options options) {
  if (plan.loop.rank == 0 && plan.run <= kSmallOutput) {
    return move_kernels().fill(plan.to, plan.run, plan.pattern, Stores::kInL1);
  }
  const Output output(plan.run * plan.loop.count(), false, options,
                      relative_cost(plan.run, plan.loop));
  output.write_runs(plan.run, plan.loop, 0,
                    [&](PerOperand<1> at, int64_t run, const Loop<1>& loop) {
                      fill_loop(plan.to + at[0], run, loop, plan.pattern, output.stores());
                    });
}

}  // namespace tenon::detail::cpu
