// Whether writing one region could change another. Exact overlap is NP-hard, so a search with a
// budget decides the layouts that people use, and what it cannot decide counts as overlapping.
#pragma once

#include <cstdint>

#include "tenon/core/region.h"

namespace tenon::detail {

/// Whether two elements of a valid region may share a byte.
bool may_overlap_itself(const Region& region);

/// Whether the address ranges that two valid regions span meet: a quick first test.
inline bool spans_meet(const Region& a, const Region& b) {
  const auto address = [](const std::byte* p) { return reinterpret_cast<uintptr_t>(p); };
  return address(a.data - a.below) < address(b.data + b.above) &&
         address(b.data - b.below) < address(a.data + a.above);
}

/// The addresses at which a region like `model` would start if its span met that of `other`: the
/// same test, for many regions that are alike. If both are empty, that is any address.
class Reach {
 public:
  Reach() = default;
  Reach(const Region& model, const Region& other)
      : first_(reinterpret_cast<uintptr_t>(other.data - other.below) -
               static_cast<uintptr_t>(model.above) + 1),
        count_(span_of(model) + span_of(other) - 1) {}

  bool has(const std::byte* data) const {
    return reinterpret_cast<uintptr_t>(data) - first_ < count_;
  }

 private:
  static uintptr_t span_of(const Region& r) { return static_cast<uintptr_t>(r.below + r.above); }

  uintptr_t first_ = 0;
  uintptr_t count_ = 0;
};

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

}  // namespace tenon::detail
