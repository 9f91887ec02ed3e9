// Arithmetic modulo the Castagnoli polynomial. Bit 31 is the coefficient of x^0.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tenon::detail {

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

}  // namespace tenon::detail
