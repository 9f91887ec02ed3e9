// Pattern: the value that a fill writes, as bytes.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

/// One element, repeated to fill 16 bytes.
using Pattern = std::array<uint64_t, 2>;

/// Repeats the first `size` bytes, a power of two. The rest must be zero.
inline Pattern repeat(const Pattern& element, size_t size) {
  static_assert(std::endian::native == std::endian::little);
  if (size > 8) return element;
  const uint64_t word = element[0] * (size == 8   ? 1
                                      : size == 4 ? 0x100000001
                                      : size == 2 ? 0x1000100010001
                                                  : 0x101010101010101);
  return {word, word};
}

/// Repeats an element in memory, whose size is a power of two up to 16.
inline Pattern load_pattern(const std::byte* element, int64_t size) {
  const auto load = [element]<class Word>(Word word, int offset = 0) -> uint64_t {
    std::memcpy(&word, element + offset, sizeof word);
    return word;
  };
  if (size >= 8) return {load(uint64_t()), load(uint64_t(), size == 8 ? 0 : 8)};
  const uint64_t word = size == 4   ? load(uint32_t())
                        : size == 2 ? load(uint16_t())
                                    : load(uint8_t());
  return repeat({word, 0}, static_cast<size_t>(size));
}

}  // namespace tenon::detail
