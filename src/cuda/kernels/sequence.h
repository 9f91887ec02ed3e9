// Sequence: strided memory, read and written as if it were a dense array of 16-byte vectors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "cuda/kernels/device.h"
#include "cuda/kernels/indexer.h"
#include "plan/loop.h"

namespace tenon::detail::cuda {

/// A vector moves in one access where it is contiguous and aligned, and otherwise unit by unit.
class Sequence {
 public:
  Sequence() = default;

  /// A run of bytes at each point of the loop. `unit` divides the run and the strides.
  Sequence(const std::byte* first, int64_t run, Loop<1> loop, uint32_t unit)
      : data_(const_cast<std::byte*>(first)),
        units_(static_cast<uint64_t>(run / unit * loop.count())),
        unit_(unit),
        aligned_(Alignment(first).width() >= unit) {
    if (loop.axis(0).stride[0] == run) run *= loop.take(0).size;
    const Loop<1>::Axis row =
        run == unit && loop.rank > 0 ? loop.take(0) : Loop<1>::Axis{run / unit, {unit}};
    row_ = Divider(row.size);
    step_ = row.stride[0];
    rows_ = Indexer<1>(loop);
    matrix_ = aligned_ ? matrix_of(row, loop, bytes() / kVectorBytes) : Matrix{};
    const bool flat = loop.rank == 0 && step_ == unit && Alignment(first).width() == kVectorBytes;
    vectors_ = divide_up(bytes(), kVectorBytes);
    flat_vectors_ = flat ? bytes() / kVectorBytes : 0;
  }

  constexpr uint32_t unit() const { return unit_; }
  constexpr uint64_t bytes() const { return units_ * unit_; }
  constexpr uint64_t vectors() const { return vectors_; }

  /// How many vectors, from the first on, `read_flat` can reach.
  constexpr uint64_t flat_vectors() const { return flat_vectors_; }

  template <class T>
  TENON_DEVICE Vector<T> read_flat(uint64_t vector) const {
    return load<Vector<T>>(data_ + vector * kVectorBytes);
  }

  /// Lanes past the end of the sequence are zero.
  template <class Unit>
  TENON_DEVICE Vector<Unit> read(uint64_t vector) const {
    Vector<Unit> value = {};
    move<false>(vector, value);
    return value;
  }

  template <class Unit>
  TENON_DEVICE void write(uint64_t vector, Vector<Unit> value) const {
    move<true>(vector, value);
  }

  /// For a kernel that is not compiled for one unit.
  template <class T>
  TENON_DEVICE Vector<T> read_as(uint64_t vector) const {
    return with_unit(unit_,
                     [&](auto unit) { return bits_as<Vector<T>>(read<decltype(unit)>(vector)); });
  }

  /// Stores or loads one vector, leaving out the lanes that are past the end of the sequence.
  template <bool kStore, class Unit>
  TENON_DEVICE void move(uint64_t vector, Vector<Unit>& value) const {
    if (vector < flat_vectors_) return exchange<kStore>(data_ + vector * kVectorBytes, value);
    if (vector < matrix_.vectors)
      return move_in_matrix<kStore>(static_cast<uint32_t>(vector), value);

    constexpr uint32_t kLanes = Vector<Unit>::kLanes;
    const uint64_t first = vector * kLanes;
    if (first >= units_) return;
    Division place = row_.divide(first);
    std::byte* row = data_ + rows_.offsets(place.quotient)[0];
    const auto address = [&](uint64_t column) {
      return row + static_cast<int64_t>(column) * step_;
    };

    if (aligned_ && place.remainder + kLanes <= row_.divisor()) {
      return move_in_row<kStore>(address(place.remainder), step_, value);
    }
    // The vector spans rows, or its units are misaligned. Registers cannot be indexed, so each
    // lane takes its turn as lane 0.
    TENON_NO_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i, rotate(value)) {
      if (first + i >= units_) continue;
      if (place.remainder == row_.divisor()) {
        place = {place.quotient + 1, 0};
        row = data_ + rows_.offsets(place.quotient)[0];
      }
      std::byte* const unit = address(place.remainder++);
      if (aligned_) {
        exchange<kStore>(unit, value.lanes[0]);
      } else {
        exchange_bytes<kStore>(unit, value.lanes[0]);
      }
    }
  }

 private:
  /// Evenly spaced rows, of a size that 32-bit arithmetic can index.
  struct Matrix {
    uint32_t vectors;  // The whole ones; 0 if the sequence is no such matrix.
    SmallDivider row;
    int32_t step;
    int32_t pitch;
    int32_t to_next_row;  // From a row's last unit.
  };

  static Matrix matrix_of(const Loop<1>::Axis& row, const Loop<1>& rows, uint64_t vectors) {
    const auto [count, pitch] = rows.axis(0);
    const int64_t along = (row.size - 1) * row.stride[0];
    // Half of the range leaves room for a step past the last unit.
    const int64_t reach = std::abs(along) + (count - 1) * std::abs(pitch[0]);
    if (rows.rank > 1 || std::max(reach, row.size * count) >= SmallDivider::kLimit / 2) return {};
    return {static_cast<uint32_t>(vectors), SmallDivider(row.size),
            static_cast<int32_t>(row.stride[0]), static_cast<int32_t>(pitch[0]),
            static_cast<int32_t>(pitch[0] - along)};
  }

  template <bool kStore, class Unit>
  TENON_DEVICE void move_in_matrix(uint32_t vector, Vector<Unit>& value) const {
    constexpr uint32_t kLanes = Vector<Unit>::kLanes;
    const auto place = matrix_.row.divide(vector * kLanes);
    int32_t offset = static_cast<int32_t>(place.quotient) * matrix_.pitch +
                     static_cast<int32_t>(place.remainder) * matrix_.step;
    uint32_t left = matrix_.row.divisor() - place.remainder;
    if (left >= kLanes) return move_in_row<kStore>(data_ + offset, matrix_.step, value);
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) {
      exchange<kStore>(data_ + offset, value.lanes[i]);
      offset += left == 1 ? matrix_.to_next_row : matrix_.step;
      left = left == 1 ? matrix_.row.divisor() : left - 1;
    }
  }

  template <bool kStore, class Step, class Unit>
  TENON_DEVICE static void move_in_row(std::byte* start, Step step, Vector<Unit>& value) {
    if (step == sizeof(Unit) && misalignment(start) == 0) return exchange<kStore>(start, value);
    TENON_UNROLL
    for (uint32_t i = 0; i < Vector<Unit>::kLanes; ++i) {
      exchange<kStore>(start + int64_t{i} * step, value.lanes[i]);
    }
  }

  template <class Unit>
  TENON_DEVICE static void rotate(Vector<Unit>& value) {
    constexpr uint32_t kLanes = Vector<Unit>::kLanes;
    const Vector<Unit> old = value;
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) value.lanes[i] = old.lanes[(i + 1) % kLanes];
  }

  std::byte* data_;
  uint64_t units_;
  uint64_t vectors_;  // Kept, or each thread would work it out several times.
  uint64_t flat_vectors_;
  uint32_t unit_;
  bool aligned_;  // Each unit is at a multiple of its size.
  Divider row_;   // Units in the innermost axis.
  int64_t step_;  // Bytes between them.
  Indexer<1> rows_;
  Matrix matrix_;
};

}  // namespace tenon::detail::cuda
