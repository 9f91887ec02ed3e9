// The decision table: which kernel copies a layout, and in what order a join's parts move.
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "cpu/move/join.h"
#include "cpu/move/route.h"
#include "cpu/move/shuffle.h"
#include "cpu/move/transpose.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;
using enum Layout::Operand;

/// Gives the kernel two of the layout's axes, and `run` the others.
void cover(Route& route, const Loop<2>& loop, int inner, int outer) {
  route.grid.inner = step_along(loop.axis(inner));
  route.grid.outer = step_along(loop.axis(outer));
  for (int i = 1; i < loop.rank; ++i) {
    if (i != inner && i != outer) route.rest.add(loop.axes[i]);
  }
}

/// For rows of at least `least` bytes that each repeat one cell of the source.
bool try_repeat(Route& route, const Layout& layout, int64_t least) {
  const auto [count, stride] = layout.loop.axes[0];
  const int64_t bytes = count * layout.run;
  if (stride != PerOperand<2>{layout.run, 0} || bytes < least) return false;
  const bool aligned =
      bytes >= kLeastAlignedFill && (is_lane(layout.run) || layout.run == sizeof(Pattern));
  if (!aligned && (!is_lane(layout.run) || move_kernels().spread == nullptr)) return false;
  route.kind = aligned ? Route::kFill : Route::kSpread;
  route.kernel = aligned ? move_kernels().fill_rows : move_kernels().spread;
  cover(route, layout.loop, 0, 1);
  return true;
}

/// Whether a transpose comes from memory, or is large and has rows that compete for cache sets.
bool needs_staging(const Grid& grid) {
  const auto aliases = [](int64_t pitch) {
    return (std::abs(pitch) + kCacheLine / 4) % kAliasingPitch < kCacheLine / 2;
  };
  if (grid.stores < Stores::kInL3 ||
      std::min(grid.inner.count, grid.outer.count) * grid.cell < kLeastStagedAxis) {
    return false;
  }
  return grid.stores == Stores::kStreamed ||
         (grid.inner.count * grid.outer.count * grid.cell >= kLeastStaged &&
          (aliases(grid.inner.from) || aliases(grid.outer.to)));
}

bool try_transpose(Route& route, const Layout& layout) {
  const int across = layout.loop.fastest_axis(kFrom);
  if (across == 0 ||
      !is_vector_transpose(layout.run, layout.loop.axes[0], layout.loop.axes[across])) {
    return false;
  }
  cover(route, layout.loop, 0, across);
  const bool staged = needs_staging(route.grid);
  route.kind = staged ? Route::kStagedTranspose : Route::kTranspose;
  route.kernel = staged ? move_kernels().transpose_staged : move_kernels().transpose;
  if (Step& columns = route.grid.outer; columns.from < 0) {
    route.shift = {(columns.count - 1) * columns.to, (columns.count - 1) * columns.from};
    columns = {columns.count, -columns.to, -columns.from};
  }
  return true;
}

void use_cells(Route& route, const Layout& layout) {
  const Loop<2>& loop = layout.loop;
  route.kind = loop.rank == 0 ? Route::kRun : Route::kCells;
  route.kernel = move_kernels().for_cells_of(layout.run);
  // The kernel takes the destination's fastest axis, and the source's. If both are short, it takes
  // a longer one instead of the second, and loops along that first.
  int second = std::max(loop.fastest_axis(kFrom), 1);
  const bool is_short = loop.axis(0).size < kShortAxis && layout.run < kCacheLine;
  for (int i = 1; is_short && i < loop.rank && loop.axes[second].size < kShortAxis; ++i) {
    if (loop.axes[i].size > loop.axes[second].size) second = i;
  }
  cover(route, loop, 0, second);
  Step& inner = route.grid.inner;
  Step& outer = route.grid.outer;
  const bool is_swapped = is_short && outer.count > inner.count;
  const bool rows_share_source_lines =
      outer.from != 0 && std::abs(outer.from) < std::abs(inner.from) && layout.run < 4 * kCacheLine;
  if (is_swapped) std::swap(inner, outer);
  // In blocks, so that the cache lines that one row touches are still there for the next.
  if (is_swapped || rows_share_source_lines) {
    route.block = layout.run < 16 ? kBlockOfSmallCells : kBlockOfLargeCells;
  }
}

