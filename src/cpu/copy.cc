#include "cpu/copy.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cpu/output.h"
#include "cpu/shuffle.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

using enum CopyPlan::Operand;
using Axis = Loop<2>::Axis;

// So few are copied sooner than a better way is found.
constexpr int64_t kFewCells = 32;

Step step_of(const Axis& axis) { return {axis.size, axis.stride[kTo], axis.stride[kFrom]}; }

bool fits_pattern(int64_t run) {
  return run <= 16 && std::has_single_bit(static_cast<uint64_t>(run));
}

Pattern load_pattern(const std::byte* from, int64_t run) {
  Pattern element = {};
  copy_short<sizeof element>(reinterpret_cast<std::byte*>(element.data()), from, run);
  return repeat(element, static_cast<size_t>(run));
}

// Each of the source's cells is repeated along a row.
bool try_spread(const CopyPlan& plan, Stores stores) {
  const Axis& inner = plan.loop.axes[0];
  const int64_t bytes = inner.size * plan.run;
  if (inner.stride != PerOperand<2>{plan.run, 0} || !fits_pattern(plan.run) || bytes < 16) {
    return false;
  }
  const MoveKernels& kernels = move_kernels();
  if (bytes >= kLeastStreamed) {
    for_each_point(plan.loop, 1, [&](PerOperand<2> at) {
      kernels.fill(plan.to + at[kTo], bytes, load_pattern(plan.from + at[kFrom], plan.run), stores);
    });
    return true;
  }
  if (kernels.spread == nullptr || plan.run > 8) return false;
  for_each_point(plan.loop, 2, [&](PerOperand<2> at) {
    kernels.spread(plan.to + at[kTo], plan.from + at[kFrom], plan.run, bytes,
                   step_of(plan.loop.axis(1)));
  });
  return true;
}

// The source is dense along one axis, and the destination along another.
bool try_transpose(const CopyPlan& plan) {
  const int across = plan.loop.fastest_axis(kFrom);
  if (across == 0 || !can_transpose(plan.run) || plan.loop.axes[0].stride[kTo] != plan.run ||
      plan.loop.axes[0].stride[kFrom] == 0 ||
      std::abs(plan.loop.axes[across].stride[kFrom]) != plan.run) {
    return false;
  }
  CopyPlan rest = plan;
  Axis columns = rest.loop.take(across);
  const Axis rows = rest.loop.take(0);
  if (rows.size * columns.size < 64) return false;
  if (columns.stride[kFrom] < 0) {
    rest.to += (columns.size - 1) * columns.stride[kTo];
    rest.from += (columns.size - 1) * columns.stride[kFrom];
    columns.stride[kTo] = -columns.stride[kTo];
  }
  const MoveKernels& kernels = move_kernels();
  for_each_point(rest.loop, 0, [&](PerOperand<2> at) {
    kernels.transpose({rest.to + at[kTo], columns.stride[kTo]},
                      {const_cast<std::byte*>(rest.from) + at[kFrom], rows.stride[kFrom]},
                      rows.size, columns.size, plan.run);
  });
  return true;
}

}  // namespace

void copy_cell_by_cell(const CopyPlan& plan) {
  if (plan.loop.rank == 1) {
    return copy_cells(plan.to, plan.from, plan.run, step_of(plan.loop.axes[0]));
  }
  if (plan.loop.rank == 2) {
    return copy_cells(plan.to, plan.from, plan.run, step_of(plan.loop.axes[0]),
                      step_of(plan.loop.axes[1]));
  }
  // The kernel takes two axes. If the source lies along another, that is the second.
  Loop<2> rest = plan.loop;
  const Step outer = step_of(rest.take(std::max(rest.fastest_axis(kFrom), 1)));
  const Step inner = step_of(rest.take(0));
  for_each_point(rest, 0, [&](PerOperand<2> at) {
    copy_cells(plan.to + at[kTo], plan.from + at[kFrom], plan.run, inner, outer);
  });
}

void copy_here(const CopyPlan& plan, Stores stores) {
  if (plan.to == plan.from) return;
  if (plan.loop.rank == 0 || plan.run >= kLeastStreamed) {
    for_each_point(plan.loop, 0, [&](PerOperand<2> at) {
      copy_run(plan.to + at[kTo], plan.from + at[kFrom], plan.run, stores);
    });
  } else if (plan.loop.count() < kFewCells ||
             !(try_spread(plan, stores) || try_shuffle(plan) || try_transpose(plan))) {
    copy_cell_by_cell(plan);
  }
}

void copy(const CopyPlan& plan, Options options) {
  const int64_t points = plan.loop.count();
  if (plan.run * points <= kSmallOutput || plan.to == plan.from) return copy_here(plan);
  const Output output(plan.run * points, plan.loop.rank == 0 || !plan.loop.repeats(kFrom), options);
  const auto copy_piece = [&](PerOperand<2> at, int64_t run, const Loop<2>& loop) {
    CopyPlan piece(plan.to + at[kTo], plan.from + at[kFrom], run);
    piece.loop = loop;
    copy_here(piece, output.stores());
  };
  if (output.tasks() == 1 || points < output.tasks()) {
    return output.write(plan.run, kCacheLine, [&](int64_t begin, int64_t end) {
      copy_piece({begin, begin}, end - begin, plan.loop);
    });
  }
  const Tiles tiles(plan.loop, points / output.tasks(), plan.loop.fastest_axis(kFrom),
                    divide_up(4 * kCacheLine, plan.run));
  output.write(tiles.count(), 1, [&](int64_t first, int64_t last) {
    tiles.for_each(first, last,
                   [&](PerOperand<2> at, const Loop<2>& tile) { copy_piece(at, plan.run, tile); });
  });
}

}  // namespace tenon::detail::cpu
