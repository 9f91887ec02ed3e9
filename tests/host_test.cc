// What a call must leave alone in the program around it: its registers, and its sanitizers' peace.
#include <thread>

#include "support/suite.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(0)
#endif

namespace tenon::test {
namespace {

using enum DType;

// The operator suite checks the same after each of its calls.
TEST_P(Cpu, LeavesTheUpperHalvesOfTheRegistersClean) {
  if (!upper_halves_are_dirty()) GTEST_SKIP() << "this CPU cannot tell";
  const Tensor pixels = *full({224, 224, 3}, 1, kUInt8);
  Tensor planes = *empty({3, 224, 224}, kUInt8);
  const View input = *pixels.permute({2, 0, 1});
  const Status status = copy_into(planes, input, context);
  EXPECT_FALSE(*upper_halves_are_dirty());
  EXPECT_TRUE(succeeds(status));
  for (size_t bytes = 1; bytes < 100'000; bytes += bytes / 2 + 1) {
    static_cast<void>(crc32c(pixels.data(), bytes));
    EXPECT_FALSE(*upper_halves_are_dirty()) << bytes;
  }
}

/// Reads `input`, which holds ones, in every way that has a path of its own.
void expect_ones(const View& input) {
  const Tensor ones = *full(input.shape(), 1, input.dtype());
  const uint32_t expected = *crc32c(ones);
  for (const View& view : {input, *input.flip(0), *input.flip(1), *input.permute({1, 0})}) {
    EXPECT_EQ(*crc32c(view), expected);
    EXPECT_EQ(*crc32c(*copy(view)), expected);
    EXPECT_EQ(*crc32c(*pow(view, view)), expected);
    EXPECT_EQ(*crc32c(*pack({view, view}, -1)), *crc32c(*pack({ones, ones})));
    EXPECT_EQ(*crc32c(*concat({view, view}, 1)), *crc32c(*pack({ones, ones})));
  }
}

// These two matter under AddressSanitizer and ThreadSanitizer.
TEST(Gaps, MayBePoisoned) {
  constexpr int64_t kRows = 500;
  for (const DType dtype : {kInt8, kInt16, kInt32, kInt64}) {
    for (const int64_t bytes : {8, 16, 24}) {
      const auto element = static_cast<int64_t>(size_of(dtype));
      Tensor rows = *full({kRows, (bytes + 8) / element}, 1, dtype);
      for (int64_t row = 0; row < kRows; ++row) {
        ASAN_POISON_MEMORY_REGION(rows.select(0, row).select(0, bytes / element)->data(), 8);
      }
      expect_ones(*rows.slice(1, 0, bytes / element));
      ASAN_UNPOISON_MEMORY_REGION(rows.data(), *byte_size(rows.shape(), dtype));
    }
  }
}

TEST(Gaps, MayBeWrittenByAnotherThread) {
  for (const DType dtype : {kInt8, kInt32}) {
    Tensor pixels = *full({2000, 4}, 1, dtype);
    const std::jthread writer([alpha = *pixels.select(1, 3)] { fill(alpha, 9).value(); });
    expect_ones(*pixels.slice(1, 0, 3));
    expect_ones(*pixels.slice(1, 1, 2));
  }
}

}  // namespace
}  // namespace tenon::test
