// Pow of 16-bit floats. The GPU's rough logarithm and exponential give an interval that holds the
// CPU's float32 result. If both of its ends round alike, which is nearly always, that is the
// answer.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "cuda/kernels/lanes.h"

namespace tenon::detail::cuda {

#if defined(__CUDACC__)

/// PTX promises an error within 2^-22 for x between 0.5 and 2, and 2^-22 of the result elsewhere.
template <bool kMayBeSubnormal>
TENON_DEVICE float rough_log2(float x) {
  float log;
  if constexpr (kMayBeSubnormal) {
    asm("lg2.approx.f32 %0, %1;" : "=f"(log) : "f"(x));
  } else {
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(log) : "f"(x));
  }
  return log;
}

/// PTX promises at most 2 ULP from the correctly rounded result. Below 2^-126 it gives zero.
TENON_DEVICE float rough_exp2(float x) {
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
  return power;
}

#else

// Defined by whatever runs kernel bodies on the CPU, with the largest errors that PTX allows.
float worst_log2(float x);
float rough_exp2(float x);

template <bool kMayBeSubnormal>
float rough_log2(float x) {
  return worst_log2(x);
}

#endif

/// The CPU's |x|^y is between power * (2 - margin) and power * margin, unless they are NaN.
struct RoughPower {
  TENON_DEVICE float high() const { return power * margin; }
  TENON_DEVICE float low() const { return power * (2 - margin); }

  float power;
  float margin;
};

template <class T>
TENON_DEVICE RoughPower rough_power(float x, float y) {
  using namespace math::one_lane;
  constexpr bool kReachesSubnormals = std::is_same_v<T, bfloat16>;
  // Relative errors of the power. The first two are ln 2 times the errors of y log2(x).
  constexpr float kPerExponent = 0x1.7p-23F;  // The logarithm's absolute error.
  constexpr float kPerOctave = 0x1.cp-23F;    // Its relative error, and the product's rounding.
  constexpr float kFixed = 0x1.4p-21F;        // The exponential, the CPU, and three roundings here.

  const float log = y * rough_log2<kReachesSubnormals>(Abs(x));
  // The bound is linear, so it holds only while it is small.
  const float size = Abs(y) < 2048 ? Abs(y) : Format<float>::kInfinity;
  const float margin =
      MulAdd(std::fmin(Abs(log), 256.0F), kPerOctave, MulAdd(size, kPerExponent, 1 + kFixed));
  const bool is_subnormal = kReachesSubnormals && Abs(log + 132) < 7;
  const float power = rough_exp2(log);
  return {is_subnormal ? quiet_nan(Tag<float>()) : power, margin};
}

template <class T>
TENON_DEVICE Vector<uint32_t> raise_narrow(const Values<T>& x, const Values<T>& y) {
  using namespace math::one_lane;
  constexpr uint32_t kLanes = Values<T>::kLanes;
  RoughPower rough[kLanes];
  uint32_t signs = 0;
  TENON_UNROLL
  for (uint32_t i = 0; i < kLanes; ++i) {
    signs |= bits_as<uint32_t>(x.lanes[i]);
    rough[i] = rough_power<T>(x.lanes[i], y.lanes[i]);
  }
  if (signs >> 31 != 0) {
    TENON_UNROLL
    for (uint32_t i = 0; i < kLanes; ++i) {
      rough[i].power = with_sign(Tag<float>(), x.lanes[i], y.lanes[i], rough[i].power);
    }
  }

  Vector<uint32_t> pairs;
  TENON_UNROLL
  for (uint32_t i = 0; i < kLanes; i += 2) {
    const float high[2] = {rough[i].high(), rough[i + 1].high()};
    uint32_t pair = narrow_pair<T>(high[0], high[1]);
    const uint32_t doubt = pair ^ narrow_pair<T>(rough[i].low(), rough[i + 1].low());
    if (any_true(doubt != 0, std::isnan(high[0]), std::isnan(high[1]))) {
      TENON_UNROLL
      for (uint32_t half = 0; half < 2; ++half) {
        const uint32_t mask = 0xffffU << (16 * half);
        if ((doubt & mask) == 0 && !std::isnan(high[half])) continue;
        const uint32_t exact = Lane<T>::narrow(whole_power(x.lanes[i + half], y.lanes[i + half]));
        pair = (pair & ~mask) | exact << (16 * half);
      }
    }
    pairs.lanes[i / 2] = pair;
  }
  return pairs;
}

}  // namespace tenon::detail::cuda
