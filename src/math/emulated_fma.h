// a * b + c with one rounding, for x86-64 processors that lack the instruction. It needs only SSE2,
// round-to-nearest and subnormals. glibc's fma is exact too, but about 50 times slower.
//
// Rounding twice can go wrong only when the first rounding lands on a tie of the second. Rounding
// the first time "to odd", to whichever neighbour has its last bit set, never does (Boldo and
// Melquiond, "Emulation of a FMA and correctly-rounded sums", 2008).
#pragma once

#include <emmintrin.h>

#include <cmath>
#include <cstdint>

#include "math/integer_fma.h"

namespace tenon::math::emulated {

#define TENON_EMULATED inline __attribute__((always_inline))

struct Exact {
  __m128d rounded;
  __m128d error;
};

/// Knuth's two-sum.
TENON_EMULATED Exact exact_sum(__m128d a, __m128d b) {
  const __m128d sum = a + b;
  const __m128d from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Dekker's product, from halves of 26 bits. Nothing may overflow or underflow.
TENON_EMULATED Exact exact_product(__m128d a, __m128d b) {
  const auto upper_half = [](__m128d x) {
    const __m128d scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
  };
  const __m128d a_hi = upper_half(a);
  const __m128d b_hi = upper_half(b);
  const __m128d a_lo = a - a_hi;
  const __m128d b_lo = b - b_hi;
  const __m128d product = a * b;
  return {product, (((a_hi * b_hi - product) + a_hi * b_lo) + a_lo * b_hi) + a_lo * b_lo};
}

TENON_EMULATED __m128d magnitude(__m128d x) { return _mm_andnot_pd(_mm_set1_pd(-0.0), x); }

TENON_EMULATED __m128d sum_rounded_to_odd(__m128d a, __m128d b) {
  const auto [sum, error] = exact_sum(a, b);
  // False for the NaN error of an infinite sum.
  const __m128i inexact =
      _mm_srli_epi64(_mm_castpd_si128(_mm_cmpgt_pd(magnitude(error), _mm_setzero_pd())), 63);
  const __m128i rounded_away = _mm_srli_epi64(_mm_castpd_si128(_mm_xor_pd(sum, error)), 63);
  return _mm_castsi128_pd((_mm_castpd_si128(sum) - (rounded_away & inexact)) | inexact);
}

/// A product of floats is exact in double, so only the sum is rounded twice.
TENON_EMULATED __m128 fma(const __m128& a, const __m128& b, const __m128& c) {
  // Loading each half from memory is cheaper than shuffling it out of a register.
  const auto half = [](const __m128& x, int which) {
    __m128d wide;
    asm("cvtps2pd %1, %0" : "=x"(wide) : "m"(reinterpret_cast<const __m64*>(&x)[which]));
    return wide;
  };
  const __m128d products[] = {half(a, 0) * half(b, 0), half(a, 1) * half(b, 1)};
  const __m128d addends[] = {half(c, 0), half(c, 1)};
  __m128d sums[] = {products[0] + addends[0], products[1] + addends[1]};

  // A tie ends in a one and 28 zeros, unless it is between subnormal floats.
  const __m128 first = _mm_castpd_ps(sums[0]);
  const __m128 second = _mm_castpd_ps(sums[1]);
  const __m128i low = _mm_castps_si128(_mm_shuffle_ps(first, second, 0x88));
  const __m128i high = _mm_castps_si128(_mm_shuffle_ps(first, second, 0xdd));
  const __m128i tie = _mm_cmpeq_epi32(_mm_slli_epi32(low, 3), _mm_set1_epi32(INT32_MIN));
  // Adding INT32_MAX makes zero the largest signed number, and the least magnitudes the least.
  constexpr int32_t kLeastNormalFloat = (1023 - 126) << 21;
  const __m128i subnormal =
      _mm_cmpgt_epi32(_mm_set1_epi32(INT32_MIN + kLeastNormalFloat),
                      _mm_add_epi32(_mm_slli_epi32(high, 1), _mm_set1_epi32(INT32_MAX)));
  if (_mm_movemask_epi8(tie | subnormal) != 0) [[unlikely]] {
    sums[0] = sum_rounded_to_odd(products[0], addends[0]);
    sums[1] = sum_rounded_to_odd(products[1], addends[1]);
  }
  return _mm_movelh_ps(_mm_cvtpd_ps(sums[0]), _mm_cvtpd_ps(sums[1]));
}

TENON_EMULATED __m128d fma(__m128d a, __m128d b, __m128d c) {
  const auto [product, product_error] = exact_product(a, b);
  const auto [sum, sum_error] = exact_sum(product, c);
  const __m128d tail = sum_rounded_to_odd(sum_error, product_error);
  // Written so that a tail of either zero keeps the sign of a zero sum.
  const __m128d result = sum - (0.0 - tail);

  // An overflow at any step leaves a result that is not finite.
  const __m128d zero = _mm_setzero_pd();
  const __m128d no_underflow = _mm_or_pd(_mm_cmpge_pd(magnitude(product), _mm_set1_pd(0x1p-960)),
                                         _mm_or_pd(_mm_cmpeq_pd(a, zero), _mm_cmpeq_pd(b, zero)));
  const __m128d finite = _mm_cmplt_pd(magnitude(result), _mm_set1_pd(HUGE_VAL));
  if (_mm_movemask_pd(_mm_and_pd(no_underflow, finite)) == 3) [[likely]]
    return result;
  return __m128d{integer_fma(a[0], b[0], c[0]), integer_fma(a[1], b[1], c[1])};
}

#undef TENON_EMULATED

}  // namespace tenon::math::emulated
