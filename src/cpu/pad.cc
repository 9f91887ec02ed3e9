#include "cpu/copy.h"
#include "cpu/output.h"

namespace tenon::detail::cpu {
namespace {

/// Writes the `slot` bytes that belong to one part.
void pad_one(const PadPlan& plan, int64_t index, int64_t slot, Stores stores) {
  const auto i = static_cast<size_t>(index);
  const Region& part = plan.parts[i];
  if (!plan.is_prefix(part)) {
    return plan.for_each_piece(
        i, [&](const CopyPlan& piece) { copy_here(piece, stores); },
        [&](const FillPlan& piece) { fill_here(piece, stores); });
  }
  std::byte* const place = plan.whole.data + index * slot;
  if (part.data != place) copy_run(place, part.data, part.above, stores);
  move_kernels().fill(place + part.above, slot - part.above, plan.padding, stores);
}

}  // namespace

void pad(const PadPlan& plan, Options options) {
  const int64_t bytes = plan.whole.bytes();
  const Output output(bytes, true, options);
  const int64_t parts = plan.whole.size(0);
  if (parts < output.tasks()) {
    for (size_t i = 0; i < plan.parts.size(); ++i) {
      plan.for_each_piece(
          i, [&](const CopyPlan& piece) { copy(piece, options); },
          [&](const FillPlan& piece) { fill(piece, options); });
    }
    return;
  }
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    for (; first < last; ++first) pad_one(plan, first, bytes / parts, output.stores());
  });
}

}  // namespace tenon::detail::cpu
