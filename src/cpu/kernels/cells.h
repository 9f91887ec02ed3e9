// Copies short runs of bytes. Sixteen-byte moves are all that these need, so every CPU shares them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail::cpu {

inline constexpr int64_t kCacheLine = 64;

/// Up to this many bytes, a call to memcpy costs more than the copy.
inline constexpr int64_t kShortRun = 64;

/// Copies kSize to 2 * kSize bytes as a head and a tail that may overlap.
template <int64_t kSize>
void copy_ends(std::byte* to, const std::byte* from, int64_t bytes) {
  std::memcpy(to, from, kSize);
  std::memcpy(to + bytes - kSize, from + bytes - kSize, kSize);
}

/// Copies at most kMost bytes.
template <int64_t kMost = kShortRun>
[[gnu::always_inline]] inline void copy_short(std::byte* to, const std::byte* from, int64_t bytes) {
  if constexpr (kMost == 1) {
    if (bytes != 0) *to = *from;
  } else {
    bytes > kMost / 2 ? copy_ends<kMost / 2>(to, from, bytes)
                      : copy_short<kMost / 2>(to, from, bytes);
  }
}

inline void copy_bytes(std::byte* to, const std::byte* from, int64_t bytes) {
  if (bytes <= kShortRun) return copy_short(to, from, bytes);
  std::memcpy(to, from, static_cast<size_t>(bytes));
}

/// One axis of a copy.
struct Step {
  int64_t count;
  int64_t to;
  int64_t from;
};

/// Copies a cell of `bytes` at each point of two axes, in whatever order suits the cache.
void copy_cells(std::byte* to, const std::byte* from, int64_t bytes, const Step& inner,
                const Step& outer);
void copy_cells(std::byte* to, const std::byte* from, int64_t bytes, const Step& step);

}  // namespace tenon::detail::cpu
