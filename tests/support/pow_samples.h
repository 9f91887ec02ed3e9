// Inputs for pow that aim at its hard places, and the measure of its error.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>

#include "support/random.h"
#include "support/reference.h"

namespace tenon::test {

enum class Place {
  kOrdinary,
  kAnyBits,
  kNearOne,
  kTableBoundary,
  kOverflow,
  kUnderflow,
  kSubnormalBase,
  kWholeExponent,
  kShortcut,
  kSpecial,
  kMixed,  ///< One of the others for each element.
};
inline constexpr int kPlaces = static_cast<int>(Place::kMixed) + 1;

inline constexpr std::array kShortcutExponents{0.0, 1.0, 2.0, 3.0, 0.5, -1.0, -2.0, -0.5};

struct PowSamples {
  Bytes bases;
  Bytes exponents;
};

/// Made with integers and correctly rounded operations alone, so every platform gets the same.
/// Integer exponents are never negative.
PowSamples pow_samples(DType dtype, Place place, int64_t count, Random& random);

/// `count` samples from each place in turn.
PowSamples pow_samples_everywhere(DType dtype, int64_t count, Random& random);

/// Zeros, infinities, NaN, the ends of the range, and the numbers whose sign or parity matters.
std::vector<double> special_values(DType dtype);

/// Conversions between double and a float dtype.
Bytes narrow(DType dtype, const std::vector<double>& values);
std::vector<double> widen(DType dtype, const Bytes& bytes);

struct Precision {
  int digits;
  int max_exponent;  ///< 2^max_exponent is the first number to overflow.

  constexpr int min_exponent() const { return 2 - max_exponent; }
  constexpr int least_exponent() const { return min_exponent() + 1 - digits; }
};

constexpr Precision precision_of(DType dtype) {
  if (dtype == DType::kFloat16) return {11, 16};
  if (dtype == DType::kBFloat16) return {8, 128};
  return dtype == DType::kFloat32 ? Precision{24, 128} : Precision{53, 1024};
}

/// For normal results. Unlike ldexp, it is cheap enough for a sweep.
constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// Under 1 only if `result` is one of the two numbers around `exact`, or `exact` itself. The wrong
/// sign, and NaN on one side only, are infinitely wrong.
template <class Wide>
Wide ulp_error(Precision precision, Wide result, Wide exact) {
  constexpr Wide kWrong = std::numeric_limits<Wide>::infinity();
  if (std::isnan(result) || std::isnan(exact)) {
    return std::isnan(result) == std::isnan(exact) ? 0 : kWrong;
  }
  if (std::signbit(result) != std::signbit(exact)) return kWrong;
  if (result == exact) return 0;
  const Wide overflow = 2 * Wide{power_of_two(precision.max_exponent - 1)};
  const Wide a = std::min(std::abs(result), overflow);
  const Wide b = std::min(std::abs(exact), overflow);
  const double smaller =
      std::max(static_cast<double>(std::min(a, b)), power_of_two(precision.min_exponent()));
  const auto octave = std::bit_cast<double>(std::bit_cast<uint64_t>(smaller) >> 52 << 52);
  return std::abs(a - b) / octave * power_of_two(precision.digits - 1);
}

}  // namespace tenon::test
