// Whether writing one region could change another. The answer is exact for slices of one buffer.
// For strides too tangled to decide, it is yes.
#pragma once

#include <algorithm>
#include <cstdint>

#include "tenon/core/region.h"

namespace tenon::detail {

/// Whether two elements of a valid region may share a byte.
bool may_overlap_itself(const Region& region);

/// The addresses from a region's lowest byte to just past its highest.
struct Span {
  bool meets(const Span& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }

  uintptr_t begin;
  uintptr_t end;
};

inline Span span_of(const Region& region) {
  return {reinterpret_cast<uintptr_t>(region.data - region.below),
          reinterpret_cast<uintptr_t>(region.data + region.above)};
}

/// A quick first test of two valid regions.
inline bool spans_meet(const Region& a, const Region& b) { return span_of(a).meets(span_of(b)); }

/// For two valid regions whose spans meet.
bool elements_may_meet(const Region& a, const Region& b);

/// Whether two valid regions may share a byte.
inline bool may_overlap(const Region& a, const Region& b) {
  return spans_meet(a, b) && elements_may_meet(a, b);
}

/// Whether each element of `input`, broadcast to the shape of `out`, is that very element of `out`.
inline bool is_in_place(const Region& out, const Region& input) {
  if (out.data != input.data || out.shape.numel() != input.shape.numel()) return false;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (input.byte_stride(axis) != out.byte_stride(axis + out.rank() - input.rank())) return false;
  }
  return true;
}

/// Whether two regions of one shape and dtype have the same strides, each of which spans the axes
/// inside it. Their elements then have one order by address, as in two slices of a dense tensor.
bool is_shifted(const Region& out, const Region& input);

}  // namespace tenon::detail
