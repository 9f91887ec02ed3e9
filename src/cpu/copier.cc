#include "cpu/copier.h"

#include <algorithm>

#include <cstdlib>
#include <utility>

#include "cpu/kernels/move.h"
#include "cpu/shuffle.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

using enum CopyPlan::Operand;
using Axis = Loop<2>::Axis;

// So few are copied sooner than a better way is found.
constexpr int64_t kFewCells = 32;

// A row this long is worth a call that aligns it.
constexpr int64_t kLongRow = 512;

// A loop shorter than this is mostly overhead.
constexpr int64_t kShortAxis = 8;

/// Hands an axis to the kernel.
Step cover(const CopyPlan& plan, int index, CopyMethod& method) {
  const Axis axis = plan.loop.axis(index);
  method.covered.add(index);
  return {axis.size, axis.stride[kTo], axis.stride[kFrom]};
}

void fill_rows(std::byte* to, const std::byte* from, const Grid& grid) {
  for (int64_t row = 0; row < grid.outer.count; ++row) {
    move_kernels().fill(to + row * grid.outer.to, grid.inner.count * grid.cell,
                        load_pattern(from + row * grid.outer.from, grid.cell), grid.stores);
  }
}

// Each of the source's cells is repeated along a row.
bool try_spread(const CopyPlan& plan, int64_t shortest_row, CopyMethod& method) {
  const Axis& row = plan.loop.axes[0];
  const int64_t bytes = row.size * plan.run;
  if (row.stride != PerOperand<2>{plan.run, 0} || bytes < shortest_row) return false;
  if (bytes >= kLongRow && (is_lane(plan.run) || plan.run == sizeof(Pattern))) {
    method.kernel = fill_rows;
  } else if (is_lane(plan.run)) {
    method.kernel = move_kernels().spread;
  }
  if (method.kernel == nullptr) return false;
  method.grid.inner = cover(plan, 0, method);
  method.grid.outer = cover(plan, 1, method);
  return true;
}

void transpose(std::byte* to, const std::byte* from, const Grid& grid) {
  move_kernels().transpose({to, grid.outer.to}, {const_cast<std::byte*>(from), grid.inner.from},
                           grid.inner.count, grid.outer.count, grid.cell, grid.stores);
}

// The source is dense along one axis, and the destination along another.
bool try_transpose(const CopyPlan& plan, CopyMethod& method) {
  const int across = plan.loop.fastest_axis(kFrom);
  const Axis& rows = plan.loop.axes[0];
  const Axis& columns = plan.loop.axes[across];
  if (across == 0 || rows.stride[kTo] != plan.run || std::abs(columns.stride[kFrom]) != plan.run ||
      rows.stride[kFrom] == 0 || rows.size * columns.size * plan.run <= 2 * kCacheLine) {
    return false;
  }
  const bool reversed = columns.stride[kFrom] < 0;
  const bool packs = !reversed && columns.stride[kTo] == rows.size * plan.run;
  const bool unpacks = rows.stride[kFrom] == columns.size * plan.run;
  if (!transposes_in_vectors(rows.size, columns.size, plan.run, packs) &&
      !transposes_in_vectors(columns.size, rows.size, plan.run, unpacks)) {
    return false;
  }
  method.kernel = transpose;
  method.grid.inner = cover(plan, 0, method);
  Step& outer = method.grid.outer = cover(plan, across, method);
  if (reversed) {
    method.shift = {(outer.count - 1) * outer.to, (outer.count - 1) * outer.from};
    outer = {outer.count, -outer.to, -outer.from};
  }
  return true;
}

/// About 16 steps on, along whichever axis goes that far.
Shuffle::Offsets look_ahead(const Grid& grid) {
  const bool within_row = grid.inner.count >= 32 || grid.outer.count == 1;
  const Step& axis = within_row ? grid.inner : grid.outer;
  const int64_t steps = std::min(within_row ? 16 : 16 / (grid.inner.count + 1) + 1, axis.count - 1);
  return {steps * axis.to, steps * axis.from};
}

bool try_shuffle_rows(const CopyPlan& plan, int64_t uses, CopyMethod& method, Shuffle& table) {
  if (!try_shuffle(plan, uses, method, table)) return false;
  method.grid.outer = cover(plan, method.covered.first_missing(), method);
  table.ahead = look_ahead(method.grid);
  // Rows that share cache lines take turns while those are in L1.
  if (method.grid.outer.count > 1 && method.grid.outer.to < method.grid.inner.to) method.strip = 64;
  return true;
}

/// The general way, for any layout.
void use_cells(const CopyPlan& plan, CopyMethod& method) {
  const Loop<2>& loop = plan.loop;
  method.kernel = move_kernels().for_cells_of(plan.run);
  // If the source lies along another axis, that is the second.
  int second = std::max(loop.fastest_axis(kFrom), 1);
  const bool is_short = loop.axis(0).size < kShortAxis && plan.run < kCacheLine;
  for (int i = 1; is_short && i < loop.rank && loop.axes[second].size < kShortAxis; ++i) {
    if (loop.axes[i].size > loop.axes[second].size) second = i;
  }
  Step& inner = method.grid.inner = cover(plan, 0, method);
  Step& outer = method.grid.outer = cover(plan, second, method);

  const bool is_turned = is_short && outer.count > inner.count;
  const bool is_crosswise =
      outer.from != 0 && std::abs(outer.from) < std::abs(inner.from) && plan.run < 4 * kCacheLine;
  if (is_turned) std::swap(inner, outer);
  // The lines that one pass over a strip touches are still there for the next.
  if (is_turned || is_crosswise) method.strip = plan.run < 16 ? 64 : 16;
}

}  // namespace

Copier::Copier(const CopyPlan& plan, Stores stores, int64_t uses) {
  method_.grid.cell = plan.run;
  method_.grid.stores = stores;
  const int64_t cells = plan.loop.count();
  const bool has_choice =
      plan.run <= kCacheLine / 2 && cells >= kShortAxis && cells * uses >= kFewCells;
  if (!has_choice ||
      !(try_spread(plan, kCacheLine, method_) || try_transpose(plan, method_) ||
        try_shuffle_rows(plan, uses, method_, table_) || try_spread(plan, 16, method_))) {
    use_cells(plan, method_);
  }
  for (int i = method_.covered.first_missing(); i < plan.loop.rank; ++i) {
    if (!method_.covered.has(i)) rest_.add(plan.loop.axes[i]);
  }
  is_one_call_ = rest_.rank == 0 && method_.grid.inner.count <= method_.strip;
}

void Copier::walk(std::byte* to, const std::byte* from) const {
  const Step inner = method_.grid.inner;
  const int64_t length = method_.strip;
  const int64_t strips = inner.count <= length ? 0 : (inner.count - 1) / length;
  Grid strip = method_.grid;
  strip.inner.count = length;
  strip.tail = 0;
  Grid last = method_.grid;
  last.inner.count -= strips * length;
  for_each_point(rest_, 0, [&](PerOperand<2> at) {
    for (int64_t i = 0; i <= strips; ++i) {
      method_.kernel(to + at[kTo] + i * length * inner.to,
                     from + at[kFrom] + i * length * inner.from, i < strips ? strip : last);
    }
  });
}

}  // namespace tenon::detail::cpu
