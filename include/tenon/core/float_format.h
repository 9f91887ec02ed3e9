// Converts numbers between binary formats with integer arithmetic alone, so that the caller's
// rounding mode, flush-to-zero setting and compiler flags cannot change a bit.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

namespace tenon::detail {

/// A number of any real type, unpacked. A finite one is significand * 2^exponent.
struct Real {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };

  uint64_t significand = 0;
  int exponent = 0;
  Kind kind = kFinite;
  bool negative = false;
  bool truncated = false;  // A long double had more set bits below the significand.
};

/// Which patterns are not finite numbers. The suffixes are those of the 8-bit formats' names.
enum class Specials {
  kIeee,
  kFn,    ///< No infinity. Only the patterns whose magnitude is all ones are NaN.
  kFnuz,  ///< No infinity and no negative zero, whose pattern is the one NaN.
  kFnu,   ///< An exponent alone: no sign and no zero. All ones is NaN.
};

struct FloatFormat {
  int exponent_bits;
  int mantissa_bits;
  Specials specials = Specials::kIeee;
  int bias = (1 << exponent_bits) / 2 - 1;

  /// Past the last bit, if there is no sign.
  constexpr uint64_t sign_bit() const { return uint64_t{1} << (exponent_bits + mantissa_bits); }
  constexpr uint64_t implicit_bit() const { return uint64_t{1} << mantissa_bits; }
  constexpr bool has_infinity() const { return specials == Specials::kIeee; }

  /// The power of two that the smallest subnormal is.
  constexpr int least_exponent() const { return 1 - bias - mantissa_bits; }

  /// The pattern after the largest finite one: infinity, or else NaN.
  constexpr uint64_t overflow() const {
    return sign_bit() - (has_infinity() ? implicit_bit() : specials == Specials::kFnuz ? 0 : 1);
  }

  constexpr Real unpack(uint64_t bits) const {
    if (specials == Specials::kFnuz && bits == sign_bit()) return {0, 0, Real::kNan};
    const bool negative = (bits & sign_bit()) != 0;
    const uint64_t magnitude = bits & (sign_bit() - 1);
    if (magnitude >= overflow()) {
      const bool infinite = has_infinity() && magnitude == overflow();
      return {0, 0, infinite ? Real::kInfinite : Real::kNan, negative};
    }
    if (specials == Specials::kFnu) return {1, static_cast<int>(magnitude) - bias};
    const uint64_t octave = magnitude < implicit_bit() ? 0 : (magnitude >> mantissa_bits) - 1;
    return {magnitude - (octave << mantissa_bits), least_exponent() + static_cast<int>(octave),
            Real::kFinite, negative};
  }

  /// Rounds to nearest even. A NaN keeps its sign and becomes quiet. What the format has no
  /// pattern for, such as infinity in some, becomes NaN.
  constexpr uint64_t pack(const Real& number) const {
    if (specials == Specials::kFnu) return pack_exponent(number);
    const uint64_t magnitude = pack_magnitude(number);
    const bool has_sign = specials != Specials::kFnuz || magnitude != 0;
    return magnitude | (number.negative && has_sign ? sign_bit() : 0);
  }

 private:
  constexpr uint64_t pack_magnitude(const Real& number) const {
    if (number.kind == Real::kNan && has_infinity()) return overflow() | implicit_bit() / 2;
    if (number.kind != Real::kFinite) return overflow();
    if (number.significand == 0) return 0;

    const int zeros = std::countl_zero(number.significand);
    const uint64_t significand = number.significand << zeros;
    const int octave = number.exponent - zeros + 63 - mantissa_bits - least_exponent();
    if (octave >= 1 << exponent_bits) return overflow();
    const int dropped_bits = 63 - mantissa_bits - (octave < 0 ? octave : 0);
    if (dropped_bits > 64) return 0;

    const uint64_t kept = significand >> 1 >> (dropped_bits - 1);
    const uint64_t dropped = significand << (64 - dropped_bits) | (number.truncated ? 1 : 0);
    const bool round_up = dropped > (uint64_t{1} << 63) - (kept & 1);
    const uint64_t magnitude =
        (static_cast<uint64_t>(octave < 0 ? 0 : octave) << mantissa_bits) + kept + round_up;
    return magnitude < overflow() ? magnitude : overflow();
  }

  // The one bit of the significand is odd, so a tie rounds up.
  constexpr uint64_t pack_exponent(const Real& number) const {
    if (number.kind != Real::kFinite || number.negative || number.significand == 0) {
      return overflow();
    }
    const int zeros = std::countl_zero(number.significand);
    const auto round_up = static_cast<int>(number.significand << zeros >> 62 & 1);
    const int biased = number.exponent + 63 - zeros + round_up + bias;
    if (biased < 0) return 0;
    return static_cast<uint64_t>(biased) < overflow() ? static_cast<uint64_t>(biased) : overflow();
  }
};

inline constexpr FloatFormat kFloat32Format{8, 23};
inline constexpr FloatFormat kFloat64Format{11, 52};

constexpr Real unpack(float value) { return kFloat32Format.unpack(std::bit_cast<uint32_t>(value)); }
constexpr Real unpack(double value) {
  return kFloat64Format.unpack(std::bit_cast<uint64_t>(value));
}

template <std::integral T>
constexpr Real unpack(T value) {
  const bool negative = +value < 0;
  const auto bits = static_cast<uint64_t>(+value);
  return {negative ? 0 - bits : bits, 0, Real::kFinite, negative};
}

}  // namespace tenon::detail
