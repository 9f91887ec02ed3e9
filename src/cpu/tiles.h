// Ways to walk a Loop: point by point, or in tiles that fit a cache or make up a task.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/schedule.h"
#include "plan/loop.h"

namespace tenon::detail::cpu {

/// Calls visit(offsets) at each point of the axes from `first_axis` outwards, in order.
template <size_t kOperands, class Visit>
void for_each_point(const Loop<kOperands>& loop, int first_axis, Visit visit) {
  PerOperand<kOperands> offsets = {};
  if (first_axis >= loop.rank) return visit(offsets);
  PerAxis<int64_t> index = {};
  for (int i = first_axis; i < loop.rank;) {
    visit(offsets);
    for (i = first_axis; i < loop.rank; ++i) {
      const auto& [size, stride] = loop.axes[i];
      const int64_t steps = ++index[i] < size ? 1 : 1 - size;
      for (size_t k = 0; k < kOperands; ++k) offsets[k] += steps * stride[k];
      if (steps == 1) break;
      index[i] = 0;
    }
  }
}

/// Cuts a loop into boxes. Unless `depth` is used, they follow each other in the loop's own order.
template <size_t kOperands>
class Tiles {
 public:
  /// Each has at most `capacity` points, taken from the innermost axes first, but goes at least
  /// `depth` along `across`, so that an operand that lies that way uses whole cache lines.
  Tiles(const Loop<kOperands>& loop, int64_t capacity, int across = 0, int64_t depth = 1)
      : loop_(loop) {
    if (loop.count() <= capacity) return;  // Spares a small call the divisions.
    const int64_t reserved = across == 0 ? 1 : std::min({depth, capacity, loop.axes[across].size});
    capacity /= reserved;
    for (int i = 0; i < loop.rank; ++i) {
      if (i == across) capacity *= reserved;
      extent_[i] = std::min(capacity, loop.axes[i].size);
      // Whole vectors, where the axis is cut anyway.
      if (extent_[i] < loop.axes[i].size && extent_[i] > 64) extent_[i] &= -64;
      capacity = extent_[i] < loop.axes[i].size ? 1 : capacity / extent_[i];
      grid_[i] = divide_up(loop.axes[i].size, extent_[i]);
      count_ *= grid_[i];
    }
  }

  int64_t count() const { return count_; }

  /// The size of a whole tile along the innermost axis.
  int64_t row_size() const { return count_ == 1 ? loop_.axis(0).size : extent_[0]; }

  /// Calls visit(offsets, tile) for some of the tiles.
  template <class Visit>
  void for_each(Range some, Visit visit) const {
    PerAxis<int64_t> index = {};
    for (int64_t i = 0, rest = some.begin; rest > 0; rest /= grid_.values[i++]) {
      index.values[i] = rest % grid_.values[i];
    }
    for (; !some.empty(); ++some.begin) {
      PerOperand<kOperands> offsets = {};
      Loop<kOperands> tile;
      const int cut_axes = count_ == 1 ? 0 : loop_.rank;
      for (int i = 0; i < cut_axes; ++i) {
        const auto& [size, stride] = loop_.axes[i];
        const int64_t start = index[i] * extent_[i];
        for (size_t k = 0; k < kOperands; ++k) offsets[k] += start * stride[k];
        tile.add({std::min(extent_[i], size - start), stride});
      }
      visit(offsets, count_ == 1 ? loop_ : tile);
      for (int i = 0; i < cut_axes && ++index[i] == grid_[i]; ++i) index[i] = 0;
    }
  }

  /// Visits every tile, on the schedule's threads.
  template <class Visit>
  void for_all(const Schedule& schedule, Visit visit) const {
    schedule.run(count_, 1, [&](Range some) { for_each(some, visit); });
  }

 private:
  const Loop<kOperands>& loop_;
  PerAxis<int64_t> extent_;
  PerAxis<int64_t> grid_;
  int64_t count_ = 1;
};

}  // namespace tenon::detail::cpu
