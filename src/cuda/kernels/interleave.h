// Joins or splits dense parts whose rows are only a few bytes long, as in a last-axis pack. A block
// assembles some rows of the whole in shared memory, so both sides move in 16-byte vectors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/kernels/device.h"
#include "cuda/kernels/sequence.h"

namespace tenon::detail::cuda {

/// Neighbouring parts, and the columns of the whole that they make up.
struct Interleaving {
  static constexpr uint32_t kTileBytes = 16384;
  static constexpr uint32_t kMaxParts = 128;
  static constexpr uint32_t kMaxWidth = 512;

  struct Part {
    std::byte* data;
    uint16_t column;  // Both in bytes.
    uint16_t width;
    uint32_t reciprocal;  // 2^24 / width, rounded up: exact for any offset within a tile.
  };

  Sequence whole;
  uint64_t rows;
  uint32_t width;
  uint32_t tile_bits;  // A tile has 2^tile_bits rows, and at least 16.
  Part parts[kMaxParts];
  uint8_t part_at_column[kMaxWidth];
};

/// `Unit`, of at most four bytes, divides every address and width.
template <class Unit, bool kSplitting>
struct InterleaveKernel : Interleaving {
  /// A spare word after each 32 spreads strided accesses over the banks.
  struct Shared {
    TENON_DEVICE std::byte* at(uint32_t offset) { return &bytes[offset + offset / 128 * 4]; }
    alignas(4) std::byte bytes[kTileBytes / 32 * 33];
  };

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& shared) const {
    const uint32_t tile = block.index();
    block.phase([&](uint32_t thread) {
      // All the loads are in flight together. As words, they take four registers each.
      Vector<uint32_t> loaded[kSteps] = {};
      each_vector(thread, [&](uint32_t step, uint32_t vector) {
        Vector<Unit> value = {};
        exchange_with_memory<kSplitting, false>(tile, vector, value);
        loaded[step] = bits_as<Vector<uint32_t>>(value);
      });
      each_vector(thread, [&](uint32_t step, uint32_t vector) {
        auto value = bits_as<Vector<Unit>>(loaded[step]);
        exchange_with_tile<kSplitting, true>(shared, vector, value);
      });
    });
    block.phase([&](uint32_t thread) {
      TENON_NO_UNROLL
      for (uint32_t vector = thread; vector < vectors(); vector += kThreads) {
        Vector<Unit> value = {};
        exchange_with_tile<!kSplitting, false>(shared, vector, value);
        exchange_with_memory<!kSplitting, true>(tile, vector, value);
      }
    });
  }

 private:
  static constexpr uint32_t kUnit = sizeof(Unit);
  static constexpr uint32_t kLanes = Vector<Unit>::kLanes;
  static constexpr uint32_t kSteps = kTileBytes / kVectorBytes / kThreads;

  /// In a tile. On the whole's side they are numbered row by row, and on the other part by part.
  TENON_DEVICE uint32_t vectors() const { return width << (tile_bits - 4); }

  template <class Visit>
  TENON_DEVICE void each_vector(uint32_t thread, Visit visit) const {
    TENON_UNROLL
    for (uint32_t step = 0; step < kSteps; ++step) {
      if (step * kThreads + thread < vectors()) visit(step, step * kThreads + thread);
    }
  }

  TENON_DEVICE const Part& part_of(uint32_t vector) const {
    return parts[part_at_column[vector >> (tile_bits - 4)]];
  }

  /// In bytes, from the part's first row in the tile.
  TENON_DEVICE uint32_t offset_in(const Part& part, uint32_t vector) const {
    return vector * kVectorBytes - (uint32_t{part.column} << tile_bits);
  }

  template <bool kOfWhole, bool kStore>
  TENON_DEVICE void exchange_with_memory(uint64_t tile, uint32_t vector,
                                         Vector<Unit>& value) const {
    if constexpr (kOfWhole) {
      whole.move<kStore>(tile * vectors() + vector, value);
    } else {
      const Part& part = part_of(vector);
      const uint64_t offset = (tile << tile_bits) * part.width + offset_in(part, vector);
      const uint64_t size = rows * part.width;
      if (offset < size) exchange_vector<kStore>(part.data + offset, size - offset, value);
    }
  }

  template <bool kOfWhole, bool kStore>
  TENON_DEVICE void exchange_with_tile(Shared& shared, uint32_t vector, Vector<Unit>& value) const {
    if constexpr (kOfWhole) {
      auto words = bits_as<Vector<uint32_t>>(value);
      std::byte* const first = shared.at(vector * kVectorBytes);
      TENON_UNROLL
      for (size_t i = 0; i < 4; ++i) exchange<kStore>(first + 4 * i, words.lanes[i]);
      value = bits_as<Vector<Unit>>(words);
    } else {
      const Part& part = part_of(vector);
      const uint32_t offset = offset_in(part, vector);
      const auto row = static_cast<uint32_t>(uint64_t{offset} * part.reciprocal >> 24);
      uint32_t column = offset - row * part.width;
      uint32_t row_start = row * width + part.column;
      TENON_UNROLL
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
        exchange<kStore>(shared.at(row_start + column), value.lanes[lane]);
        column += kUnit;
        if (column == part.width) {
          column = 0;
          row_start += width;
        }
      }
    }
  }

  template <bool kStore>
  TENON_DEVICE static void exchange_vector(std::byte* memory, uint64_t room, Vector<Unit>& value) {
    if (room >= kVectorBytes && misalignment(memory) == 0) return exchange<kStore>(memory, value);
    TENON_UNROLL
    for (uint64_t lane = 0; lane < kLanes; ++lane) {
      if (lane * kUnit < room) exchange<kStore>(memory + lane * kUnit, value.lanes[lane]);
    }
  }
};

}  // namespace tenon::detail::cuda
