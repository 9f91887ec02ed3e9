#include <cmath>
#include <complex>
#include <map>

#include "support/float_modes.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

constexpr float kInf = INFINITY;
constexpr float kNan = NAN;

constexpr float from_bits(uint32_t bits) { return std::bit_cast<float>(bits); }

/// The CRC32C of the results for digest_samples. A change here is a change to what users get.
const std::map<DType, uint32_t> kDigests{
    {kFloat16, 0x44da152e}, {kBFloat16, 0x0fbf40cc}, {kFloat32, 0x5ab3c485}, {kFloat64, 0x9e61d06e},
    {kInt8, 0x32a89a95},    {kUInt8, 0x4d5f9d19},    {kInt16, 0xfb1fa5c9},   {kUInt16, 0x6cf4b861},
    {kInt32, 0xfc7db4a1},   {kUInt32, 0xde79f2dd},   {kInt64, 0xd52c6b8b},   {kUInt64, 0x2a8c4433},
};

constexpr int64_t kDigestSamplesPerPlace = 1001;

PowSamples digest_samples(DType dtype) {
  Random fixed(1);
  return pow_samples_everywhere(dtype, kDigestSamplesPerPlace, fixed);
}

TEST_P(Pow, MatchesTheRecordedDigests) {
  const Shape shape(kPlaces * kDigestSamplesPerPlace);
  for (const auto& [dtype, digest] : kDigests) {
    const auto [bases, exponents] = digest_samples(dtype);
    const Bytes powers = download(*pow(memory().holding(bases, dtype, shape),
                                       memory().holding(exponents, dtype, shape), context));
    const uint32_t crc = reference::crc32c(powers);
    EXPECT_EQ(crc, digest) << dtype << " gives 0x" << std::hex << crc;
    EXPECT_TRUE(is_float(dtype) || powers == reference::integer_pow(dtype, bases, exponents));
  }
}

TEST_P(Pow, ShortcutsKeepSpecialValues) {
  const auto expect = [&](const View& base, float exponent, std::initializer_list<float> powers) {
    const Shape& shape = base.shape();
    const View tensor =
        memory().holding(reference::repeat(bytes_of({exponent}), shape.numel()), kFloat32, shape);
    EXPECT_TRUE(gives(pow(base, exponent, context), shape, powers)) << exponent;
    EXPECT_TRUE(gives(pow(base, tensor, context), shape, powers)) << exponent;
  };
  expect(memory().of({-0.0F, -kInf, 4.0F}), 0.5F, {0.0F, kInf, 2.0F});
  expect(memory().of({-0.0F, -kInf, 4.0F}), -0.5F, {kInf, 0.0F, 0.5F});
  expect(memory().of({1.7F}), 3, {from_bits(0x409d374d)});
  expect(memory().of({1e17F, 2e19F, kInf, -0.0F}), 3, {kInf, kInf, kInf, -0.0F});
  expect(memory().of({from_bits(0xff800123), from_bits(0x7fc00001)}), 1, {kNan, kNan});
}

// Long runs of squares, cubes and inverse squares share one guard among many lanes.
TEST_P(Pow, OneSpecialValueInALongRunIsNoticed) {
  constexpr size_t kCount = 300;
  for (const auto& [special, exponent, power] :
       {std::tuple(2e19F, 3, kInf), std::tuple(-kInf, 3, -kInf),
        std::tuple(from_bits(0xffc00123), 2, kNan), std::tuple(0.0F, -2, kInf),
        std::tuple(-kInf, -2, 0.0F), std::tuple(0x3p-100F, -2, kInf),
        std::tuple(0x7p-100F, -2, kInf), std::tuple(0x19p-100F, -2, kInf)}) {
    for (size_t place = 0; place < kCount; place += 7) {
      std::vector<float> bases(kCount, 2);
      std::vector<float> powers(kCount, std::ldexp(1.0F, exponent));
      bases[place] = special;
      powers[place] = power;
      const View base = memory().holding(bytes_of(bases), kFloat32, kCount);
      ASSERT_EQ(download(*pow(base, exponent, context)), bytes_of(powers))
          << special << " at " << place;
    }
  }
}

