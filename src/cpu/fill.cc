#include <array>

#include "cpu/copy.h"
#include "cpu/output.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

void fill_loop(std::byte* to, int64_t run, const Loop<1>& loop, const Pattern& pattern,
               Stores stores) {
  if (run > kShortRun || loop.rank == 0) {
    const MoveKernels& kernels = move_kernels();
    return for_each_point(
        loop, 0, [&](PerOperand<1> at) { kernels.fill(to + at[0], run, pattern, stores); });
  }
  const auto [count, pitch] = loop.axes[0];
  if (const auto kernel = move_kernels().fill_spaced;
      kernel != nullptr && pitch[0] <= kWidestSpacing && count >= 16) {
    return for_each_point(loop, 1, [&, runs = count, spacing = pitch[0]](PerOperand<1> at) {
      kernel(to + at[0], run, spacing, runs, pattern);
    });
  }
  // Short runs are a copy whose source stands still.
  const std::array<Pattern, kShortRun / sizeof(Pattern)> source{pattern, pattern, pattern, pattern};
  CopyPlan plan(to, reinterpret_cast<const std::byte*>(source.data()), run);

  for (int i = 0; i < loop.rank; ++i) {
    plan.loop.add({loop.axes[i].size, {loop.axes[i].stride[0], 0}});
  }
  copy_cell_by_cell(plan);
}

}  // namespace

void fill_here(const FillPlan& plan, Stores stores) {
  fill_loop(plan.to, plan.run, plan.loop, plan.pattern, stores);
}

void fill(const FillPlan& plan, Options options) {
  if (plan.loop.rank == 0 && plan.run <= kSmallOutput) {
    return move_kernels().fill(plan.to, plan.run, plan.pattern, Stores::kCached);
  }
  const int64_t points = plan.loop.count();
  const Output output(plan.run * points, false, options);
  if (output.tasks() == 1 || points < output.tasks()) {
    return output.write(plan.run, kCacheLine, [&](int64_t begin, int64_t end) {
      fill_loop(plan.to + begin, end - begin, plan.loop, plan.pattern, output.stores());
    });
  }
  const Tiles tiles(plan.loop, points / output.tasks());
  output.write(tiles.count(), 1, [&](int64_t first, int64_t last) {
    tiles.for_each(first, last, [&](PerOperand<1> at, const Loop<1>& tile) {
      fill_loop(plan.to + at[0], plan.run, tile, plan.pattern, output.stores());
    });
  });
}

}  // namespace tenon::detail::cpu
