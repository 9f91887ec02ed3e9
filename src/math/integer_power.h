// x^y for one integer, by squaring and multiplying.
#pragma once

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

}  // namespace tenon::math
