// Turns a thread's 64-bit index into a place in a Loop, by multiplying instead of dividing.
#pragma once

#include <algorithm>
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

/// The same in fewer instructions, for numbers below 2^31.
class SmallDivider {
 public:
  static constexpr int64_t kLimit = int64_t{1} << 31;

  struct Division {
    uint32_t quotient;
    uint32_t remainder;
  };

  SmallDivider() = default;

  explicit SmallDivider(int64_t divisor)
      : divisor_(static_cast<uint32_t>(divisor)),
        shift_(static_cast<uint32_t>(std::bit_width(divisor_ - 1))),
        reciprocal_(static_cast<uint32_t>((uint64_t{1} << (31 + shift_)) / divisor_) + 1) {}

  constexpr uint32_t divisor() const { return divisor_; }

  TENON_DEVICE Division divide(uint32_t dividend) const {
    const uint32_t twice = 2 * dividend;
    const uint32_t quotient = static_cast<uint32_t>(uint64_t{twice} * reciprocal_ >> 32) >> shift_;
    return {quotient, dividend - quotient * divisor_};
  }

 private:
  uint32_t divisor_;
  uint32_t shift_;
  uint32_t reciprocal_;
};

/// With a SmallDivider, the loop has fewer than 2^31 points.
template <size_t kOperands, class AnyDivider = Divider>
class Indexer {
 public:
  using Index = decltype(AnyDivider().divisor());

  Indexer() = default;

  explicit Indexer(const Loop<kOperands>& loop)
      : inner_rank_(std::max(loop.rank - 1, 0)), outer_stride_(loop.axis(inner_rank_).stride) {
    for (int i = 0; i < inner_rank_; ++i) {
      inner_[i] = {AnyDivider(loop.axes[i].size), loop.axes[i].stride};
    }
  }

  /// Each operand's offset in bytes at the loop's point number `index`.
  TENON_DEVICE PerOperand<kOperands> offsets(Index index) const {
    PerOperand<kOperands> sum = {};
    const auto add = [&](Index steps, const PerOperand<kOperands>& stride) {
      TENON_UNROLL
      for (size_t k = 0; k < kOperands; ++k) sum[k] += static_cast<int64_t>(steps) * stride[k];
    };
    TENON_NO_UNROLL
    for (int i = 0; i < inner_rank_; ++i) {
      const auto place = inner_[i].size.divide(index);
      add(place.remainder, inner_[i].stride);
      index = place.quotient;
    }
    add(index, outer_stride_);
    return sum;
  }

 private:
  struct Axis {
    AnyDivider size;
    PerOperand<kOperands> stride;
  };

  int inner_rank_;  // The outermost axis needs no division.
  PerOperand<kOperands> outer_stride_;
  Axis inner_[kMaxRank - 1];
};

/// The last of some items whose `start` is at most `position`. Starts ascend from 0.
template <class Item, class Start>
TENON_DEVICE const Item& item_at(const Item* items, uint32_t count, uint32_t position,
                                 Start start) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = (low + high) / 2;
    if (start(items[middle]) <= position) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return items[low];
}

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
