// The vector kernels that move bytes. They know no shapes or dtypes, accept any alignment, and
// cannot fail.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels/isa.h"

namespace tenon::detail::cpu {

enum class Stores { kCached, kStreamed };

/// A shorter run is never streamed: too much of it would be partial cache lines.
inline constexpr int64_t kLeastStreamed = 512;

/// Makes each vector of output from a few consecutive vectors of input.
struct Shuffle {
  static constexpr int64_t kWidth = 16;
  static constexpr int64_t kMostLoads = 4;

  /// Has byte `to` of the output come from byte `from` of the input.
  void pick(int64_t to, int64_t from) {
    for (size_t load = 0; load < kMostLoads; ++load) {
      const bool holds = static_cast<size_t>(from / kWidth) == load;
      picks[load][static_cast<size_t>(to)] = holds ? static_cast<uint8_t>(from % kWidth) : 0x80;
    }
  }

  int64_t loads;
  int64_t to_step;
  int64_t from_step;
  std::array<std::array<uint8_t, kWidth>, kMostLoads> picks = {};
};

/// The rows of a matrix, evenly spaced.
struct SpacedRows {
  std::byte* operator[](int64_t i) const { return first + i * pitch; }
  SpacedRows from_row(int64_t i) const { return {(*this)[i], pitch}; }

  std::byte* first;
  int64_t pitch;
};

/// The rows of a matrix, each anywhere.
struct ListedRows {
  std::byte* operator[](int64_t i) const { return pointers[i]; }
  ListedRows from_row(int64_t i) const { return {pointers + i}; }

  std::byte* const* pointers;
};

constexpr bool can_transpose(int64_t cell) {
  return cell == 1 || cell == 2 || cell == 4 || cell == 8;
}

/// to[j][i] = from[i][j], for i below `rows` and j below `columns`.
template <class To, class From>
using Transpose = void (*)(To to, From from, int64_t rows, int64_t columns, int64_t cell);

struct MoveKernels {
  /// `bytes` is a multiple of the pattern's period.
  void (*fill)(std::byte* to, int64_t bytes, const std::array<uint64_t, 2>& pattern, Stores);
  /// Copies at least kLeastStreamed bytes around the cache.
  void (*stream)(std::byte* to, const std::byte* from, int64_t bytes);
  /// Null without vectors.
  void (*shuffle)(std::byte* to, const std::byte* from, int64_t steps, const Shuffle&);

  Transpose<SpacedRows, SpacedRows> transpose;
  Transpose<SpacedRows, ListedRows> interleave;
  Transpose<ListedRows, SpacedRows> deinterleave;
};

extern const PerIsa<const MoveKernels*> kMoveKernels;

inline const MoveKernels& move_kernels() { return *for_isa(kMoveKernels); }

}  // namespace tenon::detail::cpu
