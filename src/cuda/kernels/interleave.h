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
    TENON_DEVICE std::byte* at(uint32_t offset) { return bytes + offset + offset / 128 * 4; }
    alignas(4) std::byte bytes[kTileBytes / 32 * 33];
  };

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& shared) const {
    const uint32_t vectors = width << (tile_bits - 4);
    const auto move_parts = [&](uint32_t thread) {
      for (uint32_t i = thread; i < vectors; i += kThreads) move_part(block.index(), i, shared);
    };
    const auto move_whole = [&](uint32_t thread) {
      for (uint32_t i = thread; i < vectors; i += kThreads) {
        move_whole_vector(uint64_t{block.index()} * vectors + i, i * kVectorBytes, shared);
      }
    };
    if constexpr (kSplitting) {
      block.phase(move_whole);
      block.phase(move_parts);
    } else {
      block.phase(move_parts);
      block.phase(move_whole);
    }
  }

 private:
  static constexpr uint32_t kUnit = sizeof(Unit);
  static constexpr uint32_t kLanes = Vector<Unit>::kLanes;

  TENON_DEVICE void move_whole_vector(uint64_t vector, uint32_t in_tile, Shared& shared) const {
    Vector<uint32_t> words = {};
    if constexpr (kSplitting) words = bits_as<Vector<uint32_t>>(whole.read<Unit>(vector));
    TENON_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      exchange<kSplitting>(shared.at(in_tile + 4 * i), words.lanes[i]);
    }
    if constexpr (!kSplitting) whole.write(vector, bits_as<Vector<Unit>>(words));
  }

  /// The tile's vectors are numbered part by part.
  TENON_DEVICE void move_part(uint32_t tile, uint32_t vector, Shared& shared) const {
    const Part part = parts[part_at_column[vector >> (tile_bits - 4)]];
    const uint32_t in_part = vector * kVectorBytes - (uint32_t{part.column} << tile_bits);
    const uint64_t offset = (uint64_t{tile} << tile_bits) * part.width + in_part;
    const uint64_t size = rows * part.width;
    if (offset >= size) return;

    Vector<Unit> value = {};
    if constexpr (!kSplitting) exchange_vector<false>(part.data + offset, size - offset, value);
    const auto row = static_cast<uint32_t>(uint64_t{in_part} * part.reciprocal >> 24);
    uint32_t column = in_part - row * part.width;
    uint32_t row_start = row * width + part.column;
    TENON_UNROLL
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      exchange<!kSplitting>(shared.at(row_start + column), value.lanes[lane]);
      column += kUnit;
      if (column == part.width) {
        column = 0;
        row_start += width;
      }
    }
    if constexpr (kSplitting) exchange_vector<true>(part.data + offset, size - offset, value);
  }

  template <bool kStore, class T>
  TENON_DEVICE static void exchange(std::byte* memory, T& value) {
    if constexpr (kStore) {
      store(memory, value);
    } else {
      value = load<T>(memory);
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
