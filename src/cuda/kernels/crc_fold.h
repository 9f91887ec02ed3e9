// CRC32C by xors alone, which can copy its input on the way.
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
#include "plan/plans.h"

namespace tenon::detail::cuda {

inline constexpr uint32_t kFoldWords = 32;  // What a thread reads in one round.

inline constexpr uint32_t kRoundBytes = kFoldWords * sizeof(uint32_t);

// A Reader gives each thread a Cursor. That knows the `position` of its first word in the message,
// and next(i) gives each round's words in turn. They are kSpacing bytes apart, and zero past the
// end. After each kInFlight of them, copy(words) stores those, if the Reader has somewhere `to`.

/// A block reads a stretch of the message, a word for each thread at a time.
struct WordShare {
  static constexpr uint32_t kSpacing = kThreads * sizeof(uint32_t);
  static constexpr uint64_t kWordsPerRound = uint64_t{kThreads} * kFoldWords;

  TENON_DEVICE WordShare(uint64_t words, uint64_t first_round, uint32_t thread)
      : first(first_round * kWordsPerRound + thread),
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

    TENON_DEVICE void copy(const uint32_t (&loaded)[kInFlight]) {
      if (to == nullptr) return;
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i, to += kSpacing) {
        if (left > static_cast<int32_t>(i - kInFlight)) store(to, loaded[i]);
      }
    }

    uint64_t position;
    const std::byte* at;
    std::byte* to;
    int32_t left;
  };

  TENON_DEVICE Cursor start(uint64_t first_round, uint32_t thread) const {
    const WordShare share(words, first_round, thread);
    const uint64_t position = 4 * share.first;
    return {position, data + position, to != nullptr ? to + position : nullptr, share.count};
  }

  const std::byte* data;
  std::byte* to;
  uint64_t words;
};

/// Evenly spaced rows of evenly spaced words, such as some columns of a matrix.
struct RowsReader {
  static constexpr uint32_t kSpacing = WordShare::kSpacing;
  static constexpr uint32_t kInFlight = 16;

  /// The source, or the copy.
  struct Side {
    std::byte* data;
    int64_t step;
    int64_t pitch;
    // From one of a thread's words to its next.
    int64_t jump;
    int64_t jump_wrapping;
  };

  struct Walk {
    TENON_DEVICE void advance(const RowsReader& reader, const Side& side) {
      column += reader.columns_ahead;
      const bool wraps = column >= static_cast<uint32_t>(reader.row.divisor());
      column -= wraps ? static_cast<uint32_t>(reader.row.divisor()) : 0;
      at += wraps ? side.jump_wrapping : side.jump;
    }

    std::byte* at;
    uint32_t column;
  };

  struct Cursor {
    TENON_DEVICE uint32_t next(uint32_t /*i*/) {
      const uint32_t word = left-- > 0 ? load<uint32_t>(from.at) : 0;
      from.advance(reader, reader.from);
      return word;
    }

    TENON_DEVICE void copy(const uint32_t (&loaded)[kInFlight]) {
      if (reader.to.data == nullptr) return;
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i, to.advance(reader, reader.to)) {
        if (left > static_cast<int32_t>(i - kInFlight)) store(to.at, loaded[i]);
      }
    }

    uint64_t position;
    Walk from;
    Walk to;
    int32_t left;
    const RowsReader& reader;
  };

  /// `along` is a row's words, fewer than 2^31, and `across` the rows. Their strides are by
  /// CopyPlan::Operand.
  RowsReader(std::byte* copy, const std::byte* source, Loop<2>::Axis along, Loop<2>::Axis across)
      : words(static_cast<uint64_t>(along.size * across.size)),
        row(along.size),
        columns_ahead(static_cast<uint32_t>(kThreads % along.size)) {
    const auto side = [&](const std::byte* data, size_t operand) {
      const int64_t step = along.stride[operand];
      const int64_t pitch = across.stride[operand];
      const int64_t jump = kThreads / along.size * pitch + columns_ahead * step;
      return Side{const_cast<std::byte*>(data), step, pitch, jump,
                  jump + pitch - along.size * step};
    };
    to = side(copy, CopyPlan::kTo);
    from = side(source, CopyPlan::kFrom);
  }

  TENON_DEVICE Cursor start(uint32_t block, uint32_t thread, uint32_t rounds) const {
    const WordShare share(words, uint64_t{block} * rounds, thread);
    const Division place = row.divide(share.first);
    const auto walk = [&](const Side& side) {
      const int64_t offset = static_cast<int64_t>(place.quotient) * side.pitch +
                             static_cast<int64_t>(place.remainder) * side.step;
      return Walk{side.data + offset, static_cast<uint32_t>(place.remainder)};
    };
    return {4 * share.first, walk(from), walk(to), share.count, *this};
  }

  uint64_t words;
  Divider row;
  uint32_t columns_ahead;
  Side to;  // If it is null, so are its strides.
  Side from;
};

/// For a transposed input, whose rows lie side by side. A thread reads along a part of one row, and
/// its neighbours along the next rows. A copy is dense, with rows of whole aligned vectors.
template <class Element>
struct TransposedReader {
  static constexpr uint32_t kSpacing = sizeof(uint32_t);
  static constexpr int32_t kSize = sizeof(Element);
  static constexpr int32_t kPerRound = kRoundBytes / kSize;
  static constexpr uint32_t kInFlight = kSize == 1 ? 8 : 16;
  using Part = std::conditional_t<kSize == 8, uint32_t, Element>;  // What one load takes.

