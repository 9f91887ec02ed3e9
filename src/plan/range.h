// Range: consecutive indices.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tenon::detail {

/// The indices from `begin` up to `end`. The default has all that there can be.
struct Range {
  int64_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }

  /// Those that are in `other` too.
  Range within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }

  int64_t begin = 0;
  int64_t end = INT64_MAX;
};

}  // namespace tenon::detail
