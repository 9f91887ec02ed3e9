// The vector kernels that move bytes. They know no shapes or dtypes, accept any alignment, and
// cannot fail.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels/isa.h"
#include "cpu/kernels/move/grid.h"
#include "cpu/kernels/short_run.h"
#include "plan/pattern.h"

namespace tenon::detail::cpu {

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

/// Whether a cell can be a lane of a vector.
constexpr bool is_lane(int64_t cell) { return cell == 1 || cell == 2 || cell == 4 || cell == 8; }

/// to[j][i] = from[i][j], for i below `rows` and j below `columns`. The cell is a lane.
template <class To, class From>
using Transpose = void (*)(To to, From from, int64_t rows, int64_t columns, int64_t cell, Stores);

/// A cell up to this size is moved without a loop.
inline constexpr int64_t kLargestFixedCell = 256;

/// For cells of kSize bytes, up to 16, if kExact; and otherwise of up to twice that.
template <int64_t kSize, bool kExact>
void copy_small_cells(std::byte* to, const std::byte* from, const Grid& grid);

struct MoveKernels {
  /// The general way to copy a grid.
  GridKernel for_cells_of(int64_t bytes) const {
    const auto size = static_cast<uint64_t>(bytes);
    if (bytes > kLargestFixedCell) return long_cells;
    return fixed_cells[static_cast<size_t>(63 - std::countl_zero(size))][(size & (size - 1)) != 0];
  }

  /// `bytes` is a multiple of the pattern's period.
  void (*fill)(std::byte* to, int64_t bytes, const Pattern& pattern, Stores);
  /// `bytes` is more than tuning::kShortRun.
  void (*copy)(std::byte* to, const std::byte* from, int64_t bytes, Stores);

  /// For cells of each power of two, and for those between it and the next.
  std::array<std::array<GridKernel, 2>, 9> fixed_cells;
  GridKernel long_cells;
  /// Repeats a cell, whose size is a power of two up to 16, along `inner`, where the output is
  /// dense.
  GridKernel fill_rows;

  // These are null where the instruction set has no vectors.

  /// Repeats a lane along `inner`, where it covers at least 16 bytes of dense output.
  GridKernel spread = nullptr;
  ShuffleKernels shuffle = {};
  /// The destination is dense along `inner`, and the source along `outer`.
  GridKernel transpose = nullptr;
  /// The same through buffers. Both axes cover at least tuning::kStagedRow bytes.
  GridKernel transpose_staged = nullptr;
  Transpose<SpacedRows, ListedRows> interleave = nullptr;
  Transpose<ListedRows, SpacedRows> deinterleave = nullptr;
  Transpose<ListedRows, ListedRows> transpose_listed = nullptr;
};

extern const PerIsa<const MoveKernels*> kMoveKernels;

inline const MoveKernels& move_kernels() { return *for_isa(kMoveKernels); }

/// Shuffles of 64 bytes under masks. Null unless AVX-512 is in use and the CPU has VBMI.
const ShuffleKernels* masked_shuffles();

inline const ShuffleKernels& best_shuffles() {
  const ShuffleKernels* const masked = masked_shuffles();
  return masked != nullptr ? *masked : move_kernels().shuffle;
}

}  // namespace tenon::detail::cpu
