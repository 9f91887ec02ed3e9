#include <cmath>
#include <numeric>

#include "support/float_modes.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

DType arithmetic_for(DType to, DType from) {
  return to == kFloat64 || from == kFloat64 ? kFloat64 : kFloat32;
}

DType any_source(Random& random) {
  const DType dtype = random.pick(kPlainDTypes);
  return is_convertible(dtype) ? dtype : random.pick({kUInt8, kFloat32});
}

/// Numbers of 4 or 8 bytes at and beside the ties of every narrower float, where rounding twice
/// goes wrong.
Bytes near_ties(DType dtype, Random& random) {
  const size_t size = size_of(dtype);
  const int width = 8 * static_cast<int>(size);
  Bytes values;
  const auto add_around = [&](uint64_t tie) {
    for (const uint64_t bits : {tie - 1, tie, tie + 1}) {
      const uint64_t negated = is_float(dtype) ? bits ^ uint64_t { 1 } << (width - 1) : 0 - bits;
      for (const uint64_t value : {bits, negated}) {
        values.resize(values.size() + size);
        std::memcpy(&values[values.size() - size], &value, size);
      }
    }
  };
  const auto tie_at = [&](uint64_t bits, int place) { return (bits >> place | 1) << place; };
  if (!is_float(dtype)) {
    for (int top = 0; top < width; ++top) {
      add_around(uint64_t{1} << top);
      for (const int digits : {8, 8, 8, 11, 11, 11, 24, 24, 24, 53, 53, 53}) {
        if (digits <= top)
          add_around(tie_at((random.bits() | 1ULL << 63) >> (63 - top), top - digits));
      }
    }
    return values;
  }
  const int mantissa = size == 4 ? 23 : 52;
  const int bias = size == 4 ? 127 : 1023;
  for (int octave = std::max(-152, -bias); octave <= 128; ++octave) {
    const uint64_t power = static_cast<uint64_t>(octave + bias) << mantissa;
    add_around(power);
    for (const auto& [kept, least] :
         {std::pair(7, -126), std::pair(10, -14), std::pair(23, -126)}) {
      const int place = mantissa - 1 - kept + std::max(least - octave, 0);
      if (place < 0 || place >= mantissa) continue;
      add_around(tie_at(power | random.bits() >> (64 - mantissa), place));
      add_around(tie_at(power | ~uint64_t{0} >> (64 - mantissa), place));
    }
  }
  add_around(static_cast<uint64_t>(2 * bias + 1) << mantissa);  // Infinity, and a NaN.
  add_around(0);
  return values;
}

/// Every value of a dtype of one or two bytes, or else the hard ones.
Bytes samples_of(DType dtype, Random& random) {
  if (size_of(dtype) > 2) return near_ties(dtype, random);
  std::vector<uint16_t> halves(65536);
  std::vector<uint8_t> bytes(256);
  std::iota(halves.begin(), halves.end(), 0);
  std::iota(bytes.begin(), bytes.end(), 0);
  return size_of(dtype) == 1 ? bytes_of(bytes) : bytes_of(halves);
}

TEST_P(Convert, RoundsEveryNarrowValueAndEveryKindOfTieOnce) {
  for (const DType from : kPlainDTypes) {
    if (!is_convertible(from)) continue;
    const Bytes values = samples_of(from, random);
    const Shape shape(values.size() / size_of(from));
    const View input = memory().holding(values, from, shape);
    for (const DType to : kFloatDTypes) {
      EXPECT_TRUE(
          gives(convert(input, to, context), to, shape, reference::convert(to, from, values)))
          << from << " to " << to;
    }
    memory().clear();
  }
}

TEST_P(Convert, HasTheseBits) {
  const auto bits = [&](auto value, DType to) {
    Bytes bytes = download(convert(memory().scalar(value), to, context).value());
    bytes.resize(8);
    return element<uint64_t>(bytes, 0);
  };
  // By way of float32 each of these would be a tie, and round down.
  EXPECT_EQ(bits(1 + 0x1p-11 + 0x1p-40, kFloat16), 0x3c01U);
  EXPECT_EQ(bits(1 + 0x1p-8 + 0x1p-40, kBFloat16), 0x3f81U);
  EXPECT_EQ(bits(int32_t{(1 << 30) + (1 << 22) + 1}, kBFloat16), 0x4e81U);
  // And this one by way of float64.
  EXPECT_EQ(bits((int64_t{1} << 60) + (int64_t{1} << 36) + 1, kFloat32), 0x5d800001U);
  EXPECT_EQ(bits(65519.99F, kFloat16), 0x7bffU);
  EXPECT_EQ(bits(-65520.0F, kFloat16), 0xfc00U);
  EXPECT_EQ(bits(1e39, kFloat32), 0x7f800000U);
  EXPECT_EQ(bits(-0x1p-25F, kFloat16), 0x8000U);
  EXPECT_EQ(bits(UINT64_MAX, kFloat64), 0x43f0000000000000U);
  EXPECT_EQ(bits(std::bit_cast<float>(0xff800001), kFloat32), 0x7fc00000U);
  EXPECT_EQ(bits(float16::from_bits(0xffff), kBFloat16), 0x7fc0U);
  EXPECT_EQ(bits(float8_e8m0fnu::from_bits(0), kFloat32), 0x00400000U);
  EXPECT_EQ(bits(float8_e4m3fn::from_bits(0x7e), kFloat16), 0x5f00U);
  EXPECT_EQ(bits(qint8(-2), kFloat32), 0xc0000000U);
}

