// Sequence: strided memory, read and written as if it were a dense array of 16-byte vectors.
#pragma once

#include <cstddef>
#include <cstdint>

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
    const bool flat = loop.rank == 0 && step_ == unit && Alignment(first).width() == kVectorBytes;
    flat_vectors_ = flat ? bytes() / kVectorBytes : 0;
  }

  constexpr uint32_t unit() const { return unit_; }
  constexpr uint64_t bytes() const { return units_ * unit_; }
  constexpr uint64_t vectors() const { return divide_up(bytes(), kVectorBytes); }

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

    constexpr uint32_t kLanes = Vector<Unit>::kLanes;
    const uint64_t first = vector * kLanes;
    if (first >= units_) return;
    Division place = row_.divide(first);
    std::byte* row = data_ + rows_.offsets(place.quotient)[0];
    const auto address = [&](uint64_t column) {
      return row + static_cast<int64_t>(column) * step_;
    };

    if (aligned_ && place.remainder + kLanes <= row_.divisor()) {
      std::byte* const start = address(place.remainder);
      if (step_ == sizeof(Unit) && misalignment(start) == 0) return exchange<kStore>(start, value);
      TENON_UNROLL
      for (uint32_t i = 0; i < kLanes; ++i) exchange<kStore>(start + i * step_, value.lanes[i]);
      return;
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
  template <class Unit>
  TENON_DEVICE static void rotate(Vector<Unit>& value) {
    constexpr uint32_t kLanes = Vector<Unit>::kLanes;
    const Vector<Unit> old = value;
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) value.lanes[i] = old.lanes[(i + 1) % kLanes];
  }

  std::byte* data_;
  uint64_t units_;
  uint64_t flat_vectors_;
  uint32_t unit_;
  bool aligned_;  // Each unit is at a multiple of its size.
  Divider row_;   // Units in the innermost axis.
  int64_t step_;  // Bytes between them.
  Indexer<1> rows_;
};

}  // namespace tenon::detail::cuda
