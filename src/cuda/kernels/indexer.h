// Turns a thread's 64-bit index into a place in a Loop, by multiplying instead of dividing.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "cuda/kernels/device.h"
#include "plan/loop.h"

namespace tenon::detail::cuda {

struct Division {
  uint64_t quotient;
  uint64_t remainder;
};

/// Exact for every dividend and positive divisor below 2^63.
class Divider {
 public:
  Divider() = default;

  explicit Divider(int64_t divisor)
      : divisor_(static_cast<uint64_t>(divisor)),
        shift_(static_cast<uint32_t>(std::bit_width(divisor_ - 1))),
        reciprocal_(static_cast<uint64_t>((__uint128_t{1} << (63 + shift_)) / divisor_) + 1) {}

  constexpr uint64_t divisor() const { return divisor_; }

  TENON_DEVICE Division divide(uint64_t dividend) const {
    const uint64_t quotient = multiply_high(2 * dividend, reciprocal_) >> shift_;
    return {quotient, dividend - quotient * divisor_};
  }

 private:
  uint64_t divisor_;
  uint32_t shift_;
  uint64_t reciprocal_;
};

template <size_t kOperands>
class Indexer {
 public:
  Indexer() = default;

  explicit Indexer(const Loop<kOperands>& loop) : rank_(loop.rank) {
    for (int i = 0; i < rank_; ++i) axes_[i] = {Divider(loop.axes[i].size), loop.axes[i].stride};
  }

  /// Each operand's offset in bytes at the loop's point number `index`.
  TENON_DEVICE PerOperand<kOperands> offsets(uint64_t index) const {
    PerOperand<kOperands> sum = {};
    TENON_NO_UNROLL
    for (int i = 0; i < rank_; ++i) {
      const Division step = i + 1 < rank_ ? axes_[i].size.divide(index) : Division{0, index};
      TENON_UNROLL
      for (size_t k = 0; k < kOperands; ++k) {
        sum[k] += static_cast<int64_t>(step.remainder) * axes_[i].stride[k];
      }
      index = step.quotient;
    }
    return sum;
  }

 private:
  struct Axis {
    Divider size;
    PerOperand<kOperands> stride;
  };

  int rank_;
  PerAxis<Axis> axes_;
};

/// The widest access, up to 16 bytes, that divides all the addresses and sizes that it is shown.
class Alignment {
 public:
  template <class... Part>
  explicit Alignment(const Part&... parts) {
    (add(parts), ...);
  }

  void add(int64_t bytes) { bits_ |= static_cast<uint64_t>(bytes); }
  void add(const std::byte* address) { bits_ |= reinterpret_cast<uintptr_t>(address); }

  template <size_t kOperands>
  void add(const Loop<kOperands>& loop) {
    for (int i = 0; i < loop.rank; ++i) {
      for (const int64_t stride : loop.axes[i].stride) add(stride);
    }
  }

  uint32_t width() const { return uint32_t{1} << std::countr_zero(bits_); }

 private:
  uint64_t bits_ = kVectorBytes;
};

}  // namespace tenon::detail::cuda
