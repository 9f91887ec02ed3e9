// Copy and fill: cuts the layout into tasks, and runs a route for each. A fill is a copy whose
// source stands still.
#include <array>

#include "cpu/move/route.h"
#include "cpu/tiles.h"

namespace tenon::detail::cpu {
namespace {

using enum Layout::Operand;

/// False if the source is broadcast several times over.
bool reads_as_much(const Loop<2>& loop) {
  for (int i = 0; i < loop.rank; ++i) {
    if (loop.axes[i].stride[kFrom] == 0 && loop.axes[i].size > 2) return false;
  }
  return true;
}

/// Calls work(piece, stores) for pieces of a plan, in tasks. If it has fewer runs than there are
/// tasks, each run is cut instead. See Tiles for `across`.
template <class Plan, class Work>
void for_each_piece(const Plan& plan, const Schedule& schedule, int across, Work work) {
  const int64_t runs = plan.loop.count();
  if (schedule.tasks == 1) return schedule.run(1, 1, [&](Range) { work(plan, schedule.stores); });
  const auto work_on = [&](auto offsets, int64_t run, const auto& loop) {
    Plan piece = plan;
    piece.advance(offsets);
    piece.run = run;
    piece.loop = loop;
    work(piece, schedule.stores);
  };
  if (runs < schedule.tasks) {
    return schedule.run(plan.run, kCacheLine, [&](Range bytes) {
      auto offsets = plan.loop.axis(0).stride;
      offsets.fill(bytes.begin);
      work_on(offsets, bytes.size(), plan.loop);
    });
  }
  Tiles(plan.loop, runs / schedule.tasks, across, divide_up(4 * kCacheLine, plan.run))
      .for_all(schedule, [&](auto offsets, const auto& tile) { work_on(offsets, plan.run, tile); });
}

}  // namespace

void copy_here(const CopyPlan& plan, Stores stores) {
  if (plan.loop.rank == 0) return copy_run(plan.to, plan.from, plan.run, stores);
  Route route;
  choose(route, plan, stores);
  run(route, plan.to, plan.from);
}

void fill_here(const FillPlan& plan, Stores stores) {
  const auto fill_run = move_kernels().fill;
  if (plan.loop.rank == 0 || plan.run > kLargestFixedCell) {
    return for_each_point(plan.loop, 0, [&](PerOperand<1> at) {
      fill_run(plan.to + at[0], plan.run, plan.pattern, stores);
    });
  }
  alignas(kCacheLine) std::array<std::byte, kLargestFixedCell> source;
  fill_run(source.data(), (plan.run + kCacheLine - 1) & -kCacheLine, plan.pattern, Stores::kInL1);
  CopyPlan copy(plan.to, source.data(), plan.run);
  for (int i = 0; i < plan.loop.rank; ++i) {
    copy.loop.add({plan.loop.axes[i].size, {plan.loop.axes[i].stride[0], 0}});
  }
  copy_here(copy, Stores::kInL1);
}

void fill(const FillPlan& plan, Options options) {
  if (plan.loop.rank == 0 && plan.run <= tuning::kSmallOutput) {
    return move_kernels().fill(plan.to, plan.run, plan.pattern, Stores::kInL1);
  }
  const Output output{plan.run * plan.loop.count(), false, relative_cost(plan.run, plan.loop)};
  for_each_piece(plan, Schedule::of(output, options), 0, fill_here);
}

void copy(const CopyPlan& plan, Options options) {
  const int64_t bytes = plan.run * plan.loop.count();
  if (bytes <= tuning::kSmallOutput) return copy_here(plan, Stores::kInL1);
  if (plan.to == plan.from) return;
  const Output output{bytes, reads_as_much(plan.loop), relative_cost(plan.run, plan.loop)};
  for_each_piece(plan, Schedule::of(output, options), plan.loop.fastest_axis(kFrom), copy_here);
}

}  // namespace tenon::detail::cpu
