// a * b + c with one rounding, in integers. It is slow, but takes any doubles. The C library's fma
// will not do: MinGW's rounds twice.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace tenon::math::emulated {

__extension__ using Int128 = __int128;

/// Stands for digits * 2^exponent.
struct Scaled {
  Int128 digits;
  int exponent;
};

/// With 53 digits, even for a subnormal number.
inline Scaled scaled(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  return {static_cast<int64_t>(fraction * 0x1p53), exponent - 53};
}

/// Drops low bits, and sets the last one that stays if any of them was set.
inline Int128 shifted_to_odd(Int128 digits, int bits) {
  bits = std::min(bits, 126);
  return digits >> bits | Int128{(digits & ((Int128{1} << bits) - 1)) != 0};
}

inline double nearest_double(Scaled x) {
  const Int128 magnitude = x.digits < 0 ? -x.digits : x.digits;
  const auto upper = static_cast<uint64_t>(magnitude >> 64);
  const int width = upper != 0 ? 128 - std::countl_zero(upper)
                               : 64 - std::countl_zero(static_cast<uint64_t>(magnitude));
  // The exponent of the result's last bit. Two more bits decide how it rounds.
  const int last = std::max(x.exponent + width - 53, -1074);
  const int excess = last - 2 - x.exponent;
  const auto quarters =
      static_cast<uint64_t>(excess < 0 ? magnitude << -excess : shifted_to_odd(magnitude, excess));
  const uint64_t digits = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  // The leading digit, or a carry out of it, adds to the exponent's field.
  const double rounded =
      last > 971 ? HUGE_VAL
                 : std::bit_cast<double>((static_cast<uint64_t>(last + 1074) << 52) + digits);
  return x.digits < 0 ? -rounded : rounded;
}

[[gnu::cold, gnu::noinline]] inline double integer_fma(double a, double b, double c) {
  if (!std::isfinite(a) || !std::isfinite(b) || a == 0 || b == 0) return a * b + c;
  if (!std::isfinite(c)) return c;
  if (c == 0) return a * b;
  // Both get about 124 digits. Aligning them then loses bits only if they are too far apart to
  // cancel.
  const Scaled first = scaled(a);
  const Scaled second = scaled(b);
  const Scaled addend = scaled(c);
  Scaled large = {first.digits * second.digits << 18, first.exponent + second.exponent - 18};
  Scaled small = {addend.digits << 71, addend.exponent - 71};
  if (large.exponent < small.exponent) std::swap(large, small);
  large.digits += shifted_to_odd(small.digits, large.exponent - small.exponent);
  return large.digits == 0 ? 0 : nearest_double(large);
}

}  // namespace tenon::math::emulated
