// CRC32C of long inputs, by xors alone.
//
// A thread takes words that lie 2^k bytes apart. They are the coefficients of a polynomial in
// y = x^(8 * 2^k), and y is a root of the CRC's polynomial P, because P(x^2) = P(x)^2 in this
// arithmetic. So the words can be reduced modulo P(y), which leaves 32 of them for the tables.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cuda/kernels/crc32c.h"
#include "cuda/kernels/indexer.h"

namespace tenon::detail::cuda {

inline constexpr uint32_t kFoldWords = 32;  // What a thread reads in one round.

// A Reader gives each thread a Cursor. That knows the `position` of its first word in the message,
// and next(i) gives each round's words in turn. They are kSpacing bytes apart, and zero past the
// end.

/// A block reads a stretch of the message, a word for each thread at a time.
struct WordShare {
  static constexpr uint32_t kSpacing = kThreads * sizeof(uint32_t);

  TENON_DEVICE WordShare(uint64_t words, uint32_t block, uint32_t thread, uint32_t rounds)
      : first(uint64_t{block} * rounds * kFoldWords * kThreads + thread),
        count(static_cast<int32_t>(
            first < words ? std::min(divide_up(words - first, kThreads), uint64_t{INT32_MAX})
                          : 0)) {}

  uint64_t first;
  int32_t count;
};

struct DenseReader {
  static constexpr uint32_t kSpacing = WordShare::kSpacing;
  static constexpr uint32_t kInFlight = 16;

  struct Cursor {
    TENON_DEVICE uint32_t next(uint32_t /*i*/) {
      const uint32_t word = left-- > 0 ? load<uint32_t>(at) : 0;
      at += kSpacing;
      return word;
    }

    uint64_t position;
    const std::byte* at;
    int32_t left;
  };

  TENON_DEVICE Cursor start(uint32_t block, uint32_t thread, uint32_t rounds) const {
    const WordShare share(words, block, thread, rounds);
    return {4 * share.first, data + 4 * share.first, share.count};
  }

  const std::byte* data;
  uint64_t words;
};

/// Evenly spaced rows of evenly spaced words, such as some columns of a matrix.
struct RowsReader {
  static constexpr uint32_t kSpacing = WordShare::kSpacing;
  static constexpr uint32_t kInFlight = 16;

  struct Cursor {
    TENON_DEVICE uint32_t next(uint32_t /*i*/) {
      const uint32_t word = left-- > 0 ? load<uint32_t>(at) : 0;
      column += reader.columns_ahead;
      const bool wraps = column >= static_cast<uint32_t>(reader.row.divisor());
      column -= wraps ? static_cast<uint32_t>(reader.row.divisor()) : 0;
      at += wraps ? reader.jump_wrapping : reader.jump;
      return word;
    }

    uint64_t position;
    const std::byte* at;
    int32_t left;
    uint32_t column;
    const RowsReader& reader;
  };

  /// `along` is a row's words, fewer than 2^31, and `across` the rows.
  RowsReader(const std::byte* first, Loop<1>::Axis along, Loop<1>::Axis across)
      : data(first),
        words(static_cast<uint64_t>(along.size * across.size)),
        row(along.size),
        step(along.stride[0]),
        pitch(across.stride[0]),
        columns_ahead(static_cast<uint32_t>(kThreads % along.size)),
        jump(kThreads / along.size * pitch + columns_ahead * step),
        jump_wrapping(jump + pitch - along.size * step) {}

  TENON_DEVICE Cursor start(uint32_t block, uint32_t thread, uint32_t rounds) const {
    const WordShare share(words, block, thread, rounds);
    const Division place = row.divide(share.first);
    const int64_t offset =
        static_cast<int64_t>(place.quotient) * pitch + static_cast<int64_t>(place.remainder) * step;
    return {4 * share.first, data + offset, share.count, static_cast<uint32_t>(place.remainder),
            *this};
  }

  const std::byte* data;
  uint64_t words;
  Divider row;
  int64_t step;
  int64_t pitch;
  // From one of a thread's words to its next.
  uint32_t columns_ahead;
  int64_t jump;
  int64_t jump_wrapping;
};

/// For a transposed input, whose rows lie side by side. A thread reads along a part of one row, and
/// its neighbours along the next rows.
template <class Element>
struct TransposedReader {
  static constexpr uint32_t kSpacing = sizeof(uint32_t);
  static constexpr int32_t kSize = sizeof(Element);
  static constexpr int32_t kPerRound = kFoldWords * kSpacing / kSize;
  static constexpr uint32_t kInFlight = kSize == 1 ? 8 : 16;
  using Part = std::conditional_t<kSize == 8, uint32_t, Element>;  // What one load takes.