  struct Cursor {
    TENON_DEVICE uint32_t next(uint32_t index) {
      const auto i = static_cast<int32_t>(index);
      uint32_t word = 0;
      TENON_UNROLL
      for (int32_t byte = 0; byte < 4; byte += kSize) {
        const int32_t element = (4 * i + byte) / kSize;
        const uint32_t part = element < left ? load<Part>(at + 4 * i % kSize) : 0;
        word += part << (8 * byte);
        if (kSize == 8 && i % 2 == 0) continue;
        // Or the compiler keeps each multiple of the step, and runs out of registers.
        forget_value(step);
        at += step;
      }
      if (index == kFoldWords - 1) left -= kPerRound;
      return word;
    }

    TENON_DEVICE void copy(const uint32_t (&loaded)[kInFlight]) {
      if (to == nullptr) return;
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; i += 4, to += kVectorBytes) {
        const Vector<uint32_t> vector = {{loaded[i], loaded[i + 1], loaded[i + 2], loaded[i + 3]}};
        if (left_to_copy > 0) store(to, vector);
        left_to_copy -= int32_t{kVectorBytes} / kSize;
      }
    }

    uint64_t position;
    const std::byte* at;
    int32_t left;  // From the round's first element.
    int32_t step;
    std::byte* to;
    int32_t left_to_copy;
  };

  TENON_DEVICE Cursor start(uint32_t block, uint32_t thread, uint32_t rounds) const {
    const Division own = row_count.divide(uint64_t{block} * kThreads + thread);
    const auto column = static_cast<int64_t>(own.quotient * rounds) * kPerRound;
    const int64_t left = std::clamp(along.size - column, int64_t{0}, int64_t{INT32_MAX});
    const auto index =
        own.remainder * static_cast<uint64_t>(along.size) + static_cast<uint64_t>(column);
    return {index * sizeof(Element),
            data + (rows.offsets(own.remainder)[0] + column * along.stride[0]),
            static_cast<int32_t>(left),
            static_cast<int32_t>(along.stride[0]),
            to != nullptr ? to + index * sizeof(Element) : nullptr,
            static_cast<int32_t>(left)};
  }

  const std::byte* data;
  std::byte* to;
  Loop<1>::Axis along;  // Its stride fits 32 bits.
  Divider row_count;
  Indexer<1> rows;
};

/// It lives in a block's shared memory, and folds what each thread's Cursor gives.
template <class Reader>
class CrcFolder {
 public:
  template <class Block>
  TENON_DEVICE void prepare(Block& block) {
    block.phase([&](uint32_t thread) {
      constexpr uint32_t kPastSpacing = crc_advance(kCrcOne, Reader::kSpacing);
      past_spacing_.set(thread, kPastSpacing);
      if (thread == 0) block_sum = 0;
    });
  }

  TENON_DEVICE CrcTerm fold(typename Reader::Cursor cursor, uint32_t rounds) const {
    uint32_t remainder[kFoldWords] = {};
    TENON_NO_UNROLL
    for (uint32_t round = 0; round < rounds; ++round) fold_round(cursor, remainder);

    uint32_t word = 0;
    TENON_UNROLL
    for (const uint32_t coefficient : remainder) word = past_spacing_.times(word) ^ coefficient;
    return {word, cursor.position + (uint64_t{rounds} * kFoldWords - 1) * Reader::kSpacing};
  }

  uint32_t block_sum;

 private:
  /// Long division, highest degree first. Instead of shifting the remainder, each step starts one
  /// place further into it, so after a round all are back where they were.
  TENON_DEVICE static void fold_round(typename Reader::Cursor& cursor,
                                      uint32_t (&remainder)[kFoldWords]) {
    constexpr uint32_t kInFlight = Reader::kInFlight;
    TENON_UNROLL
    for (uint32_t first = 0; first < kFoldWords; first += kInFlight) {
      uint32_t words[kInFlight];
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i) words[i] = cursor.next(first + i);
      cursor.copy(words);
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

  CrcMultiplier past_spacing_;
};

/// One strided input. Each thread goes the same number of rounds.
template <class Reader>
struct CrcFoldKernel {
  using Shared = CrcFolder<Reader>;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& folder) const {
    folder.prepare(block);
    sum.add_terms(block, folder.block_sum, [&](uint32_t thread) {
      return folder.fold(reader.start(block.index(), thread, rounds), rounds);
    });
  }

  CrcSum sum;
  Reader reader;
  uint32_t rounds;
};

// The remainder and the loads in flight take 48 registers, which leaves a strided cursor too few.
// Narrow elements take a register each until they are joined.
template <>
inline constexpr uint32_t kBlocksPerMultiprocessor<CrcFoldKernel<RowsReader>> = 3;
template <class Element>
inline constexpr uint32_t kBlocksPerMultiprocessor<CrcFoldKernel<TransposedReader<Element>>> =
    sizeof(Element) < 4 ? 2 : 3;

}  // namespace tenon::detail::cuda