TEST_P(Pow, TheBodyAndTheTailAgree) {
  for (int64_t count = 1; count <= 67; ++count) {
    const Tensor base = *full(count, 1.7, kFloat32, context);
    const Tensor exponent = *full(count, 2.3, kFloat32, context);
    const Bytes expected = reference::repeat(bytes_of({0x4058e063U}), count);
    ASSERT_TRUE(gives(pow(base, exponent, context), kFloat32, count, expected));
    ASSERT_TRUE(gives(pow(base, 2.3, context), kFloat32, count, expected));
    ASSERT_TRUE(gives(pow(1.7, exponent, context), kFloat32, count, expected));
  }
}

TEST_P(Pow, GetsKnownFloatTrapsRight) {
  const auto power = [&](std::initializer_list<float> x, std::initializer_list<float> y) {
    return pow(memory().of(x), memory().of(y), context);
  };
  EXPECT_TRUE(gives<float>(power({-2, -2, -1, -1, -4}, {2, 3, 16777215, 0x1p32, 1.5}), 5,
                           {4, -8, -1, 1, kNan}));
  EXPECT_TRUE(gives<float>(power({0, kNan, 1, -1}, {0, 0, kNan, kInf}), 4, {1, 1, 1, 1}));
  EXPECT_TRUE(gives<float>(power({2, 0x1p-148, 0}, {-133, 0.5, 0.01F}), 3,
                           {from_bits(0x00010000), 0x1p-74, 0}));
}

TEST_P(Pow, IntegersAreExactAndWrap) {
  EXPECT_TRUE(gives(pow(memory().of({3, 5, 7, 0}), memory().of({1, 3, 11, 0}), context), 4,
                    {3, 125, 1977326743, 1}));
  EXPECT_TRUE(gives<int16_t>(
      pow(memory().of<int16_t>({200, -200, 3}), memory().of<int16_t>({2, 3, 11}), context), 3,
      {-25536, -4608, -19461}));
  EXPECT_TRUE(gives<uint64_t>(pow(memory().of<uint64_t>({UINT64_MAX, 2}), UINT64_MAX, context), 2,
                              {UINT64_MAX, 0}));
}

TEST_P(Pow, EveryPairOfBytes) {
  std::vector<uint8_t> all(256);
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<uint8_t>(i);
  for (const auto& [dtype, exponents] : {std::pair(kUInt8, 256), std::pair(kInt8, 128)}) {
    const View values = memory().holding(bytes_of(all), dtype, 256);
    EXPECT_TRUE(raises(memory().dense({256, exponents}, dtype), *values.unsqueeze(1),
                       *values.slice(0, 0, exponents)));
  }
}

/// In ULP, from the C library's result.
long double error_of(DType dtype, double power, long double x, long double y) {
#if defined(__linux__) && !defined(__GLIBC__)
  // musl's long double pow can overflow with the wrong sign, or be no better than a double. So
  // exactly 1 ULP counts as less.
  const long double expected =
      std::copysign(std::pow(x, y), std::pow(static_cast<double>(x), static_cast<double>(y)));
  return std::nextafter(ulp_error<long double>(precision_of(dtype), power, expected), 0.0L);
#else
  return ulp_error<long double>(precision_of(dtype), power, std::pow(x, y));
#endif
}

TEST_P(Pow, FollowsTheSpecialCasesOfC) {
  for (const DType dtype : kFloatDTypes) {
    const std::vector<double> values = special_values(dtype);
    const View each = memory().holding(narrow(dtype, values), dtype, values.size());
    const Bytes bits = download(*pow(*each.unsqueeze(1), each, context));
    const std::vector<double> powers = widen(dtype, bits);
    const Bytes plain_nan = narrow(dtype, {kNan});
    for (size_t i = 0; i < powers.size(); ++i) {
      const long double x = values[i / values.size()];
      const long double y = values[i % values.size()];
      ASSERT_LT(error_of(dtype, powers[i], x, y), 1)
          << dtype << ": " << x << " ^ " << y << " gave " << powers[i];
      ASSERT_TRUE(!std::isnan(powers[i]) ||
                  std::memcmp(&bits[i * plain_nan.size()], plain_nan.data(), plain_nan.size()) == 0)
          << dtype << ": " << x << " ^ " << y;
    }
  }
}

