// Converts every float32 to each float dtype, beside the reference.
#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "support/reference.h"
#include "tenon/tenon.h"

namespace tenon::test {
namespace {

constexpr uint32_t kBlock = 1 << 16;

/// How many blocks of 65536 bit patterns have a wrong result.
int wrong_blocks(DType to, DType from) {
  std::atomic<uint32_t> next = 0;
  std::atomic<int> wrong = 0;
  const auto work = [&] {
    std::vector<uint32_t> patterns(kBlock);
    for (uint32_t block = next++; block < kBlock; block = next++) {
      std::iota(patterns.begin(), patterns.end(), block * kBlock);
      const Tensor result = *convert(view(patterns.data(), from, kBlock), to);
      const Bytes expected = reference::convert(to, from, bytes_of(patterns));
      wrong += std::memcmp(result.data(), expected.data(), expected.size()) == 0 ? 0 : 1;
    }
  };
  std::vector<std::thread> threads(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  return wrong;
}

TEST(ConvertSweep, EveryFloat32) {
  for (const DType to : kFloatDTypes) EXPECT_EQ(wrong_blocks(to, DType::kFloat32), 0) << to;
}

}  // namespace
}  // namespace tenon::test
