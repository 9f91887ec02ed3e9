// Pow whose exponent has another dtype than its base.
#include <cmath>
#include <limits>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

uint64_t bits_at(const Bytes& bytes, DType dtype, size_t i) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[i * size_of(dtype)], size_of(dtype));
  return bits;
}

void append(Bytes& bytes, DType dtype, uint64_t bits) {
  const Bytes all = bytes_of({bits});
  bytes.insert(bytes.end(), all.begin(), all.begin() + static_cast<ptrdiff_t>(size_of(dtype)));
}

/// The same-dtype power in the arithmetic dtype, with the sign that an integer's parity gives.
Bytes expected_of_floats(DType dtype, const Bytes& x, DType exponent_dtype, const Bytes& y) {
  const DType working = dtype == kFloat64 ? kFloat64 : kFloat32;
  std::vector<double> powers =
      widen(working, expected_pow(working, reference::convert(working, dtype, x),
                                  reference::convert(working, exponent_dtype, y)));
  const std::vector<double> bases = widen(dtype, x);
  for (size_t i = 0; !is_float(exponent_dtype) && i < powers.size(); ++i) {
    if (bits_at(y, exponent_dtype, i) % 2 == 1) powers[i] = std::copysign(powers[i], bases[i]);
  }
  return reference::convert(dtype, kFloat64, bytes_of(powers));
}

/// Every power must fit, and float exponents must be below 2^64.
Bytes expected_of_integers(DType dtype, const Bytes& x, DType exponent_dtype, const Bytes& y) {
  const Bytes wide = reference::convert(kFloat64, exponent_dtype, y);
  const Bytes powers = expected_pow(kFloat64, reference::convert(kFloat64, dtype, x), wide);
  Bytes result;
  for (size_t i = 0; i < x.size() / size_of(dtype); ++i) {
    const auto exponent = element<double>(wide, i);
    if (exponent < 0 || exponent != std::trunc(exponent)) {
      append(result, dtype,
             static_cast<uint64_t>(static_cast<int64_t>(element<double>(powers, i))));
      continue;
    }
    const uint64_t times =
        is_float(exponent_dtype) ? static_cast<uint64_t>(exponent) : bits_at(y, exponent_dtype, i);
    const Bytes power =
        reference::integer_pow(kUInt64, bytes_of({bits_at(x, dtype, i)}), bytes_of({times}));
    append(result, dtype, element<uint64_t>(power, 0));
  }
  return result;
}

Bytes some_bases(DType dtype, int64_t count, bool any_sign, Random& random) {
  if (is_float(dtype)) {
    const Place place = random.pick({Place::kOrdinary, Place::kWholeExponent, Place::kMixed});
    return pow_samples(dtype, place, count, random).bases;
  }
  Bytes bytes;
  for (int64_t i = 0; i < count; ++i) {
    append(bytes, dtype, any_sign ? random.bits() : static_cast<uint64_t>(random.between(1, 25)));
  }
  return bytes;
}

/// With an integer base from 1 to 25, the powers of these fit even int8.
Bytes some_exponents(DType dtype, int64_t count, bool for_floats, Random& random) {
  if (is_float(dtype) && for_floats) {
    return pow_samples(dtype, random.pick({Place::kOrdinary, Place::kMixed}), count, random)
        .exponents;
  }
  const bool small = random.one_in(2);
  Bytes bytes;
  std::vector<double> floats(static_cast<size_t>(count));
  for (double& value : floats) {
    value =
        small && random.one_in(2) ? random.uniform(-3, 1.4) : std::floor(random.uniform(0, 300));
    const uint64_t bits = small ? random.bits() % 9 - (for_floats ? 3 : 0) : random.bits();
    append(bytes, dtype, for_floats ? bits : bits & ~(uint64_t{1} << (8 * size_of(dtype) - 1)));
  }
  return is_float(dtype) ? narrow(dtype, floats) : bytes;
}