TEST_P(Convert, ScalesAndShiftsWithOneRounding) {
  const MutableView out = memory().dense(2, kFloat32);
  const float x = 1 + 0x1p-12F;
  EXPECT_TRUE(writes(convert_into(out, memory().of({x, 0.0F}), x, -1, context), out,
                     bytes_of({0x1p-11F + 0x1p-24F, -1.0F})));
  // An integer is first rounded to the arithmetic dtype.
  const View odd = memory().of({(1 << 24) + 1, 3});
  EXPECT_TRUE(
      writes(convert_into(out, odd, 1, -0x1p24, context), out, bytes_of({0.0F, 3 - 0x1p24F})));
  const MutableView wide = memory().dense(2, kFloat64);
  EXPECT_TRUE(
      writes(convert_into(wide, odd, 1, -0x1p24, context), wide, bytes_of({1.0, 3 - 0x1p24})));
}

/// Converts both plainly and with factors, of which random bytes would nearly all overflow.
AssertionResult converts(Workspace& memory, Random& random, const Context& context,
                         const MutableView& out, const View& input, const MutableView& scale,
                         const MutableView& shift) {
  for (const MutableView& factor : {scale, shift}) {
    std::vector<double> values(static_cast<size_t>(factor.shape().numel()));
    for (double& value : values) value = random.uniform(-2, 2);
    memory.write(factor, reference::convert(factor.dtype(), kFloat64, bytes_of(values)));
  }
  for (const bool scaled : {true, false}) {
    const Bytes values = gather(input);
    memory.expect(out, scaled ? reference::convert(out.dtype(), input.dtype(), values,
                                                   reference::broadcast(scale, out.shape()),
                                                   reference::broadcast(shift, out.shape()))
                              : reference::convert(out.dtype(), input.dtype(), values));
    const Status status = scaled ? convert_into(out, input, scale, shift, context)
                                 : convert_into(out, input, context);
    const std::string difference = memory.difference();
    if (status.ok() && difference.empty()) continue;
    return testing::AssertionFailure()
           << input.dtype() << input.shape() << " to " << out.dtype()
           << (scaled ? ", scaled: " : ": ") << status.message() << difference;
  }
  return testing::AssertionSuccess();
}