  struct Cursor {
    TENON_DEVICE uint32_t next(uint32_t index) {
      const auto i = static_cast<int32_t>(index);
      uint32_t word = 0;
      TENON_UNROLL
      for (int32_t byte = 0; byte < 4; byte += kSize) {
        const int32_t element = (4 * i + byte) / kSize;
        const std::byte* const address = at + int64_t{element} * step + 4 * i % kSize;
        if (element < left) word |= uint32_t{load<Part>(address)} << (8 * byte);
      }
      if (index == kFoldWords - 1) {
        at += int64_t{kPerRound} * step;
        left -= kPerRound;
        // Or the compiler keeps each multiple of it from round to round, and runs out of registers.
        forget_value(step);
      }
      return word;
    }

    uint64_t position;
    const std::byte* at;  // The round's first element.
    int32_t left;         // From there.
    int32_t step;
  };

  TENON_DEVICE Cursor start(uint32_t block, uint32_t thread, uint32_t rounds) const {
    const Division own = row_count.divide(uint64_t{block} * kThreads + thread);
    const auto column = static_cast<int64_t>(own.quotient * rounds) * kPerRound;
    const int64_t left = std::clamp(along.size - column, int64_t{0}, int64_t{INT32_MAX});
    const auto index =
        own.remainder * static_cast<uint64_t>(along.size) + static_cast<uint64_t>(column);
    return {index * sizeof(Element),
            data + (rows.offsets(own.remainder)[0] + column * along.stride[0]),
            static_cast<int32_t>(left), static_cast<int32_t>(along.stride[0])};
  }

  const std::byte* data;
  Loop<1>::Axis along;  // Its stride fits 32 bits.
  Divider row_count;
  Indexer<1> rows;
};

template <class Reader>
struct CrcFoldKernel {
  struct Shared {
    CrcMultiplier past_spacing;
    uint32_t sum;
  };

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& shared) const {
    block.phase([&](uint32_t thread) {
      constexpr uint32_t kPastSpacing = crc_advance(kCrcOne, Reader::kSpacing);
      shared.past_spacing.set(thread, kPastSpacing);
      if (thread == 0) shared.sum = 0;
    });
    sum.add_terms(block, shared.sum, [&](uint32_t thread) {
      auto cursor = reader.start(block.index(), thread, rounds);
      uint32_t remainder[kFoldWords] = {};
      TENON_NO_UNROLL
      for (uint32_t round = 0; round < rounds; ++round) fold_round(cursor, remainder);

      uint32_t word = 0;
      TENON_UNROLL
      for (const uint32_t coefficient : remainder) {
        word = shared.past_spacing.times(word) ^ coefficient;
      }
      return CrcTerm{word,
                     cursor.position + (uint64_t{rounds} * kFoldWords - 1) * Reader::kSpacing};
    });
  }

  CrcSum sum;
  Reader reader;
  uint32_t rounds;

 private:
  /// Long division, highest degree first. Instead of shifting the remainder, each step starts one
  /// place further into it, so after a round all are back where they were.
  template <class Cursor>
  TENON_DEVICE static void fold_round(Cursor& cursor, uint32_t (&remainder)[kFoldWords]) {
    constexpr uint32_t kInFlight = Reader::kInFlight;
    TENON_UNROLL
    for (uint32_t first = 0; first < kFoldWords; first += kInFlight) {
      uint32_t words[kInFlight];
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i) words[i] = cursor.next(first + i);
      TENON_UNROLL
      for (uint32_t i = first; i < first + kInFlight; ++i) {
        const uint32_t overflow = remainder[i];
        remainder[i] = words[i - first];
        TENON_UNROLL
        for (uint32_t degree = 0; degree < kFoldWords; ++degree) {
          if ((kCrcPolynomial & kCrcOne >> degree) != 0)
            remainder[(i - degree) % kFoldWords] ^= overflow;
        }
      }
    }
  }
};

// The remainder and the loads in flight take 48 registers, which leaves a strided cursor too few.
// Narrow elements take a register each until they are joined.
template <>
inline constexpr uint32_t kBlocksPerMultiprocessor<CrcFoldKernel<RowsReader>> = 3;
template <class Element>
inline constexpr uint32_t kBlocksPerMultiprocessor<CrcFoldKernel<TransposedReader<Element>>> =
    sizeof(Element) < 4 ? 2 : 3;

}  // namespace tenon::detail::cuda
