// Copies layouts of short runs, in the destination's order and with 32-bit arithmetic. Narrow
// elements are gathered into words, and the caches serve what neighbouring threads also read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "cuda/kernels/move.h"

namespace tenon::detail::cuda {

struct GatherPiece {
  static constexpr int kMostAxes = 6;  // The run is one of them.

  struct Axis {
    SmallDivider size;
    int32_t to;
    int32_t from;
  };

  static bool can_hold(const CopyPlan& plan) {
    for (const size_t operand : {CopyPlan::kTo, CopyPlan::kFrom}) {
      int64_t span = plan.run;
      for (int i = 0; i < plan.loop.rank; ++i) {
        span += (plan.loop.axes[i].size - 1) * std::abs(plan.loop.axes[i].stride[operand]);
      }
      if (span >= SmallDivider::kLimit) return false;
    }
    return plan.loop.rank < kMostAxes;
  }

  GatherPiece() = default;

  explicit GatherPiece(const CopyPlan& plan) : to(plan.to), from(plan.from) {
    const int64_t element = std::min(Alignment(to, from, plan.run, plan.loop).width(), 8U);
    Loop<2> loop;
    loop.add({plan.run / element, {element, element}});
    for (int i = 0; i < plan.loop.rank; ++i) loop.add(plan.loop.axes[i]);

    auto& [size, stride] = loop.axes[0];
    Alignment rows(to, size * element);
    for (int i = 1; i < loop.rank; ++i) rows.add(loop.axes[i].stride[CopyPlan::kTo]);
    element_bytes = static_cast<uint8_t>(element);
    in_words = element < 4 && stride[CopyPlan::kTo] == element && rows.width() >= 4;
    step = static_cast<int32_t>(stride[CopyPlan::kFrom]);
    if (in_words) {
      size /= 4 / element;
      stride = {4, size == 1 ? 0 : 4 / element * step};
    }

    all_units = static_cast<uint32_t>(loop.count());
    rank = static_cast<uint8_t>(loop.rank);
    for (int i = 0; i < loop.rank; ++i) {
      axes[i] = {SmallDivider(loop.axes[i].size),
                 static_cast<int32_t>(loop.axes[i].stride[CopyPlan::kTo]),
                 static_cast<int32_t>(loop.axes[i].stride[CopyPlan::kFrom])};
    }
  }

  constexpr uint64_t units() const { return all_units; }

  std::byte* to;
  const std::byte* from;
  uint32_t first_block;
  uint32_t all_units;
  int32_t step;  // Between the elements of a word, in the source.
  uint8_t element_bytes;
  bool in_words;  // A unit of work is a word of several elements, not one element.
  uint8_t rank;
  Axis axes[kMostAxes];
};

template <uint32_t kCapacity>
struct MoveKernel<GatherPiece, kCapacity> : PieceList<GatherPiece, kCapacity> {
  static constexpr uint32_t kUnitsPerThread = 8;
  static constexpr uint32_t kUnitsPerBlock = kUnitsPerThread * kThreads;
  using Shared = NoShared;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& /*shared*/) const {
    const GatherPiece& piece = this->piece_of(block.index());
    block.phase([&](uint32_t thread) {
      const uint32_t first = (block.index() - piece.first_block) * kUnitsPerBlock + thread;
      if (first >= piece.all_units) return;
      const Offsets at = locate(piece, first);
      const uint32_t element = piece.element_bytes;
      if (piece.in_words && element == 1) return move<uint8_t, uint32_t>(piece, first, at);
      if (piece.in_words) return move<uint16_t, uint32_t>(piece, first, at);
      if (element == 8) return move<uint64_t, uint64_t>(piece, first, at);
      if (element == 4) return move<uint32_t, uint32_t>(piece, first, at);
      if (element == 2) return move<uint16_t, uint16_t>(piece, first, at);
      move<uint8_t, uint8_t>(piece, first, at);
    });
  }

 private:
  struct Offsets {
    int32_t to[kUnitsPerThread];
    int32_t from[kUnitsPerThread];
  };

  /// Past the piece's end it repeats the last unit, so that no load needs a test.
  TENON_DEVICE static Offsets locate(const GatherPiece& piece, uint32_t first) {
    uint32_t index[kUnitsPerThread];
    TENON_UNROLL
    for (uint32_t k = 0; k < kUnitsPerThread; ++k) {
      index[k] = std::min(first + k * kThreads, piece.all_units - 1);
    }
    Offsets at = {};
    const auto advance = [&](uint32_t k, uint32_t steps, const GatherPiece::Axis& axis) {
      at.to[k] += static_cast<int32_t>(steps) * axis.to;
      at.from[k] += static_cast<int32_t>(steps) * axis.from;
    };
    uint32_t i = 0;
    TENON_NO_UNROLL
    for (; i + 1 < piece.rank; ++i) {
      const GatherPiece::Axis axis = piece.axes[i];
      TENON_UNROLL
      for (uint32_t k = 0; k < kUnitsPerThread; ++k) {
        const auto place = axis.size.divide(index[k]);
        advance(k, place.remainder, axis);
        index[k] = place.quotient;
      }
    }
    // The outermost axis needs no division.
    const GatherPiece::Axis outermost = piece.axes[i];
    TENON_UNROLL
    for (uint32_t k = 0; k < kUnitsPerThread; ++k) advance(k, index[k], outermost);
    return at;
  }

  template <class Element, class Unit>
  TENON_DEVICE static void move(const GatherPiece& piece, uint32_t first, const Offsets& at) {
    constexpr int32_t kBits = 8 * sizeof(Element);
    Unit values[kUnitsPerThread] = {};
    TENON_UNROLL
    for (uint32_t k = 0; k < kUnitsPerThread; ++k) {
      TENON_UNROLL
      for (int32_t i = 0; i * kBits < int32_t{8 * sizeof(Unit)}; ++i) {
        const int32_t offset = at.from[k] + i * piece.step;
        const Unit element = load<Element>(piece.from + offset);
        values[k] |= static_cast<Unit>(element << (i * kBits));
      }
    }
    TENON_UNROLL
    for (uint32_t k = 0; k < kUnitsPerThread; ++k) {
      if (first + k * kThreads < piece.all_units) store(piece.to + at.to[k], values[k]);
    }
  }
};

}  // namespace tenon::detail::cuda
