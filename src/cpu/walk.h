// Ways to walk a Loop: point by point, or in tiles that fit a cache or make up a task.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "cpu/kernels/grid.h"
#include "cpu/parallel.h"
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

/// Work that goes a few bytes at a time takes at least this many times as long as a dense copy.
inline constexpr int64_t kStridedCost = 3;

/// Roughly how many times as long as a dense copy it takes to move `run` bytes at each point.
template <size_t kOperands>
int64_t relative_cost(int64_t run, const Loop<kOperands>& loop) {
  if (loop.rank == 0 || run >= kCacheLine) return 1;
  int64_t touched = 0;  // For each point: memory moves in whole lines.
  for (size_t k = 0; k < kOperands; ++k) {
    touched = std::max(touched, std::abs(loop.axes[loop.fastest_axis(k)].stride[k]));
  }
  return std::max(kStridedCost, std::min(touched, kCacheLine) / run);
}

/// Cuts a loop into boxes. Unless `depth` is used, they follow each other in the loop's own order.
template <size_t kOperands>
class Tiles {
 public:
  /// Each has at most `capacity` points, taken from the innermost axes first, but goes at least
  /// `depth` along `across`, so that an operand that lies that way uses whole cache lines.
  Tiles(const Loop<kOperands>& loop, int64_t capacity, int across = 0, int64_t depth = 1)
      : loop_(loop) {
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

  /// Calls visit(offsets, tile) for tiles [first, last).
  template <class Visit>
  void for_each(int64_t first, int64_t last, Visit visit) const {
    PerAxis<int64_t> index = {};
    for (int64_t i = 0, rest = first; rest > 0; rest /= grid_.values[i++]) {
      index.values[i] = rest % grid_.values[i];
    }
    for (; first < last; ++first) {
      PerOperand<kOperands> offsets = {};
      Loop<kOperands> tile;
      for (int i = 0; i < loop_.rank; ++i) {
        const auto& [size, stride] = loop_.axes[i];
        const int64_t start = index[i] * extent_[i];
        for (size_t k = 0; k < kOperands; ++k) offsets[k] += start * stride[k];
        tile.add({std::min(extent_[i], size - start), stride});
      }
      visit(offsets, tile);
      for (int i = 0; i < loop_.rank && ++index[i] == grid_[i]; ++i) index[i] = 0;
    }
  }

  /// Visits every tile, in about `tasks` tasks.
  template <class Visit>
  void for_all(Executor* executor, int64_t tasks, Visit visit) const {
    parallel_for(executor, tasks, count_, 1,
                 [&](int64_t first, int64_t last) { for_each(first, last, visit); });
  }

 private:
  const Loop<kOperands>& loop_;
  PerAxis<int64_t> extent_;
  PerAxis<int64_t> grid_;
  int64_t count_ = 1;
};

}  // namespace tenon::detail::cpu
