// Whether an output in a list shares a byte with another, or with an input.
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

// Both of these take valid regions, of which no output overlaps itself. They throw std::bad_alloc
// if a long list that is in no order of address cannot be sorted.

/// It is quickest if the shapes differ only on `ragged_axis`, or if that is negative not at all.
std::optional<OverlappingPair> find_overlap(RegionList regions, int ragged_axis);

/// A position in each of two lists.
struct OutputAndInput {
  size_t out;
  size_t input;
};

/// Ignores an output that is the very input at its own position.
std::optional<OutputAndInput> find_overwritten_input(RegionList outs, RegionList inputs);

}  // namespace tenon::detail
