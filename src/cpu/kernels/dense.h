// The operands of a kernel that works element by element. They may be at any address.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/move/grid.h"

namespace tenon::detail::cpu {

/// Dense elements; or null, and the bits of one value for them all.
struct DenseInput {
  const void* data;
  uint64_t repeated;
};

/// A hint: as many elements as a call has, which the caller reads next. A kernel that computes for
/// long may prefetch them.
struct Upcoming {
  Upcoming from(size_t i) const { return {data + i * size, size}; }

  const std::byte* data = nullptr;
  size_t size = 0;  // Of each; 0 if there are none.
};

/// One or more dense elements. They may be those of an input.
struct DenseOutput {
  void* data;
  size_t count;
  Stores stores = Stores::kInL1;  // A hint, taken by the kernels that memory holds back.
  Upcoming upcoming = {};
};

}  // namespace tenon::detail::cpu
