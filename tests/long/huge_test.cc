// The operators past 4 GiB and 2^31 elements. It needs 9 GiB of memory.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/random.h"
#include "support/reference.h"
#include "tenon/tenon.h"

namespace tenon::test {
namespace {

using enum DType;

constexpr int64_t kPast31Bits = (int64_t{1} << 31) + 3;
constexpr int64_t kPast32Bits = (int64_t{1} << 32) + 5;

/// The parameter is the number of threads.
class Huge : public testing::TestWithParam<int> {
 protected:
  static Tensor noise(const Shape& shape, DType dtype) {
    Tensor tensor = *empty(shape, dtype);
    Random(1).fill({static_cast<std::byte*>(tensor.data()), *byte_size(shape, dtype)});
    return tensor;
  }

  /// The first index at which `tensor` does not hold expected(index), or -1.
  template <class T, class Expected>
  static int64_t first_wrong(const Tensor& tensor, Expected expected) {
    const auto* const values = static_cast<const T*>(tensor.data());
    for (int64_t i = 0, count = tensor.shape().numel(); i < count; ++i) {
      if (values[i] != expected(i)) return i;
    }
    return -1;
  }

  ThreadPool pool{GetParam()};
  Context context{.executor = &pool};
};

INSTANTIATE_TEST_SUITE_P(Threads, Huge, testing::Values(1, 3), testing::PrintToStringParamName());

TEST_P(Huge, FillAndChecksum) {
  Tensor bytes = noise(kPast32Bits, kUInt8);
  const uint32_t expected = reference::crc32c(std::as_bytes(*bytes.span<uint8_t>()));
  EXPECT_EQ(*crc32c(bytes, context), expected);
  EXPECT_EQ(crc32c(bytes.data(), kPast32Bits), expected);

  fill(bytes, 0, context).value();
  EXPECT_EQ(*crc32c(bytes, context), 0xbb3e6a6dU);
  EXPECT_EQ(*crc32c(*bytes.flip(0), context), 0xbb3e6a6dU);
  fill(*bytes.slice(0, 0, kPast32Bits, 2), 7, context).value();
  EXPECT_EQ(first_wrong<uint8_t>(bytes, [](int64_t i) { return i % 2 == 0 ? 7 : 0; }), -1);
  EXPECT_EQ(first_wrong<uint16_t>(*full(kPast31Bits, 0x1234, kUInt16, context),
                                  [](int64_t) { return 0x1234; }),
            -1);
}

TEST_P(Huge, CopyWithChecksumAndShift) {
  const Tensor bytes = noise(kPast32Bits, kUInt8);
  Tensor copied = *empty(kPast32Bits, kUInt8);
  uint32_t crc = 0;
  copy_with_crc32c({copied}, {bytes}, view(&crc, 1), context).value();
  EXPECT_EQ(crc, *crc32c(bytes));
  copy_into(*copied.slice(0, 1, kPast32Bits), *copied.slice(0, 0, -1), context).value();
  const auto* const source = static_cast<const uint8_t*>(bytes.data());
  EXPECT_EQ(
      first_wrong<uint8_t>(copied, [&](int64_t i) { return source[std::max<int64_t>(i - 1, 0)]; }),
      -1);
}

TEST_P(Huge, ConvertAndPadRagged) {
  const Tensor bytes = noise(kPast31Bits, kUInt8);
  const auto* const source = static_cast<const uint8_t*>(bytes.data());
  EXPECT_EQ(
      first_wrong<uint16_t>(
          *convert(bytes, kBFloat16, context),
          [&](int64_t i) { return std::bit_cast<uint32_t>(static_cast<float>(source[i])) >> 16; }),
      -1);
  const std::vector<int64_t> offsets{0, 1, kPast31Bits};
  const int64_t margin = kPast31Bits - 2;
  EXPECT_EQ(first_wrong<uint8_t>(*pad_ragged(bytes, view(offsets), 7, Side::kStart, context),
                                 [&](int64_t i) { return i < margin ? 7 : source[i - margin]; }),
            -1);
}

TEST_P(Huge, AStringsLengthTakesEightBytes) {
  const std::string text(kPast32Bits, '\0');
  const uint32_t of_length = reference::crc32c(bytes_of({kPast32Bits}));
  const uint32_t of_header = reference::crc32c(bytes_of({crc32c_mask(of_length)}), of_length);
  EXPECT_EQ(*crc32c(view(&text, {}), context), crc32c_combine(of_header, 0xbb3e6a6d, kPast32Bits));
}

TEST_P(Huge, PackAndUnpack) {
  Tensor planes = noise({2, kPast31Bits}, kUInt8);
  const auto* const bytes = static_cast<const uint8_t*>(planes.data());
  const MutableView first = *planes.select(0, 0);
  const MutableView second = *planes.select(0, 1);
  const auto interleaved = [&](int64_t i) { return bytes[i % 2 * kPast31Bits + i / 2]; };
  const auto swapped = [&](int64_t i) { return bytes[(i + kPast31Bits) % (2 * kPast31Bits)]; };
  EXPECT_EQ(first_wrong<uint8_t>(*concat({second, first}, 0, context), swapped), -1);
  EXPECT_EQ(first_wrong<uint8_t>(*copy(*planes.permute({1, 0}), context), interleaved), -1);
  EXPECT_EQ(first_wrong<uint8_t>(*pack_padded({first, *second.slice(0, 0, 1)}, 9, context),
                                 [&](int64_t i) { return i <= kPast31Bits ? bytes[i] : 9; }),
            -1);

  const Tensor pairs = *pack({first, second}, 1, context);
  EXPECT_EQ(first_wrong<uint8_t>(pairs, interleaved), -1);
  unpack_into({second, first}, pairs, 1, context).value();
  EXPECT_EQ(first_wrong<uint8_t>(pairs, [&](int64_t i) { return interleaved(i ^ 1); }), -1);
}

TEST_P(Huge, IntegerPow) {
  Tensor bases = noise(kPast32Bits, kInt8);
  auto* const bytes = static_cast<int8_t*>(bases.data());
  const auto cube = [&](int64_t i) { return static_cast<int8_t>(bytes[i] * bytes[i] * bytes[i]); };
  EXPECT_EQ(first_wrong<int8_t>(*pow(bases, 3, context), cube), -1);

  fill(bases, 2, context).value();
  bytes[kPast32Bits - 1] = -1;
  const Status status = pow_into(bases, 2, bases, context);
  EXPECT_NE(status.message().find(std::to_string(kPast32Bits - 1)), std::string_view::npos)
      << status;
}

TEST_P(Huge, FloatPow) {
  // A prime period, so that an index that wrapped would land on another value.
  constexpr int64_t kPeriod = 1021;
  Tensor period = *empty(kPeriod, kFloat32);
  auto* const few = static_cast<float*>(period.data());
  for (int64_t i = 0; i < kPeriod; ++i) few[i] = static_cast<float>(i + 2);
  Tensor numbers = *empty(kPast31Bits, kFloat32);
  auto* const many = static_cast<float*>(numbers.data());
  for (int64_t i = 0; i < kPast31Bits; ++i) many[i] = few[i % kPeriod];

  pow_into(period, period, 2.2).value();
  pow_into(numbers, numbers, 2.2, context).value();
  EXPECT_EQ(first_wrong<float>(numbers, [&](int64_t i) { return few[i % kPeriod]; }), -1);
}

}  // namespace
}  // namespace tenon::test
