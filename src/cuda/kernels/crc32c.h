// CRC32C in parallel. Each thread folds its share of the message into one word, shifts that to
// where the message ends, and all are xored. The kernel here takes any layout; crc_fold.h has
// faster ones.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/kernels/device.h"
#include "cuda/kernels/sequence.h"
#include "tenon/core/crc_polynomial.h"

namespace tenon::detail::cuda {

/// Multiplies by one polynomial, five bits at a time. A table of 32 words has one in each bank of
/// shared memory, so the lookups of a warp never conflict.
class CrcMultiplier {
 public:
  /// Each of a block's threads sets at most one entry.
  TENON_DEVICE void set(uint32_t thread, uint32_t factor) {
    const uint32_t table = thread / 32;
    const uint32_t entry = thread % 32;
    if (table < kTables) tables_[table][entry] = crc_multiply(factor, entry << (5 * table));
  }

  TENON_DEVICE uint32_t times(uint32_t value) const {
    uint32_t product = 0;
    TENON_UNROLL
    for (uint32_t i = 0; i < kTables; ++i) product ^= tables_[i][value >> (5 * i) & 31];
    return product;
  }

 private:
  static constexpr uint32_t kTables = 7;
  static_assert(kTables * 32 <= kThreads);

  uint32_t tables_[kTables][32];
};

/// Entry [d][i] shifts a CRC past i * 256^d bytes.
struct CrcShifts {
  constexpr CrcShifts() {
    for (size_t digit = 0; digit < 4; ++digit) {
      const uint32_t step = crc_advance(kCrcOne, uint64_t{1} << (8 * digit));
      past[digit][0] = kCrcOne;
      for (size_t i = 1; i < 256; ++i) past[digit][i] = crc_multiply(step, past[digit][i - 1]);
    }
  }

  uint32_t past[4][256] = {};
};

TENON_DEVICE_TABLE CrcShifts kCrcShifts;

/// A word that stands for many, as if it were alone in the message at `position`.
struct CrcTerm {
  uint32_t word;
  uint64_t position;  // It may be up to 2^31 - 1 bytes past the end.
};

/// Where the threads' terms go.
struct CrcSum {
  /// Adds term_of(thread) for each thread. `block_sum` is in shared memory, and zero before and
  /// after.
  template <class Block, class TermOf>
  TENON_DEVICE void add_terms(Block& block, uint32_t& block_sum, TermOf term_of) const {
    block.phase([&](uint32_t thread) { atomic_xor(&block_sum, shifted_to_end(term_of(thread))); });
    block.phase([&](uint32_t thread) {
      if (thread != 0) return;
      const uint32_t total = block_sum ^ (block.index() == 0 ? constant : 0);
      block_sum = 0;
      if (!is_only_block) return atomic_xor(out, total);
      store(reinterpret_cast<std::byte*>(out), total);
    });
  }

  TENON_DEVICE uint32_t shifted_to_end(CrcTerm term) const {
    if (term.word == 0) return 0;
    // Shifts repeat with this period, so a shift forward can also go back.
    constexpr uint64_t kPeriod = (uint64_t{1} << 31) - 1;
    auto distance = static_cast<uint32_t>((end + kPeriod - term.position) % kPeriod);
    TENON_NO_UNROLL
    for (uint32_t digit = 0; distance != 0; ++digit, distance >>= 8) {
      term.word = crc_multiply(term.word, kCrcShifts.past[digit][distance & 255]);
    }
    return term.word;
  }

  uint32_t* out;
  uint64_t end;        // Of the message, in bytes from where positions count.
  uint32_t constant;   // The grid's first block adds it.
  bool is_only_block;  // If not, `out` starts as zero.
};

/// The input is cut into rows of one vector for each thread of the grid, and a thread takes a
/// column.
struct CrcKernel {
  static constexpr uint64_t kBlockBytes = uint64_t{kThreads} * kVectorBytes;

  struct Shared {
    CrcMultiplier past_row;
    CrcMultiplier past_word;
    uint32_t sum;
  };

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& shared) const {
    block.phase([&](uint32_t thread) {
      constexpr uint32_t kPastWord = crc_advance(kCrcOne, sizeof(uint32_t));
      shared.past_row.set(thread, past_row);
      shared.past_word.set(thread, kPastWord);
      if (thread == 0) shared.sum = 0;
    });
    sum.add_terms(block, shared.sum, [&](uint32_t thread) {
      const uint32_t first = block.index() * kThreads + thread;
      const uint32_t row = block.count() * kThreads;
      const Words column = fold_column(first, row, shared.past_row);
      uint32_t word = 0;
      TENON_UNROLL
      for (const uint32_t lane : column.lanes) word = shared.past_word.times(word) ^ lane;
      return CrcTerm{word, (padded_vectors - row + first + 1) * kVectorBytes - sizeof word};
    });
  }

  CrcSum sum;
  Sequence input;
  uint64_t padded_vectors;  // Whole rows.
  uint32_t past_row;

 private:
  using Words = Vector<uint32_t>;

  TENON_DEVICE Words fold_column(uint64_t vector, uint64_t row, const CrcMultiplier& shift) const {
    Words state = {};
    const auto fold = [&](const Words& words) {
      TENON_UNROLL
      for (uint32_t i = 0; i < Words::kLanes; ++i) {
        state.lanes[i] = shift.times(state.lanes[i]) ^ words.lanes[i];
      }
    };
    constexpr uint32_t kInFlight = 4;
    for (; vector + (kInFlight - 1) * row < input.flat_vectors(); vector += kInFlight * row) {
      Words loaded[kInFlight];
      TENON_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i) {
        loaded[i] = input.read_flat<uint32_t>(vector + i * row);
      }
      TENON_UNROLL
      for (const Words& words : loaded) fold(words);
    }
    for (; vector < padded_vectors; vector += row) fold(input.read_as<uint32_t>(vector));
    return state;
  }
};

}  // namespace tenon::detail::cuda
