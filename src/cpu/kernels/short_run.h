// Copies a few bytes inline. Sixteen-byte moves are all that it needs, so every CPU shares it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cpu/tuning.h"

namespace tenon::detail::cpu {

/// Copies at most kMost bytes, as a head and a tail that may overlap.
template <int64_t kMost = tuning::kShortRun>
[[gnu::always_inline]] inline void copy_short(std::byte* to, const std::byte* from, int64_t bytes) {
  constexpr int64_t kHalf = kMost / 2;
  if constexpr (kMost == 1) {
    if (bytes != 0) *to = *from;
  } else if (bytes > kHalf) {
    std::memcpy(to, from, kHalf);
    std::memcpy(to + bytes - kHalf, from + bytes - kHalf, kHalf);
  } else {
    copy_short<kHalf>(to, from, bytes);
  }
}

}  // namespace tenon::detail::cpu
