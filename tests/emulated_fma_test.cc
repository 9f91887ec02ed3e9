// The emulated fused multiply-add against the C library's, on the inputs that break shortcuts.
#include <gtest/gtest.h>

#if defined(__x86_64__)

#include <bit>
#include <limits>

#include "math/emulated_fma.h"
#include "support/exact_fma.h"
#include "support/random.h"

namespace tenon::test {
namespace {

/// A number with long runs of equal bits, which make ties, near 2^exponent.
template <class T>
T awkward(Random& random, int64_t exponent) {
  using Limits = std::numeric_limits<T>;
  if (random.one_in(40)) {
    return random.pick<T>({0, -T{0}, Limits::infinity(), Limits::quiet_NaN(), Limits::max(),
                           Limits::denorm_min(), -Limits::min()});
  }
  uint64_t bits = uint64_t{1} << 62;
  for (int64_t changes = random.between(0, 3); changes > 0; --changes) {
    bits ^= random.pick<uint64_t>({1, ~uint64_t{0}, random.bits()}) << 61 >> random.below(62) >> 2;
    bits ^= (uint64_t{1} << random.below(62)) - random.below(2U);
  }
  const T number = std::ldexp(static_cast<T>(bits), static_cast<int>(exponent) - 62);
  return random.one_in(2) ? number : -number;
}

template <class T, class Vector, class Bits>
void compare_with_the_library(Vector (*fma)(const Vector&, const Vector&, const Vector&)) {
  constexpr int kLanes = sizeof(Vector) / sizeof(T);
  constexpr int kRange = std::numeric_limits<T>::max_exponent;
  constexpr int kDigits = std::numeric_limits<T>::digits;
  Random random(1);
  int rounded_twice_is_wrong = 0;
  for (int round = 0; round < 1'000'000; ++round) {
    Vector a = {};
    Vector b = {};
    Vector c = {};
    for (int i = 0; i < kLanes; ++i) {
      const int64_t product = random.pick({0, 0, kRange, -kRange, -kRange - kDigits}) +
                              random.between(-2L * kDigits, 2L * kDigits);
      const auto first =
          random.pick<int64_t>({product / 2, random.between(-kRange - kDigits, kRange)});
      a[i] = awkward<T>(random, first);
      b[i] = awkward<T>(random, product - first);
      c[i] = random.one_in(8)
                 ? -(a[i] * b[i])
                 : awkward<T>(random, product + random.between(-3L * kDigits, 2L * kDigits));
    }
    const Vector result = fma(a, b, c);
    for (int i = 0; i < kLanes; ++i) {
      const T expected = exact_fma(a[i], b[i], c[i]);
      const T got = result[i];
      ASSERT_TRUE(std::isnan(expected) ? std::isnan(got)
                                       : std::bit_cast<Bits>(got) == std::bit_cast<Bits>(expected))
          << std::hexfloat << a[i] << " * " << b[i] << " + " << c[i];
      const auto naive = static_cast<T>(double{a[i]} * b[i] + c[i]);
      if (std::isfinite(expected) && naive != expected) ++rounded_twice_is_wrong;
    }
  }
  EXPECT_GT(rounded_twice_is_wrong, 1000);
}

template <class Vector>
Vector in_vectors(const Vector& a, const Vector& b, const Vector& c) {
  return math::emulated::fma(a, b, c);
}

__m128d in_integers(const __m128d& a, const __m128d& b, const __m128d& c) {
  using math::emulated::integer_fma;
  return __m128d{integer_fma(a[0], b[0], c[0]), integer_fma(a[1], b[1], c[1])};
}

TEST(EmulatedFma, OfFloatsIsExact) {
  compare_with_the_library<float, __m128, uint32_t>(in_vectors);
}
TEST(EmulatedFma, OfDoublesIsExact) {
  compare_with_the_library<double, __m128d, uint64_t>(in_vectors);
}
TEST(EmulatedFma, InIntegersIsExact) {
  compare_with_the_library<double, __m128d, uint64_t>(in_integers);
}

}  // namespace
}  // namespace tenon::test

#else

TEST(EmulatedFma, IsExact) { GTEST_SKIP() << "only x86-64 emulates it"; }

#endif
