// Arithmetic on checksums, modulo the Castagnoli polynomial. Bit 31 is the coefficient of x^0.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tenon {
namespace detail {

inline constexpr uint32_t kCrcPolynomial = 0x82f63b78;
inline constexpr uint32_t kCrcOne = 0x80000000;

constexpr uint32_t crc_times_x(uint32_t a) { return (a >> 1) ^ (kCrcPolynomial & (0 - (a & 1))); }

constexpr uint32_t crc_multiply(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (; a != 0; a <<= 1, b = crc_times_x(b)) product ^= b & (0 - (a >> 31));
  return product;
}

/// x^(2^k). The sequence repeats after 31 entries.
inline constexpr auto kCrcSquares = [] {
  std::array<uint32_t, 31> squares{crc_times_x(kCrcOne)};
  for (size_t k = 1; k < squares.size(); ++k) {
    squares[k] = crc_multiply(squares[k - 1], squares[k - 1]);
  }
  return squares;
}();

/// a * x^(n * 2^scale).
constexpr uint32_t crc_shift(uint32_t a, uint64_t n, size_t scale = 0) {
  for (size_t k = scale; n != 0; n >>= 1, ++k) {
    if ((n & 1) != 0) a = crc_multiply(kCrcSquares[k % kCrcSquares.size()], a);
  }
  return a;
}

/// The state after `bytes` more zero bytes.
constexpr uint32_t crc_advance(uint32_t state, uint64_t bytes) {
  return crc_shift(state, bytes, 3);
}

inline constexpr uint32_t kCrcMaskDelta = 0xa282ead8;

}  // namespace detail

/// The CRC of two pieces end to end, from the CRC of each.
constexpr uint32_t crc32c_combine(uint32_t first, uint32_t second, uint64_t second_bytes) {
  return detail::crc_advance(first, second_bytes) ^ second;
}

/// A CRC in the form that TFRecord and LevelDB store.
constexpr uint32_t crc32c_mask(uint32_t crc) { return std::rotr(crc, 15) + detail::kCrcMaskDelta; }

/// The reverse of crc32c_mask.
constexpr uint32_t crc32c_unmask(uint32_t masked) {
  return std::rotl(masked - detail::kCrcMaskDelta, 15);
}

}  // namespace tenon
