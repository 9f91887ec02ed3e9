// Pow of float32 and float64, with the CPU's arithmetic. A vector's lanes go the common way
// together and are tested once at the end. Zeros and signs then cost a little more, and the rest a
// call each.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "cuda/kernels/lanes.h"

namespace tenon::detail::cuda {

/// How a number is inverted. kQuick is nvcc's own sequence without its branch for extreme numbers,
/// which keeps lanes from overlapping. PTX does not promise that it rounds correctly, so it is only
/// for the GPUs for which nvcc is known to emit it.
enum class Reciprocal { kPortable, kQuick };

/// Makes pow's arithmetic read its tables from shared memory, which takes fewer instructions.
template <class T, Reciprocal kReciprocal>
struct SharedTag : math::one_lane::Tag<T> {
  struct Tables {
    static constexpr uint32_t kSize = math::one_lane::Tables<T>::kSize;
    alignas(kVectorBytes) math::Split<T> log2[kSize];
    alignas(kVectorBytes) math::Split<T> exp2[kSize];
  };

  const Tables* tables;
};

template <math::PowTable kTable, class T, Reciprocal kReciprocal, class Index>
TENON_DEVICE math::Split<T> lookup(SharedTag<T, kReciprocal> d, Index index) {
  const uint32_t entry = static_cast<uint32_t>(index) % math::one_lane::Tables<T>::kSize;
  return kTable == math::PowTable::kLog2 ? d.tables->log2[entry] : d.tables->exp2[entry];
}

#if defined(__CUDACC__)
TENON_DEVICE float moderate_reciprocal(SharedTag<float, Reciprocal::kQuick> /*d*/, float v) {
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(v));
  return fmaf(guess, fmaf(-v, guess, 1), guess);
}

TENON_DEVICE double moderate_reciprocal(SharedTag<double, Reciprocal::kQuick> /*d*/, double v) {
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(v));
  // The low word is nvcc's too, so that every step is the same as in its division.
  guess = __hiloint2double(__double2hiint(guess),
                           static_cast<int>(static_cast<uint32_t>(__double2hiint(v)) + 0x300402));
  const double error = fma(-v, guess, 1.0);
  const double better = fma(guess, fma(error, error, error), guess);
  return fma(better, fma(-v, better, 1.0), better);
}
#endif

/// |x|^y, if that is a normal number and |x| is moderate.
template <class D, class T>
TENON_DEVICE auto common_power(D d, T x, T y) {
  using namespace math::one_lane;
  const T centre = centre_of(d, Abs(x));
  return exp2_of_product(d, y, log2_near_centre(d, Abs(x), centre, octave_of(d, centre)),
                         typename Format<T>::Bits{0});
}

/// The result of y's own formula, if it has one, and otherwise `result`.
template <class T>
TENON_DEVICE_CALL T shortcut_or(T x, T y, T result) {
  return math::one_lane::with_shortcuts(math::one_lane::Tag<T>(), x, y, result);
}

template <class T, class D>
TENON_DEVICE Vector<uint32_t> raise_wide(D d, const Values<T>& x, const Values<T>& y) {
  using namespace math::one_lane;
  using F = Format<T>;
  // An exponent with its own formula has at most one bit of mantissa.
  const auto may_be_shortcut = [&](uint32_t i) {
    return (bits_as<typename F::Bits>(y.lanes[i]) & (F::kOctave / 2 - 1)) == 0;
  };
  Exp2<T> guesses[Values<T>::kLanes];
  const auto is_common = [](T base, const Exp2<T>& guess) {
    return all_true(base >= 1 / F::kModerate, base <= F::kModerate,
                    Abs(guess.minus_log2) < F::kSafeRange);
  };
  bool plain = true;
  TENON_UNROLL
  for (uint32_t i = 0; i < Values<T>::kLanes; ++i) {
    guesses[i] = common_power(d, x.lanes[i], y.lanes[i]);
    plain = all_true(plain, is_common(x.lanes[i], guesses[i]), !may_be_shortcut(i));
  }
  if (plain) return Values<T>::gather([&](uint32_t i) { return guesses[i].value; });

  bool ordinary = true;
  TENON_UNROLL
  for (uint32_t i = 0; i < Values<T>::kLanes; ++i) {
    const T size = Abs(x.lanes[i]);
    ordinary = all_true(ordinary, any_true(is_common(size, guesses[i]),
                                           all_true(size == 0, Abs(y.lanes[i]) <= F::kLargest)));
  }
  if (!ordinary)
    return Values<T>::gather([&](uint32_t i) { return whole_power(x.lanes[i], y.lanes[i]); });
  return Values<T>::gather([&](uint32_t i) {
    const T base = x.lanes[i];
    const T exponent = y.lanes[i];
    const T result = with_sign(d, base, exponent, with_zero(d, base, exponent, guesses[i].value));
    return may_be_shortcut(i) ? shortcut_or(base, exponent, result) : result;
  });
}

