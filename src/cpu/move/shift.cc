// A copy within one buffer, between two layouts with the same strides. Like memmove, it starts at
// the end that the data moves towards, so that nothing is overwritten before it is read.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "cpu/stage.h"
#include "cpu/tiles.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

/// Short runs go through a buffer, a tile at a time.
[[gnu::noinline]] void shift_tiles(std::byte* to, const std::byte* from, int64_t run,
                                   const Loop<1>& loop) {
  Stage<kShiftTile> stage;
  TileCopier scatter;
  const Tiles tiles(loop, kShiftTile / run);
  for (int64_t done = 0; done < tiles.count(); ++done) {
    const int64_t i = to < from ? done : tiles.count() - 1 - done;
    tiles.for_each({i, i + 1}, [&](PerOperand<1> at, const Loop<1>& tile) {
      if (tile.is_dense(0, run)) {
        std::memmove(to + at[0], from + at[0], static_cast<size_t>(tile.count() * run));
        return;
      }
      scatter.prepare(run, tile, Layout::kFrom);
      scatter.copy(to + at[0], stage.read(from + at[0], run, tile));
    });
  }
}

void shift_here(std::byte* to, const std::byte* from, int64_t run, Loop<1> loop) {
  if (run < kLongShiftRun && loop.count() >= kLeastCellsToChoose)
    return shift_tiles(to, from, run, loop);
  const int64_t first = to < from ? 0 : loop.reverse()[0];
  for_each_point(loop, 0, [&](PerOperand<1> at) {
    std::memmove(to + first + at[0], from + first + at[0], static_cast<size_t>(run));
  });
}

}  // namespace

void shift(const CopyPlan& plan, Executor* executor) {
  // Threads can share the outer axes that the data does not move across, such as a cache's heads.
  const Loop<1> loop = loop_of(plan.loop, Layout::kTo);
  Loop<1> inner;
  Loop<1> outer;
  int64_t reach = plan.run + std::abs(plan.to - plan.from);
  for (int i = 0; i < loop.rank; ++i) {
    if (loop.axes[i].stride[0] < reach) {
      for (; inner.rank <= i; ++inner.rank) inner.axes[inner.rank] = loop.axes[inner.rank];
    }
    reach += (loop.axes[i].size - 1) * loop.axes[i].stride[0];
  }
  for (int i = inner.rank; i < loop.rank; ++i) outer.add(loop.axes[i]);
  const int64_t cost = plan.run * inner.count() * relative_cost(plan.run, loop);
  const Schedule schedule{executor, task_count(executor, outer.count(), cost)};
  if (schedule.tasks == 1) return shift_here(plan.to, plan.from, plan.run, loop);
  Tiles(outer, outer.count() / schedule.tasks)
      .for_all(schedule, [&](PerOperand<1> at, const Loop<1>& tile) {
        Loop<1> piece = inner;
        for (int i = 0; i < tile.rank; ++i) piece.add(tile.axes[i]);
        shift_here(plan.to + at[0], plan.from + at[0], plan.run, piece);
      });
}

}  // namespace tenon::detail::cpu