TEST_P(Pow, MixesEveryPairOfDTypesInAnyLayout) {
  memory().allow_misalignment();
  for (const DType dtype : kPowDTypes) {
    for (const DType exponent_dtype : kPowDTypes) {
      for (int round = 0; round < 2 && exponent_dtype != dtype; ++round) {
        // Dense and longer than a block; then strided, with some axes broadcast.
        const Sizes shape = round == 0 ? Sizes{is_float(dtype) ? 2200 : 300} : random.dims(2, 600);
        const auto input = [&](DType of) {
          Sizes own = shape;
          for (int64_t& size : own) size = round == 1 && random.one_in(4) ? 1 : size;
          return round == 0 ? memory().dense(own, of) : memory().any_output(own, of);
        };
        const MutableView base = input(dtype);
        const MutableView exponent = input(exponent_dtype);
        const Bytes bases =
            some_bases(dtype, base.shape().numel(), !is_float(exponent_dtype), random);
        const Bytes exponents =
            some_exponents(exponent_dtype, exponent.shape().numel(), is_float(dtype), random);
        memory().write(base, bases);
        memory().write(exponent, exponents);
        const Shape common = *broadcast(base.shape(), exponent.shape());
        const Bytes expected = (is_float(dtype) ? expected_of_floats : expected_of_integers)(
            dtype, reference::broadcast(base, common), exponent_dtype,
            reference::broadcast(exponent, common));
        const bool in_place = base.shape() == common && random.one_in(3);
        const MutableView out = in_place     ? base
                                : round == 0 ? memory().dense(common, dtype)
                                             : memory().any_output(common, dtype);
        ASSERT_TRUE(writes(pow_into(out, base, exponent, context), out, expected))
            << dtype << base.shape() << " to " << exponent_dtype << exponent.shape();
        memory().clear();
      }
    }
  }
}

TEST_P(Pow, ConvertsLongRowsOfSmallAndLargeIntegers) {
  for (const DType dtype : kFloatDTypes) {
    std::vector<double> bases(7003);
    std::vector<int64_t> exponents(bases.size());
    for (double& base : bases) base = random.pick({-1.0, random.uniform(-2, 2)});
    for (int64_t& exponent : exponents) exponent = random.between(-9, 9);
    exponents[4000] = (int64_t{1} << 32) + 2;
    exponents.back() = (1 << 24) + 1;
    const Bytes x = narrow(dtype, bases);
    for (const DType exponent_dtype : {kInt64, kUInt64}) {
      const MutableView base = memory().holding(x, dtype, bases.size());
      const View exponent = memory().holding(bytes_of(exponents), exponent_dtype, bases.size());
      EXPECT_TRUE(writes(pow_into(base, base, exponent, context), base,
                         expected_of_floats(dtype, x, exponent_dtype, bytes_of(exponents))));
    }
  }
}

TEST_P(Pow, RoundsAnExponentToTheArithmeticTypeAsForAScalar) {
  const View halves = memory().holding(narrow(kFloat16, {2, 3, 1000}), kFloat16, 3);
  EXPECT_TRUE(gives(pow(*halves.slice(0, 0, 2), memory().scalar(2.0F), context), kFloat16, 2,
                    narrow(kFloat16, {4, 9})));
  const Bytes by_scalar = download(*pow(halves, 1.3, context));
  EXPECT_EQ(widen(kFloat16, by_scalar)[2], 7944);
  EXPECT_TRUE(gives(pow(halves, memory().scalar(1.3), context), kFloat16, 3, by_scalar));
  EXPECT_TRUE(gives(pow(halves, memory().of({1.3F, 1.3F, 1.3F}), context), kFloat16, 3, by_scalar));
  EXPECT_TRUE(
      gives(pow(memory().of({0.5F, -1.0F}), memory().scalar(1e300), context), 2, {0.0F, 1.0F}));
}

