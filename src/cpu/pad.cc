#include <algorithm>

#include "cpu/copy.h"
#include "cpu/join.h"
#include "cpu/output.h"

namespace tenon::detail::cpu {
namespace {

void pad_batch(const PadPlan& plan, const Batch& batch, int64_t slot, Stores stores) {
  if (!plan.is_prefix(plan.parts[batch.first])) {
    move_batch(plan.join(), batch, stores);
    return plan.for_each_margin(batch, [&](const FillPlan& piece) { fill_here(piece, stores); });
  }
  const int64_t bytes = plan.parts[batch.first].above;
  const auto fill = move_kernels().fill;
  std::byte* place = plan.whole.data + batch.start * slot;
  for (size_t i = batch.first; i < batch.last; ++i, place += slot) {
    if (plan.parts[i].data != place) copy_run(place, plan.parts[i].data, bytes, stores);
    if (bytes < slot) fill(place + bytes, slot - bytes, plan.padding, stores);
  }
}

}  // namespace

void pad(const PadPlan& plan, Options options) {
  const Output output(plan.whole.bytes(), true, options);
  const int64_t parts = plan.whole.size(0);
  if (parts < output.tasks()) {
    return plan.for_each_piece([&](const CopyPlan& piece) { copy(piece, options); },
                               [&](const FillPlan& piece) { fill(piece, options); });
  }
  const int64_t slot = plan.whole.bytes() / parts;
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    // A batch is short enough that its places are still in the cache when its margins come.
    const auto longest = static_cast<size_t>(std::max((64 << 10) / slot, int64_t{1}));
    for (auto i = static_cast<size_t>(first); i < static_cast<size_t>(last);) {
      const size_t limit = std::min(i + longest, static_cast<size_t>(last));
      const Batch batch{i, end_of_batch(plan.parts, i, limit), static_cast<int64_t>(i)};
      pad_batch(plan, batch, slot, output.stores());
      i = batch.last;
    }
  });
}

}  // namespace tenon::detail::cpu
