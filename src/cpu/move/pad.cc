// pack_padded: a join, and the padding in one of the PadOrders.
#include <algorithm>

#include "cpu/move/join.h"

namespace tenon::detail::cpu {
namespace {

/// Writes a window's places, or some of the steps that that takes.
class Padder {
 public:
  Padder(const PadPlan& plan, const JoinMatrix& matrix, Range rows)
      : plan_(plan),
        matrix_(matrix),
        rows_(rows),
        place_bytes_(plan.whole.bytes() / plan.whole.size(0)) {}

  bool has_every_row() const { return rows_.size() == matrix_.rows; }

  /// Copies some parts, and if kMargins pads around them.
  template <bool kMargins>
  void copy(Range some, Stores stores) const {
    const RegionList parts = plan_.parts;  // Local copies: byte stores may alias members.
    std::byte* const whole = plan_.whole.data;
    const int64_t place_bytes = place_bytes_;
    const bool pads_start = plan_.pads_start;
    const bool may_be_flat = has_every_row() && plan_.whole.dense;
    for (int64_t i = some.begin; i < some.end;) {
      const Region& part = parts[static_cast<size_t>(i)];
      if (!may_be_flat || !plan_.is_flat(part)) {
        i = copy_batch({i, some.end}, kMargins, stores);
        continue;
      }
      std::byte* const place = whole + i++ * place_bytes;
      const int64_t bytes = part.above;
      const int64_t margin = place_bytes - bytes;
      copy_run(pads_start ? place + margin : place, part.data, bytes, stores);
      if (kMargins && margin > 0) {
        move_kernels().fill(pads_start ? place : place + bytes, margin, plan_.padding, stores);
      }
    }
  }

  /// Needs every row of a dense whole.
  void fill_and_copy_blocks(Range some) const {
    const int64_t count =
        plan_.whole.above <= tuning::kDenseBlock ? some.size() : tuning::kDenseBlock / place_bytes_;
    for_each_block(some, count, [&](Range block) {
      move_kernels().fill(plan_.whole.data + block.begin * place_bytes_,
                          block.size() * place_bytes_, plan_.padding, Stores::kInL1);
      copy<false>(block, Stores::kInL1);
    });
  }

 private:
  /// Does the first batch among some parts, and returns the index of the next part.
  [[gnu::noinline]] int64_t copy_batch(Range some, bool with_margins, Stores stores) const {
    // No more than a block, so that its places are still in the cache for their margins.
    const int64_t last = std::min(some.end, some.begin + tuning::kDenseBlock / place_bytes_ + 1);
    const Parts batch =
        plan_.first_batch({static_cast<size_t>(some.begin), static_cast<size_t>(last), some.begin});
    const Region& part = plan_.parts[batch.first];
    const int axis = matrix_.row_axis;
    if (!part.empty() && (axis < 0 || part.size(axis - 1) > rows_.begin))
      matrix_.move({batch, rows_}, stores);
    if (with_margins) {
      plan_.for_each_margin(batch, {axis, rows_},
                            [&](const FillPlan& margin) { fill_here(margin, stores); });
    }
    return batch.start + batch.count();
  }

  const PadPlan& plan_;
  const JoinMatrix& matrix_;
  Range rows_;
  int64_t place_bytes_;
};

}  // namespace

[[gnu::flatten]] void pad(const PadPlan& plan, Options options) {
  const PadOrder order = choose(plan);
  const JoinMatrix matrix(plan);
  const bool is_dense = plan.whole.dense && plan.parts[0].dense;
  const Schedule schedule =
      Schedule::of({plan.whole.bytes(), true, is_dense ? 1 : tuning::kStridedCost}, options);
  if (order == PadOrder::kFillAll) fill(FillPlan(plan.whole, plan.padding), options);
  for_each_window(matrix, schedule, [&](const Window& window) {
    const Padder padder(plan, matrix, window.rows);
    const Range parts{window.parts.start, window.parts.start + window.parts.count()};
    if (order == PadOrder::kFillAll) return padder.copy<false>(parts, schedule.stores);
    if (order == PadOrder::kFillBlocks && padder.has_every_row())
      return padder.fill_and_copy_blocks(parts);
    padder.copy<true>(parts, schedule.stores);
  });
}

}  // namespace tenon::detail::cpu
