#include "cpu/move/transpose.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "cpu/tiles.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;
using enum Layout::Operand;

/// Calls visit(Range) for groups of at most `most`. They are of even size, since a small last one
/// would be too narrow for vectors.
template <class Visit>
void for_each_group(int64_t count, int64_t most, Visit visit) {
  for (int64_t groups = divide_up(count, most), done = 0; groups > 0; --groups) {
    const int64_t begin = std::exchange(done, groups == 1 ? count : done + (count - done) / groups);
    visit(Range{begin, done});
  }
}

/// Lists where one operand is at each point of some axes, a group of points at a time.
class RowLister {
 public:
  RowLister(const Loop<2>::Axis* axes, int rank, Layout::Operand operand, const std::byte* origin)
      : axes_(axes), rank_(rank), operand_(operand), next_(const_cast<std::byte*>(origin)) {}

  std::byte** next(int64_t count) {
    const int64_t step = axes_[0].stride[operand_];
    for (std::byte** row = rows_.data(); count > 0;) {
      const int64_t more = std::min(count, axes_[0].size - index_[0]);
      for (int64_t i = 0; i < more; ++i) *row++ = next_ + (index_[0] + i) * step;
      count -= more;
      if ((index_[0] += more) < axes_[0].size) break;
      index_[0] = 0;
      for (int i = 1; i < rank_; ++i) {
        const bool wraps = ++index_[i] == axes_[i].size;
        next_ += (wraps ? 1 - axes_[i].size : 1) * axes_[i].stride[operand_];
        if (!wraps) break;
        index_[i] = 0;
      }
    }
    return rows_.data();
  }

 private:
  const Loop<2>::Axis* axes_;
  int rank_;
  Layout::Operand operand_;
  std::byte* next_;  // At index 0 of the first axis.
  PerAxis<int64_t> index_ = {};
  std::array<std::byte*, kMostListedRows> rows_;
};

/// Axes that follow each other in one operand's memory.
struct DenseAxes {
  DenseAxes(Layout::Operand dense, int64_t cell) : operand(dense), bytes(cell) {}

  /// Takes the axis of `rest` that continues these, if there is one.
  bool grow(Loop<2>& rest) {
    for (int i = 0; i < rest.rank; ++i) {
      if (rest.axes[i].stride[operand] != bytes) continue;
      bytes *= rest.axes[i].size;
      axes.axes[axes.rank++] = rest.take(i);
      return true;
    }
    return false;
  }

  Layout::Operand operand;
  int64_t bytes;
  Loop<2> axes;
};

}  // namespace

bool is_vector_transpose(int64_t cell, const Loop<2>::Axis& rows, const Loop<2>::Axis& columns) {
  if (!is_lane(cell) || move_kernels().transpose == nullptr || rows.stride[kTo] != cell ||
      std::abs(columns.stride[kFrom]) != cell || rows.stride[kFrom] == 0 ||
      rows.size * columns.size * cell < kLeastTransposed) {
    return false;
  }
  // A side of under 16 bytes, or of 2 to 4 cells, has its own kernels if it makes dense pixels.
  const auto suits = [cell](int64_t planes, int64_t length, bool dense_pixels) {
    if (dense_pixels && (planes <= 4 || planes * cell < 16)) return length * cell >= kCacheLine;
    return std::min(planes, length) * cell >= 16;
  };
  const bool packs = columns.stride == PerOperand<2>{rows.size * cell, cell};
  const bool unpacks = rows.stride[kFrom] == columns.size * cell;
  return suits(rows.size, columns.size, packs) || suits(columns.size, rows.size, unpacks);
}

