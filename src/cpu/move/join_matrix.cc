#include <algorithm>
#include <cstdlib>
#include <utility>

#include "cpu/move/join.h"

namespace tenon::detail::cpu {

using namespace tuning;

void JoinMatrix::choose_row_axis() {
  const Region& whole = plan.whole;
  const int64_t step = std::abs(whole.byte_stride(plan.axis));
  const auto parts = static_cast<int64_t>(plan.parts.size());
  const int64_t row_bytes = step * (columns - 1);
  const bool narrow = parts > 1 && step != 0 && row_bytes / parts < kWidePart &&
                      whole.bytes() / kLeastRowsIfStrided >= row_bytes;
  // For blocks, the longest axis outside that of the join. Otherwise only threads cut the rows, and
  // the outermost axis that has enough of them leaves the longest runs.
  const auto merit = [&](int axis) {
    const int64_t stride = std::abs(whole.byte_stride(axis));
    return narrow && stride > step ? std::pair(INT64_MAX, whole.size(axis))
                                   : std::pair(std::min(whole.size(axis), kRowsToShare), stride);
  };
  for (int axis = 0; axis < whole.rank(); ++axis) {
    if (axis != plan.axis && (row_axis < 0 || merit(axis) > merit(row_axis))) row_axis = axis;
  }
  if (row_axis < 0) return;
  rows = whole.size(row_axis);
  parts_share_rows = merit(row_axis).first == INT64_MAX;
}

BatchCopy JoinMatrix::copy_of(const Window& window) const {
  if (!is_dense) {
    return plan.copy_of(window.parts, {row_axis, window.rows}, {plan.axis, window.columns});
  }
  const int64_t own = width(plan.parts[window.parts.first]);
  const Range bytes = window.columns.within({0, own});
  BatchCopy copy{
      bytes.size(), window.rows.begin * own + bytes.begin,
      window.rows.begin * columns + window.parts.start * columns_per_index + bytes.begin};
  if (bytes.size() == columns) {
    copy.layout.run *= window.rows.size();
  } else {
    copy.layout.loop.add({window.rows.size(), plan.orient(own, columns)});
  }
  return copy;
}

[[gnu::flatten]] void JoinMatrix::move(const Window& window, Stores stores) const {
  const BatchCopy copy = copy_of(window);
  const auto for_each_place = [&](auto visit) {
    plan.for_each_place(window.parts, copy.in_part, copy.in_whole, visit);
  };
  if (copy.layout.loop.rank == 0) {
    return for_each_place([bytes = copy.layout.run, stores](std::byte* to, const std::byte* from) {
      copy_run(to, from, bytes, stores);
    });
  }
  Route route;
  choose(route, copy.layout, stores, window.parts.count());
  for_each_place([&route](std::byte* to, const std::byte* from) { run(route, to, from); });
}

}  // namespace tenon::detail::cpu
