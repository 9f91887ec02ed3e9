// The element types that C++ lacks. They store values and have no arithmetic.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include "tenon/core/float_format.h"

namespace tenon {

/// Converts explicitly from a number, rounding to nearest even, and exactly to float.
template <class Bits, int kExponentBits, detail::Specials kSpecials = detail::Specials::kIeee,
          int kBias = (1 << kExponentBits) / 2 - 1>
struct SmallFloat {
  static constexpr int kSignBits = kSpecials == detail::Specials::kFnu ? 0 : 1;
  static constexpr detail::FloatFormat kFormat{
      kExponentBits, 8 * sizeof(Bits) - kSignBits - kExponentBits, kSpecials, kBias};

  SmallFloat() = default;

  template <class T, class = decltype(detail::unpack(T()))>
  explicit constexpr SmallFloat(T value)
      : bits(static_cast<Bits>(kFormat.pack(detail::unpack(value)))) {}

  static constexpr SmallFloat from_bits(Bits bits) { return std::bit_cast<SmallFloat>(bits); }

  explicit constexpr operator float() const {
    const uint64_t wide = detail::kFloat32Format.pack(kFormat.unpack(bits));
    return std::bit_cast<float>(static_cast<uint32_t>(wide));
  }

  /// Compares as numbers: the two zeros are equal, and NaN equals nothing.
  constexpr bool operator==(const SmallFloat& other) const {
    const detail::Real a = kFormat.unpack(bits);
    const detail::Real b = kFormat.unpack(other.bits);
    if (a.kind != b.kind || a.kind == detail::Real::kNan) return false;
    return bits == other.bits ||
           (a.kind == detail::Real::kFinite && a.significand == 0 && b.significand == 0);
  }

  Bits bits;
};

using float16 = SmallFloat<uint16_t, 5>;
using bfloat16 = SmallFloat<uint16_t, 8>;
using float8_e3m4 = SmallFloat<uint8_t, 3>;
using float8_e4m3 = SmallFloat<uint8_t, 4>;
using float8_e4m3b11fnuz = SmallFloat<uint8_t, 4, detail::Specials::kFnuz, 11>;
using float8_e4m3fn = SmallFloat<uint8_t, 4, detail::Specials::kFn>;
using float8_e4m3fnuz = SmallFloat<uint8_t, 4, detail::Specials::kFnuz, 8>;
using float8_e5m2 = SmallFloat<uint8_t, 5>;
using float8_e5m2fnuz = SmallFloat<uint8_t, 5, detail::Specials::kFnuz, 16>;
using float8_e8m0fnu = SmallFloat<uint8_t, 8, detail::Specials::kFnu>;

/// A raw integer under its own tag: it has no scale or zero point.
template <std::integral Integer>
struct Quantized {
  Quantized() = default;
  explicit constexpr Quantized(Integer raw) : value(raw) {}
  explicit constexpr operator Integer() const { return value; }
  explicit constexpr operator float() const { return static_cast<float>(value); }
  bool operator==(const Quantized&) const = default;

  Integer value;
};

using qint8 = Quantized<int8_t>;
using quint8 = Quantized<uint8_t>;
using qint32 = Quantized<int32_t>;

}  // namespace tenon