bool try_listed_transpose(Route& route, const Layout& layout) {
  const int64_t cell = layout.run;
  if (layout.loop.rank < 3 || !is_lane(cell) || move_kernels().transpose == nullptr) return false;
  Loop<2> others = layout.loop;
  DenseAxes rows(Layout::kTo, cell);
  DenseAxes columns(Layout::kFrom, cell);
  if (!rows.grow(others) || !columns.grow(others)) return false;
  const auto grow = [&](DenseAxes& side) { return side.bytes < kCacheLine && side.grow(others); };
  while (rows.bytes <= columns.bytes ? grow(rows) || grow(columns) : grow(columns) || grow(rows)) {
  }
  if (rows.axes.rank + columns.axes.rank == 2 ||
      std::min(rows.bytes, columns.bytes) < kCacheLine / 2) {
    return false;
  }
  route.kind = Route::kListedTranspose;
  route.run_listed = run_listed_transpose;
  route.grid.inner = {rows.bytes / cell, cell, 0};
  route.grid.outer = {columns.bytes / cell, 0, cell};
  route.row_axes = rows.axes.rank;
  route.column_axes = columns.axes.rank;
  for (const Loop<2>* loop : {&rows.axes, &columns.axes, &others}) {
    for (int i = 0; i < loop->rank; ++i) route.rest.axes[route.rest.rank++] = loop->axes[i];
  }
  return true;
}

void run_listed_transpose(const Route& route, std::byte* to, const std::byte* from) {
  const int64_t cell = route.grid.cell;
  const Loop<2>::Axis* const axes = route.rest.axes.values;
  for_each_point(route.rest, route.row_axes + route.column_axes, [&](PerOperand<2> at) {
    RowLister source(axes, route.row_axes, Layout::kFrom, from + at[kFrom]);
    for_each_group(route.grid.inner.count, kMostListedRows, [&](Range rows) {
      std::byte** const from_rows = source.next(rows.size());
      RowLister destination(axes + route.row_axes, route.column_axes, Layout::kTo,
                            to + at[kTo] + rows.begin * cell);
      for_each_group(route.grid.outer.count, kMostListedRows, [&](Range columns) {
        move_kernels().transpose_listed({destination.next(columns.size())}, {from_rows},
                                        rows.size(), columns.size(), cell, route.grid.stores);
        for (int64_t i = 0; i < rows.size(); ++i) from_rows[i] += columns.size() * cell;
      });
    });
  });
}

void join_planes(const JoinPlan& plan, const BatchCopy& copy, const Schedule& schedule) {
  const int64_t cell = copy.layout.run;
  const auto count = static_cast<int64_t>(plan.parts.size());
  const PerOperand<2> pixel_step = copy.layout.loop.axes[0].stride;
  const int64_t pitch = plan.orient(pixel_step[0], pixel_step[1])[1];

  const auto move_pixels = [&](int64_t in_part, int64_t in_whole, int64_t length) {
    for_each_group(count, kMostListedParts, [&](Range group) {
      std::array<std::byte*, kMostListedParts> planes;
      for (int64_t i = group.begin; i < group.end; ++i) {
        planes[static_cast<size_t>(i - group.begin)] =
            plan.parts[static_cast<size_t>(i)].data + in_part;
      }
      const SpacedRows pixels{plan.whole.data + in_whole + group.begin * cell, pitch};
      const MoveKernels& kernels = move_kernels();
      plan.splitting ? kernels.deinterleave({planes.data()}, pixels, length, group.size(), cell,
                                            schedule.stores)
                     : kernels.interleave(pixels, {planes.data()}, group.size(), length, cell,
                                          schedule.stores);
    });
  };
  const Tiles tiles(copy.layout.loop,
                    std::max(kPlanesTile / (count * cell), 4 * kCacheLine / cell));
  tiles.for_all(schedule, [&](PerOperand<2> corner, const Loop<2>& tile) {
    // A tile one pixel wide has lost its innermost axis.
    const bool has_row = tile.axis(0).stride == pixel_step;
    for_each_point(tile, has_row ? 1 : 0, [&](PerOperand<2> at) {
      const auto [in_part, in_whole] = plan.orient(corner[0] + at[0], corner[1] + at[1]);
      move_pixels(copy.in_part + in_part, copy.in_whole + in_whole,
                  has_row ? tile.axes[0].size : 1);
    });
  });
}

}  // namespace tenon::detail::cpu