/// One exponent for all bases, and what the host can work out from it. It has no formula of its
/// own.
template <class T>
struct ScalarExponent {
  using F = math::one_lane::Format<T>;
  using Bits = typename F::Bits;

  ScalarExponent() = default;

  explicit ScalarExponent(T y)
      : value(y),
        of_zero(y < 0 ? F::kInfinity : T(y == 0 ? 1 : 0)),
        least_real(std::trunc(y) == y ? -F::kInfinity : 0),
        kept_sign(std::trunc(y) == y && std::trunc(y / 2) != y / 2 ? ~(~Bits{0} >> 1) : 0) {
    // An octave and a last bit to spare cover the errors of this and of the kernel's logarithm.
    const T octaves = (F::kSafeRange - 1) / std::fabs(y);
    least = std::max(std::nextafter(std::exp2(-octaves), T{1}), 1 / F::kModerate);
    most =
        std::isfinite(y) ? std::min(std::nextafter(std::exp2(octaves), T{1}), T{F::kModerate}) : -1;
  }

  T value;
  T of_zero;
  T least_real;    // A lower base gives NaN.
  Bits kept_sign;  // The sign bit, if the exponent is odd.
  T least;         // Between these, a base is moderate and its power is a normal number.
  T most;
};

template <class T, class D>
TENON_DEVICE Vector<uint32_t> raise_wide(D d, const Values<T>& x, const ScalarExponent<T>& y) {
  using namespace math::one_lane;
  using Bits = typename Format<T>::Bits;
  T results[Values<T>::kLanes];
  // As bits, so that a NaN is the largest, and less one, so that zero is no candidate for least.
  Bits least = ~Bits{0};
  Bits most = 0;
  bool positive = true;
  TENON_UNROLL
  for (uint32_t i = 0; i < Values<T>::kLanes; ++i) {
    results[i] = common_power(d, x.lanes[i], y.value).value;
    least = std::min(least, bits_as<Bits>(Abs(x.lanes[i])) - 1);
    most = std::max(most, bits_as<Bits>(Abs(x.lanes[i])));
    positive = all_true(positive, x.lanes[i] > 0);
  }
  if (!all_true(least >= bits_as<Bits>(y.least) - 1, bits_as<T>(most) <= y.most)) {
    TENON_UNROLL
    for (uint32_t i = 0; i < Values<T>::kLanes; ++i) results[i] = whole_power(x.lanes[i], y.value);
  } else if (!positive) {
    TENON_UNROLL
    for (uint32_t i = 0; i < Values<T>::kLanes; ++i) {
      const T base = x.lanes[i];
      const T magnitude = base == 0 ? y.of_zero : results[i];
      const T real = bits_as<T>(bits_as<Bits>(magnitude) | (bits_as<Bits>(base) & y.kept_sign));
      results[i] = base < y.least_real ? quiet_nan(d) : real;
    }
  }
  return Values<T>::gather([&](uint32_t i) { return results[i]; });
}

}  // namespace tenon::detail::cuda
