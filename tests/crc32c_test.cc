#include <numeric>

#include "support/suite.h"

namespace tenon::test {
namespace {

constexpr uint32_t kDigitsCrc = 0xe3069283;  // Of "123456789".

Bytes counting(size_t count) {
  std::vector<uint8_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return bytes_of(numbers);
}

TEST_P(Crc32c, AgreesWithTensorFlow) {
  const auto crc = [&](const View& input) { return *crc32c(input, context); };
  const auto bytes = [&](const Bytes& values, const Shape& shape) {
    return memory().holding(values, DType::kUInt8, shape);
  };
  EXPECT_EQ(crc(bytes({}, 0)), 0U);
  EXPECT_EQ(crc(memory().of({'1', '2', '3', '4', '5', '6', '7', '8', '9'})), kDigitsCrc);
  EXPECT_EQ(crc(bytes(Bytes(32), 32)), 0x8a9136aaU);
  EXPECT_EQ(crc(bytes(Bytes(32, std::byte{0xff}), 32)), 0x62a8ab43U);
  for (const Shape& shape : {Shape(32), Shape(2, 16), Shape(2, 2, 1, 8)}) {
    EXPECT_EQ(crc(bytes(counting(32), shape)), 0x46dd794eU);
  }
  EXPECT_EQ(crc(*bytes(counting(32), {2, 16}).permute({1, 0})), 0xf272802bU);
  EXPECT_EQ(crc(memory().scalar(int64_t{0x123456789abcdef0})), 0x26a499b4U);
  EXPECT_EQ(crc(memory().of({-0.0F, 0.0F})), 0xe28a67d6U);
}

TEST_P(Crc32c, DoesNotDependOnTheAddress) {
  const MutableView arena = memory().dense(64 + 37, DType::kUInt8);
  for (int64_t offset = 0; offset < 64; ++offset) {
    const MutableView input = *arena.slice(0, offset, offset + 37);
    memory().write(input, counting(37));
    EXPECT_EQ(*crc32c(input, context), 0x239ba04dU) << offset;
  }
}

TEST_P(Cpu, ExtendsAndCombinesAtAnyCut) {
  Bytes bytes(5000);
  random.fill(bytes);
  const uint32_t whole = reference::crc32c(bytes);
  for (size_t cut = 0; cut <= bytes.size(); ++cut) {
    const size_t rest = bytes.size() - cut;
    const uint32_t first = crc32c(bytes.data(), cut);
    ASSERT_EQ(crc32c_extend(first, bytes.data() + cut, rest), whole) << cut;
    ASSERT_EQ(crc32c_combine(first, crc32c(bytes.data() + cut, rest), rest), whole) << cut;
  }
}

TEST_P(Cpu, AnEmptyBufferKeepsARunningChecksum) {
  EXPECT_EQ(crc32c_extend(kDigitsCrc, nullptr, 0), kDigitsCrc);
  EXPECT_EQ(crc32c(nullptr, 0), 0U);
}

TEST_P(Cpu, WritesATfRecord) {
  const uint64_t length = 9;
  EXPECT_EQ(crc32c_mask(crc32c(&length, sizeof length)), 0x3971f937U);
  EXPECT_EQ(crc32c_mask(crc32c("123456789", length)), 0xc78ab0e5U);
}

TEST(CrcArithmetic, MasksAndCombinesAtCompileTime) {
  static_assert(crc32c_mask(kDigitsCrc) == 0xc78ab0e5);
  static_assert(crc32c_unmask(0xc78ab0e5) == kDigitsCrc);
  static_assert(crc32c_combine(0xf63af4ee, 0x83b565d8, 5) == kDigitsCrc);
  EXPECT_EQ(crc32c_combine(kDigitsCrc, 0xbb3e6a6d, (uint64_t{1} << 32) + 5), 0x2dbb5c68U);
}

TEST(CrcArithmetic, ReachesLengthsBeyond32Bits) {
  uint32_t zeros = reference::crc32c(Bytes(1));
  for (int bit = 0; bit < 32; ++bit) zeros = crc32c_combine(zeros, zeros, uint64_t{1} << bit);
  EXPECT_EQ(reference::crc32c(Bytes(5), zeros), 0xbb3e6a6dU);

  for (int bit = 0; bit < 63; ++bit) {
    const uint64_t length = uint64_t{1} << bit;
    EXPECT_EQ(crc32c_combine(crc32c_combine(kDigitsCrc, 0, length), 0, length),
              crc32c_combine(kDigitsCrc, 0, 2 * length));
  }
}

}  // namespace
}  // namespace tenon::test
