// pack_padded: a join, and the padding in one of the PadOrders.
#include <algorithm>

#include "cpu/move/join.h"

namespace tenon::detail::cpu {
namespace {

/// Copies a window's parts, and if kMargins pads around them.
template <bool kMargins>
void pad_parts(const PadPlan& shared, const JoinMatrix& matrix, const Window& window,
               int64_t place_bytes, Stores stores) {
  const PadPlan plan = shared;  // Local copy: byte stores may alias members and force reloads.
  std::byte* const whole = plan.whole.data;
  const bool has_every_row = window.rows.size() == matrix.rows;
  for (size_t i = window.parts.first, last = window.parts.last; i < last;) {
    const Region& part = plan.parts[i];
    const auto start = static_cast<int64_t>(i);
    if (has_every_row && plan.is_prefix(part)) {
      std::byte* const place = whole + start * place_bytes;
      const int64_t bytes = part.above;
      copy_run(place, part.data, bytes, stores);
      if (kMargins && bytes < place_bytes) {
        move_kernels().fill(place + bytes, place_bytes - bytes, shared.padding, stores);
      }
      ++i;
      continue;
    }
    // No more than a block, so that its places are still in the cache for their margins.
    const auto most = static_cast<size_t>(tuning::kDenseBlock / place_bytes + 1);
    const Parts batch = shared.first_batch({i, std::min(i + most, last), start});
    const bool reaches_rows =
        matrix.row_axis < 0 || part.size(matrix.row_axis - 1) > window.rows.begin;
    if (!part.empty() && reaches_rows) matrix.move({batch, window.rows}, stores);
    if (kMargins) {
      shared.for_each_margin(batch, {matrix.row_axis, window.rows},
                             [&](const FillPlan& margin) { fill_here(margin, stores); });
    }
    i = batch.last;
  }
}

}  // namespace

void pad(const PadPlan& plan, Options options) {
  const PadOrder order = choose(plan);
  const JoinMatrix matrix(plan);
  const bool is_dense = plan.whole.dense && plan.parts[0].dense;
  const Schedule schedule =
      Schedule::of({plan.whole.bytes(), true, is_dense ? 1 : tuning::kStridedCost}, options);
  const int64_t place_bytes = plan.whole.bytes() / plan.whole.size(0);
  if (order == PadOrder::kFillAll) fill(FillPlan(plan.whole, plan.padding), options);

  for_each_window(matrix, schedule, [&](const Window& window) {
    if (order == PadOrder::kFillAll) {
      return pad_parts<false>(plan, matrix, window, place_bytes, schedule.stores);
    }
    if (order == PadOrder::kMargins || window.rows.size() < matrix.rows) {
      return pad_parts<true>(plan, matrix, window, place_bytes, schedule.stores);
    }
    const Range places{window.parts.start, window.parts.start + window.parts.count()};
    for_each_block(places, tuning::kDenseBlock / place_bytes, [&](Range block) {
      move_kernels().fill(plan.whole.data + block.begin * place_bytes, block.size() * place_bytes,
                          plan.padding, Stores::kInL1);
      const Parts parts{static_cast<size_t>(block.begin), static_cast<size_t>(block.end),
                        block.begin};
      pad_parts<false>(plan, matrix, {parts, window.rows}, place_bytes, Stores::kInL1);
    });
  });
}

}  // namespace tenon::detail::cpu
