// Pow against MPFR. The digests and the layout tests carry the result to every other path.
#include "support/suite.h"

#if defined(TENON_HAVE_MPFR)
#include <mpfr.h>
#endif

namespace tenon::test {
namespace {

#if defined(TENON_HAVE_MPFR)

/// To 64 bits, which is eleven more than a double has.
long double exact_pow(double base, double exponent) {
  mpfr_t x;
  mpfr_t y;
  mpfr_init2(x, 64);
  mpfr_init2(y, 64);
  mpfr_set_d(x, base, MPFR_RNDN);
  mpfr_set_d(y, exponent, MPFR_RNDN);
  mpfr_pow(x, x, y, MPFR_RNDN);
  const long double power = mpfr_get_ld(x, MPFR_RNDN);
  mpfr_clear(x);
  mpfr_clear(y);
  return power;
}

TEST(PowAccuracy, IsUnderOneUlpAtTheHardPlaces) {
  Random random(seed());
  for (const DType dtype : kFloatDTypes) {
    const int64_t count = size_of(dtype) == 2 ? 500 : 8000;
    const PowSamples samples = pow_samples_everywhere(dtype, count, random);
    const std::vector<double> x = widen(dtype, samples.bases);
    const std::vector<double> y = widen(dtype, samples.exponents);
    const std::vector<double> powers =
        widen(dtype, expected_pow(dtype, samples.bases, samples.exponents));
    long double worst = 0;
    for (size_t i = 0; i < powers.size(); ++i) {
      worst = std::max(
          worst, ulp_error<long double>(precision_of(dtype), powers[i], exact_pow(x[i], y[i])));
      ASSERT_LT(worst, 1) << dtype << ": " << x[i] << " ^ " << y[i] << " gave " << powers[i];
    }
    std::cout << dtype << ": at worst " << worst << " ULP in " << powers.size() << " samples\n";
  }
  mpfr_free_cache();
}

#else

TEST(PowAccuracy, IsUnderOneUlpAtTheHardPlaces) { GTEST_SKIP() << "MPFR was not found"; }

#endif

TEST(UlpError, RejectsAllButTheTwoNeighbours) {
  const auto error = [](double result, double exact) {
    return ulp_error(precision_of(DType::kFloat32), result, exact);
  };
  EXPECT_EQ(error(1, 1 + 0x1p-25), 0.25);
  EXPECT_EQ(error(1 - 0x1p-24, 1), 1);
  EXPECT_EQ(error(0x1p-149, 0), 1);
  EXPECT_EQ(error(INFINITY, 0x1.fffffep127), 1);
  EXPECT_EQ(error(INFINITY, 1e300), 0);
  EXPECT_GT(error(-0.0, 0), 1);
  EXPECT_GT(error(NAN, 1), 1);
}

}  // namespace
}  // namespace tenon::test