TEST_P(Pow, TakesTheSignFromAnIntegersOwnParity) {
  constexpr int64_t kOdd = (int64_t{1} << 53) + 1;
  for (const DType dtype : kFloatDTypes) {
    const View bases = memory().holding(narrow(dtype, {-1, -2, -0.0, 1, -kNan}), dtype, 5);
    const auto powers = [&](const View& exponent, const std::vector<double>& expected) {
      return gives(pow(bases, exponent, context), dtype, 5, narrow(dtype, expected));
    };
    EXPECT_TRUE(powers(memory().scalar(kOdd), {-1, -kInfinity, -0.0, 1, kNan})) << dtype;
    EXPECT_TRUE(powers(memory().scalar(-kOdd), {-1, -0.0, -kInfinity, 1, kNan})) << dtype;
    EXPECT_TRUE(powers(memory().scalar(kOdd + 1), {1, kInfinity, 0, 1, kNan})) << dtype;
    EXPECT_TRUE(powers(memory().of({(1 << 24) + 1, 3, 2, INT32_MAX, 1}), {-1, -8, 0, 1, kNan}));
  }
}

TEST_P(Pow, IsExactForWholeExponentsOfIntegersAndTruncatesTheRest) {
  const auto of_int64 = [&](int64_t base, auto exponent, int64_t expected) {
    return gives(pow(memory().scalar(base), memory().scalar(exponent), context), {}, {expected});
  };
  EXPECT_TRUE(of_int64(3, 39.0F, 4052555153018976267));  // More digits than a float64 has.
  EXPECT_TRUE(of_int64(2, 64.0F, 0));
  EXPECT_TRUE(of_int64(2, 0x1p64, 0));
  EXPECT_TRUE(of_int64(-3, 1e300, 1));
  EXPECT_TRUE(of_int64(
      3, 0x1p64 + 0x1p12,
      element<int64_t>(
          reference::integer_pow(kInt64, bytes_of({int64_t{3}}), bytes_of({int64_t{4096}})), 0)));
  EXPECT_TRUE(of_int64(0, -0.0F, 1));
  EXPECT_TRUE(of_int64(10, 0.5F, 3));
  EXPECT_TRUE(of_int64(16, 1.25F, 32));
  EXPECT_TRUE(of_int64(-2, -1.0F, 0));
  EXPECT_TRUE(of_int64(-1, -3.0F, -1));
  EXPECT_TRUE(of_int64(1, kNan, 1));
  EXPECT_TRUE(of_int64(0, kInfinity, 0));
  EXPECT_TRUE(gives(pow(memory().of<int8_t>({2, 3}), memory().scalar(256), context), 2,
                    {int8_t{0}, int8_t{1}}));
  EXPECT_TRUE(gives(pow(memory().of<uint64_t>({4}), memory().scalar(31.5), context), 1,
                    {uint64_t{1} << 63}));
}

TEST_P(Pow, RefusesAnIntegerPowerThatDoesNotFitBeforeWritingAny) {
  for (const auto& [base, exponent, text] :
       std::initializer_list<std::tuple<int8_t, double, const char*>>{
           {4, 3.5, "4 to the power 3.5"},
           {-4, 0.5, "-4 to the power 0.5"},
           {0, -1, "0 to the power -1"},
           {2, kInfinity, "inf"},
           {2, kNan, "nan"}}) {
    std::vector<int8_t> bases(3000, 4);
    std::vector<double> exponents(3000, 1.5);
    bases[2900] = base;
    exponents[2900] = exponent;
    const MutableView x = memory().holding(bytes_of(bases), kInt8, {100, 30});
    const View y = memory().holding(bytes_of(exponents), kFloat64, {100, 30});
    for (const MutableView& out : {x, memory().transposed({100, 30}, kInt8)}) {
      EXPECT_TRUE(refuses(pow_into(out, x, y, context), {"pow", text, "int8"}));
    }
  }
  EXPECT_TRUE(
      refuses(pow(memory().of<int64_t>({4}), memory().scalar(31.5F), context), {"pow", "int64"}));
  EXPECT_TRUE(refuses(pow(memory().of<uint8_t>({1}), memory().of<int64_t>({2, -3}), context),
                      {"pow", "exponent[1] is -3"}));
  EXPECT_TRUE(succeeds(pow(memory().dense(0, kInt8), memory().scalar(kNan), context)));
}

}  // namespace
}  // namespace tenon::test
