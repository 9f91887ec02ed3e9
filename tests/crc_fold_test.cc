// Runs the CRC folding loop over emulated lanes, so that every width and mix that some CPU uses is
// tested on all of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

#include "cpu/tuning.h"
#include "tenon/core/crc_polynomial.h"

#define TENON_CRC_INLINE inline

namespace tenon::detail {
namespace {

namespace tuning = detail::cpu::tuning;

template <class Word>
uint32_t crc_step(uint32_t state, Word word) {
  for (size_t bit = 0; bit < 8 * sizeof word; ++bit) {
    state = crc_times_x(state ^ static_cast<uint32_t>((uint64_t{word} >> bit) & 1));
  }
  return state;
}

std::array<uint64_t, 2> carryless_product(uint64_t a, uint64_t b) {
  std::array<uint64_t, 2> product = {};
  for (int bit = 0; b != 0; ++bit, b >>= 1) {
    if ((b & 1) != 0) product = {product[0] ^ a << bit, product[1] ^ a >> 1 >> (63 - bit)};
  }
  return product;
}

uint64_t multiply(uint32_t a, uint32_t b) { return carryless_product(a, b)[0]; }

template <size_t kWords>
struct Lanes {
  static Lanes load(const void* from) {
    Lanes v;
    std::memcpy(&v, from, sizeof v);
    return v;
  }

  static Lanes each_lane(uint32_t low, uint32_t high) {
    Lanes v;
    for (size_t i = 0; i < kWords; ++i) v.words[i] = i % 2 == 0 ? low : high;
    return v;
  }

  static Lanes first_word(uint32_t state) { return {{state}}; }

  friend Lanes operator^(Lanes a, const Lanes& b) { return a ^= b; }
  Lanes& operator^=(const Lanes& other) {
    for (size_t i = 0; i < kWords; ++i) words[i] ^= other.words[i];
    return *this;
  }

  friend Lanes operator&(Lanes a, const Lanes& b) {
    for (size_t i = 0; i < kWords; ++i) a.words[i] &= b.words[i];
    return a;
  }

  friend Lanes fold(const Lanes& v, const Lanes& factors, Lanes next) {
    for (size_t i = 0; i < kWords; ++i) {
      const auto [low, high] = carryless_product(v.words[i], factors.words[i]);
      next.words[i / 2 * 2] ^= low;
      next.words[i / 2 * 2 + 1] ^= high;
    }
    return next;
  }

  friend Lanes xor3(const Lanes& a, const Lanes& b, const Lanes& c) { return a ^ b ^ c; }

  friend Lanes map_bytes(const Lanes& v, uint64_t matrix) {
    Lanes mapped = {};
    for (size_t bit = 0; bit < 64 * kWords; ++bit) {
      const uint64_t byte = v.words[bit / 64] >> (bit % 64 / 8 * 8) & 0xff;
      const auto ones = static_cast<uint64_t>(std::popcount(byte & matrix >> 8 * (7 - bit % 8)));
      mapped.words[bit / 64] |= ones % 2 << bit % 64;
    }
    return mapped;
  }

  friend std::array<uint64_t, 2> sum_of_lanes(const Lanes& v) {
    std::array<uint64_t, 2> sum = {};
    for (size_t i = 0; i < kWords; ++i) sum[i % 2] ^= v.words[i];
    return sum;
  }

  std::array<uint64_t, kWords> words;
};

// NOLINTBEGIN(readability-duplicate-include, readability-identifier-naming)
#define TENON_EMULATE(kWords)                   \
  using Vector = Lanes<kWords>;                 \
  constexpr auto load = Vector::load;           \
  constexpr auto each_lane = Vector::each_lane; \
  constexpr auto first_word = Vector::first_word

namespace bits128 {
TENON_EMULATE(2);
#include "cpu/kernels/crc/crc_fold-inl.h"
}  // namespace bits128

namespace bits256 {
TENON_EMULATE(4);
#include "cpu/kernels/crc/crc_fold-inl.h"
}  // namespace bits256

namespace bits512 {
TENON_EMULATE(8);
#include "cpu/kernels/crc/crc_fold-inl.h"
#include "cpu/kernels/crc/crc_map-inl.h"
}  // namespace bits512
// NOLINTEND(readability-duplicate-include, readability-identifier-naming)

class CrcFold : public testing::TestWithParam<uint32_t (*)(uint32_t, const std::byte*, size_t)> {};

TEST_P(CrcFold, AgreesWithABitAtATime) {
  std::vector<std::byte> data(1'100'000);
  std::mt19937 random;
  std::ranges::generate(data, [&] { return static_cast<std::byte>(random()); });
  const std::byte* const from = data.data() + 3;
  constexpr uint32_t kStart = 0xe3069283;
  uint32_t state = ~kStart;
  for (size_t bytes = 0, next = 0; bytes + 3 < data.size(); ++bytes) {
    if (bytes == next) {
      ASSERT_EQ(GetParam()(kStart, from, bytes), ~state) << bytes << " bytes";
      next = bytes < 3600 ? bytes + 7 : bytes < 80'000 ? bytes * 5 / 4 : bytes + 1'000'001;
    }
    state = crc_step(state, static_cast<uint8_t>(from[bytes]));
  }
}

INSTANTIATE_TEST_SUITE_P(Emulated, CrcFold,
                         testing::Values(bits128::Hybrid<4, 3, 32>::extend,
                                         bits128::Hybrid<6, 3, 24>::extend,
                                         bits256::Hybrid<3, 3, 32>::extend, bits512::extend_mapped,
                                         bits512::Hybrid<4, 1, 16>::extend));

}  // namespace
}  // namespace tenon::detail
