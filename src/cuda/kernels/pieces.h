// Pieces: the copies and fills that one launch of MoveKernel takes in its parameters. The simpler a
// kind of piece, the more of them fit, and the less it costs a thread to find its place.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "cuda/kernels/device.h"
#include "cuda/kernels/indexer.h"
#include "plan/plans.h"

namespace tenon::detail::cuda {

/// Where a unit of work lies: in which run, and how many units into it.
struct Place {
  PerOperand<2> run;  // Offsets of the run, by CopyPlan::Operand.
  uint64_t unit;
};

/// A piece that is one run of bytes.
struct FlatPiece {
  /// In a shorter run, the ragged ends would be most of the work.
  static constexpr int64_t kLeastRealignedRun = 256;

  FlatPiece() = default;

  explicit FlatPiece(const CopyPlan& plan)
      : to(plan.to), from(plan.from), run(plan.run), pattern(0) {
    const uint32_t width = Alignment(to, from, run, plan.loop).width();
    realigned = width < kVectorBytes && run >= kLeastRealignedRun;
    unit_bits = static_cast<uint8_t>(std::countr_zero(realigned ? kVectorBytes : width));
  }

  constexpr uint64_t units() const {
    return (static_cast<uint64_t>(run) + (realigned ? 2 * (kVectorBytes - 1) : 0)) >> unit_bits;
  }

  TENON_DEVICE static Place locate(uint64_t unit) { return {{}, unit}; }

  std::byte* to;
  const std::byte* from;  // Null for a fill.
  int64_t run;
  uint32_t first_block;
  uint8_t unit_bits;  // A unit of work is 2^unit_bits bytes.
  bool realigned;     // The units are the aligned vectors that the destination's run touches.
  uint8_t pattern;    // Which of the FillValue's a fill writes.
};

/// A piece that is evenly spaced runs, few and close enough for 32-bit arithmetic.
struct RowsPiece : FlatPiece {
  static bool can_hold(const CopyPlan& plan) {
    constexpr int64_t kLimit = SmallDivider::kLimit;
    const auto& [rows, stride] = plan.loop.axes[0];
    return plan.loop.rank == 1 && std::abs(stride[0]) < kLimit && std::abs(stride[1]) < kLimit &&
           static_cast<int64_t>(FlatPiece(plan).units()) < kLimit / rows;
  }

  RowsPiece() = default;

  explicit RowsPiece(const CopyPlan& plan)
      : FlatPiece(plan),
        units_per_run(static_cast<int64_t>(FlatPiece::units())),
        all_units(units_per_run.divisor() * static_cast<uint32_t>(plan.loop.axes[0].size)),
        strides{static_cast<int32_t>(plan.loop.axes[0].stride[0]),
                static_cast<int32_t>(plan.loop.axes[0].stride[1])} {}

  constexpr uint64_t units() const { return all_units; }

  TENON_DEVICE Place locate(uint64_t unit) const {
    const auto place = units_per_run.divide(static_cast<uint32_t>(unit));
    const int64_t row = static_cast<int32_t>(place.quotient);
    return {{row * strides[0], row * strides[1]}, place.remainder};
  }

  SmallDivider units_per_run;
  uint32_t all_units;
  int32_t strides[2];
};

/// A piece that is a run of bytes at each point of a loop.
struct StridedPiece : FlatPiece {
  StridedPiece() = default;

  explicit StridedPiece(const CopyPlan& plan)
      : FlatPiece(plan),
        units_per_run(static_cast<int64_t>(FlatPiece::units())),
        all_units(units_per_run.divisor() * static_cast<uint64_t>(plan.loop.count())),
        runs(plan.loop) {}

  constexpr uint64_t units() const { return all_units; }

  TENON_DEVICE Place locate(uint64_t unit) const {
    const Division place = units_per_run.divide(unit);
    return {runs.offsets(place.quotient), place.remainder};
  }

  Divider units_per_run;
  uint64_t all_units;
  Indexer<2> runs;
};

/// What fills write: one of two elements that are here, or one that is in device memory.
struct FillValue {
  Pattern patterns[2];
  const std::byte* element = nullptr;  // If not null, it is used instead.
  uint32_t element_size = 0;
};

template <class Piece, uint32_t kCapacity>
struct PieceList {
  TENON_DEVICE const Piece& piece_of(uint32_t block) const {
    return item_at(pieces, count, block, [](const Piece& piece) { return piece.first_block; });
  }

  FillValue value;
  uint32_t count;
  Piece pieces[kCapacity];
};

/// A launch copies all of its parameters, so a few pieces get a kernel with room for only a few.
template <class Piece>
inline constexpr uint32_t kFewPieces = 2048 / sizeof(Piece);
template <class Piece>
inline constexpr uint32_t kManyPieces = (kMaxParameterBytes - 64) / sizeof(Piece);

}  // namespace tenon::detail::cuda
