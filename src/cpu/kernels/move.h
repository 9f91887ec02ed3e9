// The vector kernels that move bytes. They know no shapes or dtypes, accept any alignment, and
// cannot fail.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels/cells.h"
#include "cpu/kernels/isa.h"

namespace tenon::detail::cpu {

enum class Stores { kCached, kStreamed };

/// A shorter run is never streamed: too much of it would be partial cache lines.
inline constexpr int64_t kLeastStreamed = 512;

inline constexpr int64_t kWidestSpacing = 21;

/// Makes each vector of output from a few consecutive vectors of input.
struct Shuffle {
  static constexpr int64_t kWidth = 16;
  static constexpr int64_t kMostLoads = 4;

  /// Has byte `to` of the output come from byte `from` of the input.
  void pick(int64_t to, int64_t from) {
    picks[static_cast<size_t>(to)] = static_cast<uint8_t>(from);
  }

  int64_t loads;
  int64_t to_step;
  int64_t from_step;
  std::array<uint8_t, kWidth> picks = {};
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
  /// `bytes` is more than kShortRun.
  void (*copy)(std::byte* to, const std::byte* from, int64_t bytes, Stores);

  // Each of these is null where the instruction set lacks what it needs.
  void (*shuffle)(std::byte* to, const std::byte* from, int64_t steps, const Shuffle&);
  /// At each step, repeats a cell of 1, 2, 4 or 8 bytes over `bytes`, which is at least 16.
  void (*spread)(std::byte* to, const std::byte* from, int64_t cell, int64_t bytes, const Step&);
  /// Fills `count` runs that start `pitch` apart, up to kWidestSpacing, and nothing between them.
  void (*fill_spaced)(std::byte* to, int64_t run, int64_t pitch, int64_t count,
                      const std::array<uint64_t, 2>& pattern);

  Transpose<SpacedRows, SpacedRows> transpose;
  Transpose<SpacedRows, ListedRows> interleave;
  Transpose<ListedRows, SpacedRows> deinterleave;
};

extern const PerIsa<const MoveKernels*> kMoveKernels;

inline const MoveKernels& move_kernels() { return *for_isa(kMoveKernels); }

}  // namespace tenon::detail::cpu
