// CRC32C of dense inputs, many in one launch, each of which may be copied as it is read.
//
// The work on all of them is laid end to end and measured in a block's rounds. Each block takes an
// equal share, so a long input is spread over many blocks, and several short ones go to one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cuda/kernels/crc_fold.h"

namespace tenon::detail::cuda {

/// An input is a head of single bytes, aligned words, and a tail of single bytes.
struct DenseMessage {
  /// The rounds that stand for its ends and for reducing its remainders, which take about as long.
  static constexpr uint32_t kRoundsOfEnds = 4;

  constexpr uint64_t words() const { return (bytes - head) / 4; }
  constexpr uint64_t rounds() const {
    return kRoundsOfEnds + divide_up(words(), WordShare::kWordsPerRound);
  }

  const std::byte* from;
  std::byte* to;  // Null, or as far past a multiple of 4 as `from` is.
  uint32_t* crc;  // It starts as zero.
  uint64_t bytes;
  uint32_t head;
  uint32_t first_round;
};

template <uint32_t kCapacity>
struct CrcListKernel {
  static constexpr uint32_t kMostMessages = kCapacity;
  using Shared = CrcFolder<DenseReader>;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& folder) const {
    folder.prepare(block);
    const uint32_t begin = block.index() * share;
    const uint32_t end = begin + share;
    const DenseMessage& first =
        item_at(messages, count, begin, [](const DenseMessage& item) { return item.first_round; });
    TENON_NO_UNROLL
    for (auto i = static_cast<uint32_t>(&first - messages);
         i < count && messages[i].first_round < end; ++i) {
      const DenseMessage& message = messages[i];
      if (message.first_round >= begin) add_ends(block, folder, message);
      const uint32_t words_begin = message.first_round + DenseMessage::kRoundsOfEnds;
      const uint32_t words_end = message.first_round + static_cast<uint32_t>(message.rounds());
      const uint32_t own_begin = std::max(begin, words_begin);
      const uint32_t own_end = std::min(end, words_end);
      if (own_begin < own_end) {
        add_words(block, folder, message, own_begin - words_begin, own_end - own_begin);
      }
    }
  }

  uint32_t share;
  uint32_t count;
  DenseMessage messages[kCapacity];

 private:
  /// A thread takes a byte of the head or the tail, or one of the CRC's two inversions.
  template <class Block>
  TENON_DEVICE static void add_ends(Block& block, Shared& folder, const DenseMessage& message) {
    const CrcSum sum{message.crc, message.bytes, 0, false};
    sum.add_terms(block, folder.block_sum, [&](uint32_t thread) {
      if (thread < 2) return CrcTerm{~uint32_t{0}, thread == 0 ? 0 : message.bytes};
      const uint32_t own = thread - 2;
      const uint64_t position = own < message.head ? own : own + 4 * message.words();
      if (position >= message.bytes) return CrcTerm{};
      const auto byte = load<uint8_t>(message.from + position);
      if (message.to != nullptr) store(message.to + position, byte);
      return CrcTerm{byte, position};
    });
  }

  template <class Block>
  TENON_DEVICE static void add_words(Block& block, Shared& folder, const DenseMessage& message,
                                     uint32_t first_round, uint32_t rounds) {
    const CrcSum sum{message.crc, message.bytes - message.head, 0, false};
    sum.add_terms(block, folder.block_sum, [&](uint32_t thread) {
      const DenseReader reader{message.from + message.head,
                               message.to != nullptr ? message.to + message.head : nullptr,
                               message.words()};
      return folder.fold(reader.start(first_round, thread), rounds);
    });
  }
};

// A copy's addresses and the place in the list leave 64 registers too few.
template <uint32_t kCapacity>
inline constexpr uint32_t kBlocksPerMultiprocessor<CrcListKernel<kCapacity>> = 3;

/// A launch copies all of its parameters, so a few inputs get a kernel with room for only a few.
using CrcFewKernel = CrcListKernel<2048 / sizeof(DenseMessage)>;
using CrcManyKernel = CrcListKernel<(kMaxParameterBytes - 8) / sizeof(DenseMessage)>;

}  // namespace tenon::detail::cuda
