// x^y for one integer, by squaring and multiplying.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "math/one_lane.h"

namespace tenon::math {

/// Wraps on overflow. Signed integers get the same bits, so they use this too.
template <class T>
TENON_LANES T integer_power(T x, T y) {
  static_assert(std::is_unsigned_v<T>);
  using Wide = std::common_type_t<T, uint32_t>;  // Narrower types would be promoted to int.
  Wide result = 1;
  for (Wide square = x, bits = y; bits != 0; bits >>= 1, square *= square) {
    if ((bits & 1) != 0) result *= square;
  }
  return static_cast<T>(result);
}

// ---- An integer base with a float exponent ----

/// Whether the exponent is whole and not negative, so that integer_power serves it.
TENON_LANES bool is_natural(double y) {
  if (y < 0x1p52) return y >= 0 && static_cast<double>(static_cast<int64_t>(y)) == y;
  return y <= one_lane::Format<double>::kLargest;
}

/// A natural exponent in 64 bits. A larger one is replaced by one with the same wrapped powers: an
/// odd base's repeat every 2^62, and an even base's are all 0.
TENON_LANES uint64_t as_integer_exponent(double y) {
  if (y < 0x1p64) return static_cast<uint64_t>(y);
  return static_cast<uint64_t>(y - std::trunc(y * 0x1p-63) * 0x1p63) | uint64_t{1} << 63;
}

/// The least power that an integer of this size cannot hold. No check is needed below, since the
/// powers that are not natural are never less than -1, and negative only if the base is.
constexpr double least_misfit(size_t size, bool is_signed) {
  return static_cast<double>(uint64_t{1} << (8 * size - 1)) * (is_signed ? 1 : 2);
}

/// The bits of a power that fits, rounded towards zero.
TENON_LANES uint64_t truncated(double power) {
  return power < 0 ? static_cast<uint64_t>(static_cast<int64_t>(power))
                   : static_cast<uint64_t>(power);
}

}  // namespace tenon::math