TEST_P(Pow, ScalarsGiveTheBitsOfTensors) {
  for (const DType dtype : kPowDTypes) {
    const auto [bases, exponents] = pow_samples_everywhere(dtype, 13, random);
    const int64_t count = int64_t{13} * kPlaces;
    const View base = memory().holding(bases, dtype, count);
    const View exponent = memory().holding(exponents, dtype, count);

    std::vector<double> numbers{0, 1, 2, 3, 4, 5, 7, 8, 31, 64, 127};
    if (is_float(dtype)) {
      numbers = special_values(dtype);
      numbers.insert(numbers.end(), {2.2, 1 / 2.4, 7, 10, -6, 100});
    }
    for (const double number : numbers) {
      Bytes value =
          is_float(dtype) ? narrow(dtype, {number}) : bytes_of({static_cast<uint64_t>(number)});
      value.resize(size_of(dtype));
      const Scalar scalar = Scalar::load(dtype, value.data());
      const Bytes repeated = reference::repeat(value, count);
      ASSERT_TRUE(
          gives(pow(base, scalar, context), dtype, count, expected_pow(dtype, bases, repeated)))
          << dtype << " ^ " << scalar;
      ASSERT_TRUE(gives(pow(scalar, exponent, context), dtype, count,
                        expected_pow(dtype, repeated, exponents)))
          << scalar << " ^ " << dtype;
    }
  }
}

