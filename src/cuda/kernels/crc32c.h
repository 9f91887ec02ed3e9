// CRC32C in parallel. The input is cut into rows of one vector per thread of the grid. Each thread
// folds its column into four words, shifts them to where the input ends, and all are xored.
#pragma once

#include <array>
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

/// Entry i shifts a CRC past i steps of `bytes` bytes.
template <size_t kCount>
constexpr std::array<uint32_t, kCount> crc_shifts(uint64_t bytes) {
  const uint32_t step = crc_advance(kCrcOne, bytes);
  std::array<uint32_t, kCount> shifts{kCrcOne};
  for (size_t i = 1; i < kCount; ++i) shifts[i] = crc_multiply(step, shifts[i - 1]);
  return shifts;
}

inline constexpr uint32_t kMaxCrcBlocks = 1024;
inline constexpr uint64_t kCrcBlockBytes = uint64_t{kThreads} * kVectorBytes;
TENON_DEVICE_TABLE auto kPastThreads = crc_shifts<kThreads>(kVectorBytes);
TENON_DEVICE_TABLE auto kPastBlocks = crc_shifts<kMaxCrcBlocks>(kCrcBlockBytes);

struct CrcKernel {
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
    block.phase([&](uint32_t thread) {
      const Words column =
          fold_column(block.index() * kThreads + thread, block.count() * kThreads, shared.past_row);
      uint32_t sum = 0;
      TENON_UNROLL
      for (const uint32_t word : column.lanes) sum = shared.past_word.times(sum ^ word);
      atomic_xor(&shared.sum, crc_multiply(sum, kPastThreads[kThreads - 1 - thread]));
    });
    block.phase([&](uint32_t thread) {
      if (thread != 0) return;
      const uint32_t sum = crc_multiply(shared.sum, kPastBlocks[block.count() - 1 - block.index()]);
      atomic_xor(out, crc_multiply(sum, to_end));
    });
  }

  uint32_t* out;
  Sequence input;
  uint64_t padded_vectors;  // Whole rows.
  uint32_t past_row;
  uint32_t to_end;  // Shifts from the end of the last row to the end of the message.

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
