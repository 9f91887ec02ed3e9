// Whether any two outputs of an unpack or a split share a byte.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "plan/overlap.h"
#include "tenon/core/view_list.h"

namespace tenon::detail {

/// A quick first test, which can share another pass over the regions.
class SpanOrder {
 public:
  void add(const Region& region) {
    const Span span = span_of(region);
    backwards_ |= span.begin < end_;
    end_ = span.end;
  }

  /// Whether each region starts past the end of the one before, so that none overlap.
  bool is_ascending() const { return !backwards_; }

 private:
  uintptr_t end_ = 0;
  bool backwards_ = false;
};

/// Two positions in a list.
struct OverlappingPair {
  size_t earlier;
  size_t later;
};

/// The regions are valid, none overlaps itself, and their shapes differ only on `ragged_axis`, if
/// that is not negative. It throws std::bad_alloc if a long list that is in no order of address
/// cannot be sorted.
std::optional<OverlappingPair> find_overlap(RegionList regions, int ragged_axis);

}  // namespace tenon::detail