TEST_P(Pow, SixteenBitsAreFloat32Rounded) {
  for (const DType dtype : {kFloat16, kBFloat16}) {
    const auto [bases, exponents] = pow_samples_everywhere(dtype, 300, random);
    const int64_t count = int64_t{300} * kPlaces;
    const auto wide = [&](const Bytes& bytes) { return narrow(kFloat32, widen(dtype, bytes)); };
    const auto rounded = [&](const Bytes& x, const Bytes& y) {
      return narrow(dtype, widen(kFloat32, expected_pow(kFloat32, x, y)));
    };
    const View base = memory().holding(bases, dtype, count);
    const View exponent = memory().holding(exponents, dtype, count);
    EXPECT_TRUE(
        gives(pow(base, exponent, context), dtype, count, rounded(wide(bases), wide(exponents))));

    // A scalar keeps the precision and the range of float32.
    for (const float scalar : {2.2F, 100'001.0F}) {
      const Bytes scalars = reference::repeat(bytes_of({scalar}), count);
      EXPECT_TRUE(gives(pow(base, scalar, context), dtype, count, rounded(wide(bases), scalars)));
      EXPECT_TRUE(
          gives(pow(scalar, exponent, context), dtype, count, rounded(scalars, wide(exponents))));
    }
  }
}

// The CPU surveys each block to choose its loop, and estimates 16-bit results. One element alone
// takes neither way, so it is the reference. Each block here has one kind of input.
TEST_P(Cpu, PowOfABlockEqualsPowOfEachElement) {
  constexpr int64_t kCount = 1100;
  using Draw = std::function<double()>;
  const auto whole = [&](int low, int high) {
    return static_cast<double>(random.between(low, high));
  };
  const std::vector<Draw> bases{
      [&] { return random.uniform(0.1, 10); },
      [&] { return random.uniform(-10, 10); },
      [&] {
        return random.one_in(20) ? random.pick({0.0, -0.0}) : random.uniform(-3, 3);
      },
      [&] { return random.one_in(20) ? 0 : std::exp2(random.uniform(-15, 15)); },
      [&] { return whole(1, 60); },  // Their powers are often ties.
      [&] { return 3; },
      [&] {
        return random.one_in(300) ? random.pick<double>({1e-40, 1e-310, HUGE_VAL, kNan}) : 1.5;
      }};
  const std::vector<Draw> exponents{
      [&] { return random.uniform(-4, 4); },
      [&] { return whole(-4, 8); },
      [&] { return whole(-6, 6) / 2; },
      [&] { return whole(0, 4); },
      [&] { return whole(5, 7); },
      [&] { return 7; },
      [&] { return random.uniform(-40, 40); },
      [&] {
        return random.one_in(300) ? random.pick<double>({3e4, -HUGE_VAL, kNan}) : 1.1;
      }};
  const auto tensor_of = [&](DType dtype, const Draw& draw) {
    std::vector<double> values(kCount);
    std::ranges::generate(values, draw);
    return memory().holding(narrow(dtype, values), dtype, kCount);
  };
  for (const DType dtype : kFloatDTypes) {
    for (const Draw& draw_base : bases) {
      for (const Draw& draw_exponent : exponents) {
        const MutableView base = tensor_of(dtype, draw_base);
        const MutableView exponent = tensor_of(dtype, draw_exponent);
        Tensor each = *empty(kCount, dtype);
        for (int64_t i = 0; i < kCount; ++i) {
          pow_into(*each.select(0, i), *base.select(0, i), *exponent.select(0, i)).value();
        }
        const MutableView out = random.pick({base, exponent, memory().dense(kCount, dtype)});
        const Bytes expected = gather(each);
        ASSERT_TRUE(writes(pow_into(out, base, exponent, context), out, expected))
            << "bases " << &draw_base - bases.data() << ", exponents "
            << &draw_exponent - exponents.data();
        memory().clear();
      }
    }
  }
}

// A block of moderate bases takes a shorter logarithm, whose smallest terms are near a table's
// centres.
TEST_P(Cpu, PowOfABlockIsTheSameInEveryOctave) {
  constexpr int64_t kCount = 64;
  for (const auto& [dtype, octaves, digits] :
       {std::tuple(kFloat32, 127, 24), std::tuple(kFloat64, 1023, 53),
        std::tuple(kBFloat16, 127, 8)}) {
    for (int octave = -octaves; octave <= octaves; ++octave, memory().clear()) {
      std::vector<double> values(kCount);
      for (double& value : values) {
        const double centre = 1 + static_cast<double>(random.between(0, 31)) / 32;
        const double offset =
            std::ldexp(random.uniform(-2, 2), -static_cast<int>(random.between(4, digits)));
        value = std::ldexp(centre + offset, octave);
      }
      const View base = memory().holding(narrow(dtype, values), dtype, kCount);
      Tensor each = *empty(kCount, dtype);
      for (int64_t i = 0; i < kCount; ++i)
        pow_into(*each.select(0, i), *base.select(0, i), 0.9375).value();
      ASSERT_EQ(download(*pow(base, 0.9375, context)), gather(each))
          << dtype << " near 2^" << octave;
    }
  }
}

TEST_P(Pow, BroadcastsEmptyAxes) {
  const auto power = [&](const Shape& a, const Shape& b) {
    return pow(memory().dense(a, kFloat32), memory().dense(b, kFloat32), context);
  };
  EXPECT_TRUE(gives(power({0, 1}, {1, 3}), kFloat32, {0, 3}, {}));
  EXPECT_TRUE(refuses(power(0, 2), {"pow", "base", "[0]", "exponent", "[2]"}));
}

TEST_P(Pow, RefusesANegativeIntegerExponent) {
  const View base = memory().of({2, 1, 3});
  EXPECT_TRUE(refuses(pow(base, memory().of({2, -1, 2}), context), {"pow", "exponent", "-1"}));
  EXPECT_TRUE(refuses(pow(base, -4, context), {"pow", "exponent", "-4"}));
  EXPECT_TRUE(gives(pow(memory().dense({0, 1}, kInt32), memory().of({-1, -2}), context), kInt32,
                    {0, 2}, {}));
  EXPECT_TRUE(gives(pow(memory().dense(0, kInt32), -1, context), kInt32, 0, {}));

  for (const DType dtype : {kInt8, kInt16, kInt32, kInt64}) {
    const MutableView out = memory().dense(139, dtype);
    for (const int64_t stride : {1, -1, 2}) {
      const MutableView exponent = memory().strided(139, dtype, {stride});
      for (int64_t index = 0; index < 139; ++index) {
        memory().write(exponent, Bytes(139 * size_of(dtype), std::byte{0x7f}));
        memory().write(*exponent.select(0, index), Bytes(size_of(dtype), std::byte{0xff}));
        ASSERT_TRUE(refuses(pow_into(out, out, exponent, context), {"pow", std::to_string(index)}));
      }
    }
    memory().clear();
  }
}

TEST_P(Pow, RefusesAScalarThatWouldChange) {
  const View floats = memory().of({-1.0F});
  const View bytes = memory().of<uint8_t>({2});
  EXPECT_TRUE(refuses(pow(floats, 1e39, context), {"pow", "exponent", "1e+39"}));
  EXPECT_TRUE(refuses(pow(1e39, floats, context), {"pow", "base", "1e+39"}));
  EXPECT_TRUE(refuses(pow(floats, 16777217, context), {"pow", "16777217"}));
  EXPECT_TRUE(refuses(pow(16777217U, floats, context), {"pow", "16777217"}));
  EXPECT_TRUE(refuses(pow(memory().of({-1.0}), INT64_MAX, context), {"pow", "float64"}));
  EXPECT_TRUE(refuses(pow(bytes, 0.5, context), {"pow", "0.5", "uint8"}));
  EXPECT_TRUE(refuses(pow(bytes, 256, context), {"pow", "256", "uint8"}));
  EXPECT_TRUE(refuses(pow(-1, bytes, context), {"pow", "-1", "uint8"}));
  EXPECT_TRUE(refuses(pow(floats, std::complex(1.0, 1.0), context), {"pow", "1+1j"}));
  EXPECT_TRUE(refuses(pow(floats, "two", context), {"pow", "two"}));
  EXPECT_TRUE(gives(pow(floats, 16777215, context), 1, {-1.0F}));
  EXPECT_TRUE(gives(pow(floats, 16777217.0, context), 1, {1.0F}));
  EXPECT_TRUE(gives<uint8_t>(pow(bytes, 3.0, context), 1, {8}));
}

TEST_P(Pow, RefusesOtherDTypes) {
  for (const DType dtype : kPlainDTypes) {
    if (std::ranges::count(kPowDTypes, dtype) != 0) continue;
    const View input = memory().dense(2, dtype);
    const Words words = {"pow", name_of(dtype), "float32"};
    EXPECT_TRUE(refuses(pow(input, input, context), words, Code::kUnsupported));
    EXPECT_TRUE(refuses(pow(input, 1, context), words, Code::kUnsupported));
    EXPECT_TRUE(refuses(pow(1, input, context), words, Code::kUnsupported));
    EXPECT_TRUE(refuses(pow(memory().of({1.0F}), input, context), words, Code::kUnsupported));
  }
}

// As the weights in a mapped safetensors file are.
TEST_P(Cpu, PowAcceptsAnyAddress) {
  memory().allow_misalignment();
  for (const DType dtype : kPowDTypes) {
    for (const int64_t count : {1, 7, 100, 1203}) {
      const MutableView base = memory().dense(count, dtype);
      const MutableView exponent = memory().dense(count, dtype);
      const MutableView out = memory().dense(count, dtype);
      ASSERT_TRUE(raises_samples(out, base, exponent, Place::kMixed));
      ASSERT_TRUE(raises_samples(base, base, *exponent.select(0, 0), Place::kShortcut));
      ASSERT_TRUE(raises_samples(*out.flip(0), base, exponent, Place::kOrdinary));
      memory().clear();
    }
  }
  const View negative = memory().of<int64_t>({1, 2, -7});
  EXPECT_TRUE(refuses(pow(2, negative, context), {"pow", "exponent[2]", "-7"}));
}

// ---- The caller's floating-point modes ----

TEST_P(Cpu, PowIgnoresTheCallersFloatModes) {
  for (const DType dtype : kFloatDTypes) {
    const auto [bases, exponents] = pow_samples_everywhere(dtype, 60, random);
    const Shape shape(60 * kPlaces);
    const View base = memory().holding(bases, dtype, shape);
    const View exponent = memory().holding(exponents, dtype, shape);
    const auto all_forms = [&] {
      std::vector<Bytes> results{gather(*pow(base, exponent, context)),
                                 gather(*pow(*base.flip(0), exponent, context))};
      for (const Scalar& scalar : {Scalar(2.2), Scalar(1e-40), Scalar(0.5), Scalar(3), Scalar(-1),
                                   Scalar(2), Scalar(0.1L), Scalar(0x1p-140F), Scalar(kNan)}) {
        results.push_back(gather(*pow(base, scalar, context)));
        results.push_back(gather(*pow(scalar, exponent, context)));
        results.push_back(gather(*full(1, scalar, dtype, context)));
      }
      return results;
    };
    const std::vector<Bytes> expected = all_forms();
    for (const auto& mode : kOddModes) {
      std::vector<Bytes> results;
      OddModes(mode).during([&] { results = all_forms(); });
      EXPECT_TRUE(results == expected) << dtype << " in mode " << &mode - kOddModes.begin();
    }
  }
}

TEST(PowOnWorkers, IgnoresTheirFloatModes) {
  const auto [bases, exponents] = digest_samples(kFloat32);
  const Shape row(kPlaces * kDigestSamplesPerPlace);
  const View base = *view_bytes(bases, kFloat32, row).broadcast_to({25, row[0]});
  const View exponent = *view_bytes(exponents, kFloat32, row);
  const Bytes expected = reference::repeat(expected_pow(kFloat32, bases, exponents), 25);
  for (const auto& mode : kOddModes) {
    OddModes workers(mode);
    EXPECT_TRUE(gather(*pow(base, exponent, {.executor = &workers})) == expected);
    EXPECT_GT(workers.tasks, 1U);
  }
}

}  // namespace
}  // namespace tenon::test
