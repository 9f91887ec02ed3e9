// Joins or splits ragged parts that are too many or too strided to interleave. A block takes a tile
// of the whole, whichever parts that cuts across, and each thread goes down one of its columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cuda/kernels/device.h"
#include "cuda/kernels/indexer.h"

namespace tenon::detail::cuda {

struct ColumnsKernel {
  static constexpr uint32_t kMaxParts = 512;
  static constexpr int64_t kMaxPitch = INT32_MAX / kThreads;
  using Shared = NoShared;

  /// Rows that are each contiguous, and evenly spaced.
  struct Part {
    std::byte* data;
    uint32_t column;  // In the whole. Both are in bytes.
    int32_t pitch;
  };

  /// How many rows a thread moves: as many as it has registers to keep in flight.
  static constexpr uint32_t steps_for(uint32_t unit_bytes) {
    return unit_bytes <= 2 ? 24 : 64 / unit_bytes;
  }

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& /*shared*/) const {
    block.phase([&](uint32_t thread) {
      const auto tile = tiles_across.divide(block.index());
      const auto own = tile_width.divide(thread);
      const uint32_t column = (tile.remainder * tile_width.divisor() + own.remainder) * unit;
      const int64_t row = int64_t{tile.quotient} * rows_per_step * steps_for(unit) + own.quotient;
      if (own.quotient >= rows_per_step || column >= width || row >= rows) return;

      const Part& part = item_at(parts, count, column, [](const Part& p) { return p.column; });
      const auto walk = [&](const Part& side) {
        return Walk{side.data + row * side.pitch + (column - side.column),
                    static_cast<int32_t>(rows_per_step) * side.pitch};
      };
      const Walk in_part = walk(part);
      const Walk in_whole = walk(whole);
      const auto left = static_cast<uint32_t>(std::min(rows - row, int64_t{INT32_MAX}));
      with_unit(unit, [&](auto type) {
        move<decltype(type)>(splitting ? in_part : in_whole, splitting ? in_whole : in_part, left);
      });
    });
  }

  Part whole;
  int64_t rows;
  uint32_t width;  // In bytes.
  uint32_t unit;   // It divides every address, column and pitch.
  bool splitting;
  SmallDivider tile_width;  // In units.
  SmallDivider tiles_across;
  uint32_t rows_per_step;  // More than 1 if a block has threads for several rows.
  uint32_t count;
  Part parts[kMaxParts];

 private:
  struct Walk {
    TENON_DEVICE std::byte* at(uint32_t i) const { return first + int64_t{i} * step; }

    std::byte* first;
    int32_t step;
  };

  template <class Unit>
  TENON_DEVICE void move(Walk to, Walk from, uint32_t rows_left) const {
    constexpr uint32_t kSteps = steps_for(sizeof(Unit));
    const auto move_rows = [&](auto exists) {
      Unit values[kSteps] = {};
      TENON_UNROLL
      for (uint32_t i = 0; i < kSteps; ++i) {
        if (exists(i)) values[i] = load<Unit>(from.at(i));
      }
      TENON_UNROLL
      for (uint32_t i = 0; i < kSteps; ++i) {
        if (exists(i)) store(to.at(i), values[i]);
      }
    };
    // Only the last tiles need a test at each row.
    if (rows_left > (kSteps - 1) * rows_per_step) return move_rows([](uint32_t) { return true; });
    move_rows([&](uint32_t i) { return i * rows_per_step < rows_left; });
  }
};

// On Blackwell it needs more than 64 registers.
template <>
inline constexpr uint32_t kBlocksPerMultiprocessor<ColumnsKernel> = 3;

}  // namespace tenon::detail::cuda