TEST_P(Properties, Convert) {
  memory().allow_misalignment();
  for (int round = 0; round < 300; ++round) {
    const DType from = any_source(random);
    const DType to = random.pick(kFloatDTypes);
    const Sizes shape = random.dims(random.below(kMaxRank + 1), round % 30 == 0 ? 30'000 : 1500);
    const auto any_factor = [&] {
      Sizes sizes(shape.begin() + random.between(0, std::ssize(shape)), shape.end());
      for (int64_t& size : sizes) size = random.one_in(3) ? 1 : size;
      return memory().any_input(sizes, arithmetic_for(to, from));
    };
    const MutableView out = memory().any_output(shape, to);
    const MutableView scale = any_factor();
    const MutableView shift = any_factor();
    ASSERT_TRUE(
        converts(memory(), random, context, out, memory().any_input(shape, from), scale, shift));
    if (size_of(from) == size_of(to)) {
      const View in_place = *view(out.data(), from, shape, out.strides(), out.device());
      ASSERT_TRUE(converts(memory(), random, context, out, in_place, scale, shift));
    }
    memory().clear();
  }
}

TEST_P(Layouts, ConvertsEachLengthAroundAVector) {
  memory().allow_misalignment();
  for (const int64_t length : {1, 2, 7, 8, 15, 16, 17, 31, 32, 33, 63, 65, 511, 512, 545}) {
    for (const DType to : kFloatDTypes) {
      const DType from = any_source(random);
      const DType arithmetic = arithmetic_for(to, from);
      ASSERT_TRUE(converts(memory(), random, context, memory().dense(length, to),
                           memory().dense(length, from), memory().dense(length, arithmetic),
                           memory().dense({}, arithmetic)));
      memory().clear();
    }
  }
}

TEST_P(Large, ConvertsImagesToPlanes) {
  for (const int64_t channels : {3, 4, 5}) {
    const View pixels = *memory().dense({3, 91, 101, channels}, kUInt8).permute({0, 3, 1, 2});
    ASSERT_TRUE(converts(memory(), random, context,
                         memory().dense(pixels.shape(), channels == 4 ? kFloat16 : kFloat32),
                         pixels, memory().dense({channels, 1, 1}, kFloat32),
                         memory().dense({channels, 1, 1}, kFloat32)));
    memory().clear();
  }
}

TEST_P(Streaming, ConversionsLargerThanTheCache) {
  std::vector<uint8_t> bytes((5 << 20) + 5);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(i % 251);
  std::vector<float> floats(bytes.size() + 2, -1);
  const MutableView inner = *view(floats).slice(0, 1, -1);
  ASSERT_TRUE(convert_into(inner, view(bytes), context).ok());
  EXPECT_EQ(floats.front(), -1);
  EXPECT_EQ(floats.back(), -1);
  EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), floats.begin() + 1));
  const Tensor halves = *convert(view(bytes), kBFloat16);
  Tensor narrowed = *full(halves.shape(), -1, kBFloat16);
  ASSERT_TRUE(convert_into(narrowed, inner, context).ok());
  EXPECT_EQ(std::memcmp(narrowed.data(), halves.data(), halves.size_bytes()), 0);
}

TEST_P(Cpu, ConvertIgnoresTheCallersFloatModes) {
  for (const DType from : {kFloat32, kFloat64, kInt64, kUInt32, kFloat8E8M0FNU}) {
    const Bytes values = samples_of(from, random);
    const View input = memory().holding(values, from, values.size() / size_of(from));
    const auto all_forms = [&] {
      std::vector<Bytes> results;
      for (const DType to : kFloatDTypes) {
        Tensor out = *convert(*input.flip(0), to, context);
        results.push_back(gather(out));
        convert_into(out, input, 0.1, 1e-40, context).value();
        results.push_back(gather(out));
      }
      return results;
    };
    const std::vector<Bytes> expected = all_forms();
    for (const auto& mode : kOddModes) {
      std::vector<Bytes> results;
      OddModes(mode).during([&] { results = all_forms(); });
      EXPECT_TRUE(results == expected) << from << " in mode " << &mode - kOddModes.begin();
    }
  }
}

TEST_P(Refusals, OfConversions) {
  const MutableView out = memory().dense({2, 3}, kFloat32);
  const View bytes = memory().dense({2, 3}, kUInt8);
  const View one = memory().scalar(1.0F);
  EXPECT_TRUE(refuses(convert(bytes, kInt32, context), {"convert", "int32", "float16"},
                      Code::kUnsupported));
  EXPECT_TRUE(refuses(convert_into(out, memory().dense({2, 3}, kComplex64), context),
                      {"convert", "input", "complex64"}, Code::kUnsupported));
  EXPECT_TRUE(
      refuses(convert_into(out, *bytes.select(0, 0), context), {"convert", "[2, 3]", "[3]"}));
  EXPECT_TRUE(refuses(convert_into(out, bytes, memory().scalar(1.0), one, context),
                      {"convert", "scale", "float64", "float32"}));
  EXPECT_TRUE(refuses(convert_into(out, bytes, one, memory().dense(2, kFloat32), context),
                      {"convert", "shift", "[2]", "broadcast"}));
  EXPECT_TRUE(refuses(convert_into(out, bytes, memory().dense({4, 2, 3}, kFloat32), one, context),
                      {"convert", "scale", "[4, 2, 3]"}));
  EXPECT_TRUE(refuses(convert_into(out, bytes, *out.select(0, 0), one, context),
                      {"convert", "overlaps scale"}));
  EXPECT_TRUE(refuses(convert_into(out, view(out.data(), kFloat16, {2, 3}, out.device()), context),
                      {"convert", "overlaps input"}));
  EXPECT_TRUE(refuses(convert_into(out, bytes, 1e39, 0, context), {"convert", "scale", "float32"}));
  EXPECT_TRUE(
      refuses(convert_into(out, bytes, 1, "none", context), {"convert", "shift", "strings"}));
}

}  // namespace
}  // namespace tenon::test