/// The bytes of the whole's axis that each of some like parts takes.
int64_t cell_of(const JoinPlan& plan) {
  return plan.length(plan.parts[0]) * plan.whole.byte_stride(plan.axis);
}

/// The tests of are_planes that need no layout.
bool may_be_planes(const JoinPlan& plan) {
  return plan.alike_parts && plan.parts.size() >= 2 && plan.parts[0].shape.numel() >= kShortAxis &&
         plan.whole.bytes() >= kLeastTransposed && is_lane(cell_of(plan));
}

/// Whether the parts are the rows of a transpose, as colour planes are of pixels.
bool are_planes(const JoinPlan& plan, const Layout& layout) {
  if (layout.loop.rank == 0) return false;  // As it is unless may_be_planes.
  const auto count = static_cast<int64_t>(plan.parts.size());
  const int64_t cell = cell_of(plan);
  // The parts are not evenly spaced. Any stride that does not make them dense will do.
  const Loop<2>::Axis planes{count, plan.orient(INT64_MAX, cell)};
  const auto [rows, columns] = plan.orient(layout.loop.axis(0), planes);
  return layout.run == cell && columns.stride[kFrom] == cell &&
         is_vector_transpose(cell, rows, columns);
}

/// Whether dense parts are wide enough, or their rows few enough, for a plain copy of each row.
bool suits_rows(const JoinMatrix& matrix, Stores stores) {
  const int64_t wide = stores == Stores::kStreamed ? kWideStreamedPart : kWidePart;
  return matrix.rows < (matrix.plan.alike_parts ? kLeastRowsIfAlike : kLeastRowsIfRagged) ||
         matrix.columns >= wide * std::ssize(matrix.plan.parts);
}

/// For parts that are not planes.
JoinOrder order_of(const JoinMatrix& matrix, Stores stores) {
  if (matrix.is_dense && suits_rows(matrix, stores)) return JoinOrder::kRows;
  const bool has_blocks =
      matrix.rows > kDenseBlockRows &&
      matrix.plan.whole.bytes() > (matrix.is_dense ? kDenseBlock : kStridedBlock);
  return matrix.parts_share_rows && has_blocks ? JoinOrder::kBlocks : JoinOrder::kParts;
}

}  // namespace

void choose(Route& route, const Layout& layout, Stores stores, int64_t uses) {
  route.grid.cell = layout.run;
  route.grid.stores = stores;
  route.grid.tail = 0;
  route.grid.observer = nullptr;
  route.shift = {};
  route.block = INT64_MAX;
  route.rest.rank = 0;
  const int64_t cells = layout.loop.count();
  const bool may_use_vectors = layout.run <= kLargestVectorCell && cells >= kShortAxis &&
                               cells * uses >= kLeastCellsToChoose;
  if (may_use_vectors) {
    if (cells >= kLeastListed && try_listed_transpose(route, layout)) return;
    if (try_repeat(route, layout, kCacheLine)) return;
    if (try_transpose(route, layout)) return;
    if (cells * uses >= kLeastShuffled && try_shuffle(route, layout, best_shuffles())) return;
    if (try_repeat(route, layout, sizeof(Pattern))) return;
  }
  use_cells(route, layout);
}

void choose_for_checksum(Route& route, const Layout& layout, Stores stores, int64_t uses) {
  choose(route, layout, stores, uses);
}

JoinRoute::JoinRoute(const JoinMatrix& matrix, Stores stores)
    : plane(may_be_planes(matrix.plan) ? matrix.plan.copy_of(matrix.plan.all_parts())
                                       : BatchCopy(0, 0, 0)),
      order(are_planes(matrix.plan, plane.layout) ? JoinOrder::kPlanes : order_of(matrix, stores)) {
}

PadOrder choose(const PadPlan& plan) {
  // Filling a whole place would wipe a part that is already there.
  if (plan.has_part_in_place) return PadOrder::kMargins;
  const Region& whole = plan.whole;
  if (whole.dense) {
    return whole.bytes() <= kShortPlace * whole.size(0) ? PadOrder::kFillBlocks
                                                        : PadOrder::kMargins;
  }
  // If the places share cache lines, their margins would go one cell at a time.
  const bool interleaved = whole.size(0) > 1 && std::abs(whole.byte_stride(0)) < kCacheLine;
  return interleaved ? PadOrder::kFillAll : PadOrder::kMargins;
}

}  // namespace tenon::detail::cpu
