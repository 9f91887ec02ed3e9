#include <algorithm>
#include <cstdlib>

#include "cpu/copy.h"
#include "cpu/join.h"
#include "cpu/output.h"

namespace tenon::detail::cpu {
namespace {

// So much of the whole stays in the cache between its copies and its fills.
constexpr int64_t kBlockBytes = 16 << 10;

constexpr int64_t kShortSlot = 512;

/// Writes the places of parts [first, last), each of `slot` bytes; or, unless kMargins, only the
/// parts themselves.
template <bool kMargins>
void pad_parts(const PadPlan& shared, size_t first, size_t last, int64_t slot, Stores stores) {
  // Copies, because the compiler must assume that storing bytes changes any member.
  const PadPlan plan = shared;
  std::byte* const whole = plan.whole.data;
  while (first < last) {
    const Region& part = plan.parts[first];
    const auto start = static_cast<int64_t>(first);
    if (plan.is_prefix(part)) {
      std::byte* const place = whole + start * slot;
      const int64_t bytes = part.above;
      if (part.data != place) copy_run(place, part.data, bytes, stores);
      if (kMargins && bytes < slot) {
        move_kernels().fill(place + bytes, slot - bytes, shared.padding, stores);
      }
      ++first;
      continue;
    }
    const size_t limit = std::min(first + static_cast<size_t>(kBlockBytes / slot), last);
    const Batch batch{first, end_of_batch(plan.parts, first, limit), start};
    move_batch(shared.join(), batch, stores);
    if (kMargins) {
      shared.for_each_margin(batch, [&](const FillPlan& piece) { fill_here(piece, stores); });
    }
    first = batch.last;
  }
}

/// Filling a block of short places at once, to copy over it, is quicker than finding each margin.
void pad_short_parts(const PadPlan& plan, int64_t first, int64_t last, int64_t slot) {
  for (const int64_t block = kBlockBytes / slot; first < last; first += block) {
    const int64_t end = std::min(first + block, last);
    move_kernels().fill(plan.whole.data + first * slot, (end - first) * slot, plan.padding,
                        Stores::kInL1);
    pad_parts<false>(plan, static_cast<size_t>(first), static_cast<size_t>(end), slot,
                     Stores::kInL1);
  }
}

}  // namespace

void pad(const PadPlan& plan, Options options) {
  const int64_t parts = plan.whole.size(0);
  if (!plan.whole.dense && parts > 1 && std::abs(plan.whole.byte_stride(0)) < kCacheLine &&
      !plan.has_part_in_place) {
    // The places share cache lines, so their margins would go one cell at a time.
    fill(FillPlan(plan.whole, plan.padding), options);
    return plan.join().for_each_copy([&](const CopyPlan& piece) { copy(piece, options); });
  }
  const bool is_dense = plan.whole.dense && plan.parts[0].dense;
  const Output output(plan.whole.bytes(), true, options, is_dense ? 1 : kStridedCost);
  if (parts < output.tasks()) {
    return plan.for_each_piece([&](const CopyPlan& piece) { copy(piece, options); },
                               [&](const FillPlan& piece) { fill(piece, options); });
  }
  const int64_t slot = plan.whole.bytes() / parts;
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    if (slot <= kShortSlot && plan.whole.dense && !plan.has_part_in_place) {
      return pad_short_parts(plan, first, last, slot);
    }
    pad_parts<true>(plan, static_cast<size_t>(first), static_cast<size_t>(last), slot,
                    output.stores());
  });
}

}  // namespace tenon::detail::cpu
