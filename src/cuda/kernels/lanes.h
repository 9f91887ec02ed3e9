// The lanes of a vector as pow computes with them, and its ways of reading and rounding them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cuda/kernels/device.h"
#include "math/one_lane.h"
#include "tenon/core/elements.h"

#if defined(__CUDACC__)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace tenon::detail::cuda {

/// How a dtype is stored, and the type that its arithmetic runs in.
template <class T>
struct Lane {
  using Stored = T;
  using Value = T;
  TENON_DEVICE static Value widen(Stored stored) { return stored; }
  TENON_DEVICE static Stored narrow(Value value) { return value; }
};

template <>
struct Lane<bfloat16> {
  using Stored = uint16_t;
  using Value = float;
  TENON_DEVICE static Value widen(Stored stored) { return bits_as<float>(uint32_t{stored} << 16); }

  /// Rounds to nearest even. The one NaN that pow gives has no low bits to carry.
  TENON_DEVICE static Stored narrow(Value value) {
    const auto bits = bits_as<uint32_t>(value);
    return static_cast<Stored>((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

template <>
struct Lane<float16> {
  using Stored = uint16_t;
  using Value = float;
#if defined(__CUDACC__)
  TENON_DEVICE static Value widen(Stored stored) { return __half2float(__ushort_as_half(stored)); }

  /// The instruction's own NaN is 0x7fff.
  TENON_DEVICE static Stored narrow(Value value) {
    return isnan(value) ? Stored{0x7e00} : __half_as_ushort(__float2half_rn(value));
  }
#else
  static Value widen(Stored stored) {
    return bits_as<float>(kFloat32Format.pack(float16::kFormat.unpack(stored)));
  }
  static Stored narrow(Value value) {
    return static_cast<Stored>(float16::kFormat.pack(unpack(value)));
  }
#endif
};

/// One vector's worth of an operand. In memory and in flight it is words, which take four
/// registers.
template <class T>
struct Values {
  using Stored = typename Lane<T>::Stored;
  using Value = typename Lane<T>::Value;
  static constexpr uint32_t kLanes = Vector<Stored>::kLanes;

  TENON_DEVICE static Values of(const Vector<uint32_t>& words) {
    const auto stored = bits_as<Vector<Stored>>(words);
    Values values;
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) values.lanes[i] = Lane<T>::widen(stored.lanes[i]);
    return values;
  }

  TENON_DEVICE static Values repeating(Value value) {
    Values values;
    TENON_UNROLL
    for (Value& lane : values.lanes) lane = value;
    return values;
  }

  /// The vector whose lanes are result(0), result(1) and so on, rounded to the dtype.
  template <class Result>
  TENON_DEVICE static Vector<uint32_t> gather(Result result) {
    Vector<Stored> stored;
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) stored.lanes[i] = Lane<T>::narrow(result(i));
    return bits_as<Vector<uint32_t>>(stored);
  }

  Value lanes[kLanes];
};

/// Rounds two floats to 16 bits each, in one instruction where there is one. A NaN gets any bits.
template <class T>
TENON_DEVICE uint32_t narrow_pair(float low, float high) {
#if defined(__CUDACC__)
  if constexpr (std::is_same_v<T, float16>) {
    return bits_as<uint32_t>(__floats2half2_rn(low, high));
  } else {
    return bits_as<uint32_t>(__floats2bfloat162_rn(low, high));
  }
#else
  return Lane<T>::narrow(low) | uint32_t{Lane<T>::narrow(high)} << 16;
#endif
}

/// Pow of any one pair. It is called, not inlined, so that rare lanes take no room in a kernel.
template <class Value>
TENON_DEVICE_CALL Value whole_power(Value x, Value y) {
  return math::one_lane::power(math::one_lane::Tag<Value>(), x, y);
}

}  // namespace tenon::detail::cuda
