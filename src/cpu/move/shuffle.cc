#include "cpu/move/shuffle.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cpu/schedule.h"
#include "platform/sanitizers.h"

namespace tenon::detail::cpu {
namespace {

using enum Layout::Operand;
using Axis = Loop<2>::Axis;

/// The bits from `begin` up to `end`, of those that a word has.
uint64_t bits_between(int64_t begin, int64_t end) {
  const auto below = [](int64_t n) {
    return n <= 0 ? 0 : n >= 64 ? ~uint64_t{0} : (uint64_t{1} << n) - 1;
  };
  return below(end) & ~below(begin);
}

/// Cells whose sources lie close together, and that fit in one vector of output.
struct CellGroup {
  explicit CellGroup(int64_t run) : end(run), high(run), written(bits_between(0, run)) {}

  /// How many indices of an axis fit in a vector. Only masks can leave gaps in the output.
  int64_t room(const Axis& axis, int64_t width, bool masked) const {
    constexpr int64_t kWidestGap = 64;  // Loads touch gaps, and a wide one may be unmapped.
    const auto [to, from] = axis.stride;
    const int64_t span = high - low;
    const int64_t spare = width * int64_t{Shuffle::kMostLoads} - span;
    if (to < end || (to > end && !masked) || to > width - end ||
        std::abs(from) > std::min(spare, span + kWidestGap)) {
      return 1;
    }
    const int64_t most = std::min(axis.size, (width - end) / to + 1);
    return (most - 1) * std::abs(from) <= spare ? most : spare / std::abs(from) + 1;
  }

  /// These cells at each of the first `count` indices of an axis.
  CellGroup along(const Axis& axis, int64_t count) const {
    const auto [to, from] = axis.stride;
    CellGroup wider = *this;
    wider.cells *= count;
    wider.has_gaps |= std::abs(from) > high - low;
    wider.end += (count - 1) * to;
    (from < 0 ? wider.low : wider.high) += (count - 1) * from;
    for (int64_t done = 1; done < count; done *= 2) wider.written |= wider.written << done * to;
    wider.written &= bits_between(0, wider.end);
    return wider;
  }

  Shuffle::Masks masks(int64_t origin, int64_t loads) const {
    Shuffle::Masks masks{written, {}};
    for (size_t i = 0; i < static_cast<size_t>(loads); ++i, origin += 64) {
      masks.read[i] = bits_between(low - origin, high - origin);
    }
    return masks;
  }

  int64_t cells = 1;
  int64_t end;      // The output is within [0, end),
  int64_t low = 0;  // and its source within [low, high).
  int64_t high;
  uint64_t written;
  bool has_gaps = false;  // In the source, here or on the way to the next vector.
};

/// Extends the first `end` picks over `count` indices of an axis. Returns their new end.
int64_t repeat_picks(uint8_t* picks, int64_t end, const Axis& axis, int64_t count) {
  const auto [to, from] = axis.stride;
  for (int64_t i = 0; i < end; ++i) {
    const int64_t first = picks[i];
    for (int64_t n = 1; n < count; ++n) picks[n * to + i] = static_cast<uint8_t>(first + n * from);
  }
  return end + (count - 1) * to;
}

/// Where a masked kernel prefetches: some steps on, along whichever axis goes that far.
Shuffle::Offsets look_ahead(const Grid& grid) {
  constexpr int64_t kSteps = tuning::kShuffleLookAhead;
  const bool within_row = grid.inner.count >= 2 * kSteps || grid.outer.count == 1;
  const Step& axis = within_row ? grid.inner : grid.outer;
  const int64_t steps =
      std::min(within_row ? kSteps : kSteps / (grid.inner.count + 1) + 1, axis.count - 1);
  return {steps * axis.to, steps * axis.from};
}

}  // namespace

bool try_shuffle(Route& route, const Layout& layout, const ShuffleKernels& kernels) {
  const Loop<2>& loop = layout.loop;
  const bool masked = kernels.masked;
  const int64_t width = masked ? 64 : 16;
  if (kernels.for_loads[0] == nullptr || layout.run > width / 2) return false;

  // A pixel is made of whole axes. A vector holds a group of pixels, along one more.
  CellGroup pixel(layout.run);
  PerAxis<bool> covered = {};
  int along = -1;
  int64_t group = 1;
  for (int i = 0; i < loop.rank && group == 1; ++i) {
    const int64_t room = pixel.room(loop.axes[i], width, masked);
    if (room == loop.axes[i].size && i + 1 < loop.rank) {
      pixel = pixel.along(loop.axes[i], room);
      covered[i] = true;
    } else if (room > 1 || along < 0) {
      along = i;
      group = room;
      if (!masked) break;
    }
  }
  const Axis& axis = loop.axes[along];
  const auto [to, from] = axis.stride;
  const CellGroup vector = pixel.along(axis, group);
  if (platform::kLoadsAreWatched && vector.has_gaps) return false;
  const int64_t loads = divide_up(vector.high - vector.low, width);
  // A cell whose size is no power of two takes two moves, and a masked step has more overhead.
  const int64_t moves =
      vector.cells * (std::has_single_bit(static_cast<uint64_t>(layout.run)) ? 1 : 2);
  if (vector.cells == 1 || moves < loads + (masked ? 3 : 1)) return false;

  int64_t steps = axis.size / group;
  if (!masked) {
    // Loads and stores overshoot toward later pixels, so the last few are left to the tail.
    const int64_t excess = loads * width - (vector.high - vector.low);
    if (to != pixel.end || from == 0 || std::abs(from) > 4 * width) return false;
    const int64_t overshoot = std::max((width - vector.end + to - 1) / to,
                                       (excess + std::abs(from) - 1) / std::abs(from));
    steps = (axis.size - overshoot) / group;
    if (steps * (moves - loads) <= (axis.size - steps * group) * to) return false;
  }
  const int64_t left = axis.size - steps * group;
  const int64_t origin = from >= 0 ? vector.low : vector.high - loads * width;

  Shuffle& table = route.grid.shuffle;
  table.picks = {};
  uint8_t* const picks = table.picks.data();
  int64_t end = layout.run;
  for (int64_t i = 0; i < end; ++i) picks[i] = static_cast<uint8_t>(i - origin);
  for (int i = 0; i < loop.rank; ++i) {
    if (covered[i]) end = repeat_picks(picks, end, loop.axes[i], loop.axes[i].size);
  }
  repeat_picks(picks, end, axis, group);
  if (masked) {
    table.whole = vector.masks(origin, loads);
    if (left > 0) table.tail = pixel.along(axis, left).masks(origin, loads);
  }

  covered[along] = true;
  for (int i = 0; i < loop.rank; ++i) {
    if (!covered[i]) route.rest.add(loop.axes[i]);
  }
  route.kind = Route::kShuffle;
  route.kernel = kernels.for_loads[static_cast<size_t>(loads - 1)];
  route.shift = {0, origin};
  Grid& grid = route.grid;
  grid.inner = {steps, group * to, group * from};
  grid.outer = step_along(route.rest.take(0));
  grid.tail = left * to;
  table.ahead = look_ahead(grid);
  // Rows that share cache lines take turns while those are in L1.
  if (grid.outer.count > 1 && grid.outer.to < grid.inner.to)
    route.block = tuning::kBlockOfSmallCells;
  return true;
}

}  // namespace tenon::detail::cpu
