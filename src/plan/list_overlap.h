// Whether any two outputs of an unpack or a split share a byte.
#pragma once

#include <cstddef>
#include <optional>

#include "tenon/core/view_list.h"

namespace tenon::detail {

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
