// CRC32C with the carry-less multiplier and the CRC instruction both busy, at any vector width.
//
// Include it in a namespace that has, for one instruction set:
//   crc_step(state, word)         the CRC instruction, for words of 1, 2, 4 and 8 bytes
//   multiply(a, b)                the carry-less product of two 32-bit numbers
//   Vector, load(from)            a vector of 128-bit lanes, which has ^
//   each_lane(low, high)          a vector with those halves in every lane
//   first_word(state)             a vector that is zero but for its first 32 bits
//   fold(v, factors, next)        low * low ^ high * high ^ next, lane by lane
//   sum_of_lanes(v)               the xor of its lanes, as two words
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kVector = sizeof(Vector);

template <size_t kBytes>
TENON_CRC_INLINE void prefetch(const std::byte* from) {
#pragma GCC unroll 8
  for (size_t i = 0; i < kBytes; i += 64) __builtin_prefetch(from + i);
}

template <class Word>
TENON_CRC_INLINE uint32_t step_over(uint32_t state, const std::byte* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return crc_step(state, word);
}

template <size_t kBytes>
TENON_CRC_INLINE uint32_t step_over_words(uint32_t state, const std::byte* from) {
#pragma GCC unroll 8
  for (size_t i = 0; i < kBytes; i += 8) state = step_over<uint64_t>(state, from + i);
  return state;
}

/// The CRC instruction alone.
TENON_CRC_INLINE uint32_t serial(uint32_t state, const std::byte* from, size_t bytes) {
  for (; bytes >= 64; from += 64, bytes -= 64) state = step_over_words<64>(state, from);
  if (bytes == 0) return state;
  if (bytes & 32) state = step_over_words<32>(state, std::exchange(from, from + 32));
  if (bytes & 16) state = step_over_words<16>(state, std::exchange(from, from + 16));
  if (bytes & 8) state = step_over<uint64_t>(state, std::exchange(from, from + 8));
  if (bytes & 4) state = step_over<uint32_t>(state, std::exchange(from, from + 4));
  if (bytes & 2) state = step_over<uint16_t>(state, std::exchange(from, from + 2));
  if (bytes & 1) state = step_over<uint8_t>(state, from);
  return state;
}

/// Multiplying a word by this and taking its CRC moves it `bytes` forward.
constexpr uint32_t factor(size_t bytes) { return crc_shift(kCrcOne, 8 * bytes - 33); }

/// Moves each lane of `sum` kBytes forward, onto `next`.
template <size_t kBytes>
TENON_CRC_INLINE Vector fold_by(Vector sum, Vector next) {
  constexpr uint32_t kLow = factor(kBytes + 8);
  constexpr uint32_t kHigh = factor(kBytes);
  return fold(sum, each_lane(kLow, kHigh), next);
}

/// The state after the bytes that a vector stands for.
TENON_CRC_INLINE uint32_t reduce(Vector sum) {
  // Every lane but the last moves onto that one, which a mask picks out.
  struct Constants {
    std::array<uint64_t, kVector / 8> factors, last_lane;
  };
  alignas(kVector) static constexpr Constants kConstants = [] {
    Constants constants = {};
    for (size_t i = 0; i + 2 < kVector / 8; ++i) constants.factors[i] = factor(kVector - 8 - 8 * i);
    constants.last_lane[kVector / 8 - 2] = constants.last_lane[kVector / 8 - 1] = ~uint64_t{0};
    return constants;
  }();
  if constexpr (kVector > 16) {
    sum = fold(sum, load(&kConstants.factors), sum & load(&kConstants.last_lane));
  }
  const std::array<uint64_t, 2> words = sum_of_lanes(sum);
  return crc_step(crc_step(0, words[0]), words[1]);
}

/// One vector that stands for several consecutive ones. No fold waits for another's product.
template <size_t kCount, size_t kFirst = 0>
TENON_CRC_INLINE Vector join(const Vector (&vectors)[kCount]) {
  if constexpr (kFirst + 1 == kCount) {
    return vectors[kFirst];
  } else {
    constexpr size_t kDistance = (kCount - 1 - kFirst) * kVector;
    return fold_by<kDistance>(vectors[kFirst], join<kCount, kFirst + 1>(vectors));
  }
}

/// Moves sums forward onto as many next vectors, with the multiplier.
struct Folded {
  template <size_t kSums>
  static TENON_CRC_INLINE void advance(Vector (&sums)[kSums], const std::byte* next,
                                       size_t first = 0) {
#pragma GCC unroll 8
    for (size_t k = first; k < kSums; ++k) {
      sums[k] = fold_by<kSums * kVector>(sums[k], load(next + k * kVector));
    }
  }
};

template <size_t kSums>
TENON_CRC_INLINE void start(Vector (&sums)[kSums], uint32_t state, const std::byte* from) {
#pragma GCC unroll 8
  for (size_t k = 0; k < kSums; ++k) sums[k] = load(from + k * kVector);
  sums[0] ^= first_word(state);
}

/// Vectors alone, kSums at a time. Needs that many.
template <class Method, size_t kSums, bool kPrefetch>
TENON_CRC_INLINE uint32_t vectors(uint32_t state, const std::byte* from, size_t bytes) {
  constexpr size_t kStep = kSums * kVector;
  Vector sums[kSums];
  start(sums, state, from);
  size_t done = kStep;
  for (; done + kStep <= bytes; done += kStep) {
    if constexpr (kPrefetch)
      prefetch<kStep>(from + std::min(done + tuning::kCrcLookAhead, bytes - kStep));
    Method::advance(sums, from + done);
  }
  Vector sum = join(sums);
  for (; done + kVector <= bytes; done += kVector) sum = fold_by<kVector>(sum, load(from + done));
  return serial(reduce(sum), from + done, bytes - done);
}

/// Hands the first few bytes of a long input to the CRC instruction, so that vectors are aligned.
TENON_CRC_INLINE uint32_t align(uint32_t state, const std::byte*& from, size_t& bytes) {
  const size_t unaligned =
      bytes < tuning::kLeastAlignedCrc ? 0 : (0 - reinterpret_cast<uintptr_t>(from)) % kVector;
  bytes -= unaligned;
  return serial(state, std::exchange(from, from + unaligned), unaligned);
}

/// Each step folds kSums vectors, and gives kStreamBytes to each of kStreams CRC instructions.
template <size_t kSums, size_t kStreams, size_t kStreamBytes>
struct Hybrid {
  static constexpr size_t kStep = kSums * kVector + kStreams * kStreamBytes;
  static constexpr size_t kMostSteps = 64;

  /// kAdvance[n] moves a state forward by n + 1 steps of one stream.
  static constexpr auto kAdvance = [] {
    std::array<uint32_t, kStreams* kMostSteps> table = {factor(kStreamBytes)};
    const uint32_t one_step = crc_advance(kCrcOne, kStreamBytes);
    for (size_t n = 1; n < table.size(); ++n) table[n] = crc_multiply(table[n - 1], one_step);
    return table;
  }();

  /// A block is the vectors of every step, then `extra` more, then each stream in turn. It can
  /// prefetch as many bytes, from `ahead`.
  template <bool kPrefetch>
  static TENON_CRC_INLINE uint32_t block(uint32_t state, const std::byte* from, size_t steps,
                                         size_t extra, const std::byte* ahead) {
    const size_t stream_length = steps * kStreamBytes;
    const std::byte* streams = from + (steps * kSums + extra) * kVector;
    uint32_t states[kStreams] = {};
    Vector sums[kSums];
    start(sums, state, from);

    for (size_t left = steps;; streams += kStreamBytes) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kStreamBytes; i += 8) {
#pragma GCC unroll 8
        for (size_t k = 0; k < kStreams; ++k) {
          states[k] = step_over<uint64_t>(states[k], streams + k * stream_length + i);
        }
      }
      from += kSums * kVector;
      if constexpr (kPrefetch) prefetch<kStep>(std::exchange(ahead, ahead + kStep));
      if (--left == 0) break;
      Folded::advance(sums, from);
    }

    Vector sum = join(sums);
    for (; extra > 0; --extra, from += kVector) sum = fold_by<kVector>(sum, load(from));
    uint64_t moved = multiply(reduce(sum), kAdvance[kStreams * steps - 1]);
#pragma GCC unroll 8
    for (size_t k = 0; k + 1 < kStreams; ++k) {
      moved ^= multiply(states[k], kAdvance[(kStreams - 1 - k) * steps - 1]);
    }
    return crc_step(0, moved) ^ states[kStreams - 1];
  }

  /// Needs at least one step.
  [[gnu::noinline]] static uint32_t extend_long(uint32_t state, const std::byte* from,
                                                size_t bytes) {
    state = align(state, from, bytes);
    while (bytes >= kStep) {
      const size_t steps = std::min(bytes / kStep, kMostSteps);
      const size_t extra = steps == kMostSteps ? 0 : (bytes - steps * kStep) / kVector;
      const size_t size = steps * kStep + extra * kVector;
      // The hardware cannot predict so many short streams, so each block fetches the next in order.
      state = bytes >= size + tuning::kLeastPrefetchedCrc
                  ? block<true>(state, from, steps, extra, from + size)
                  : block<false>(state, from, steps, extra, nullptr);
      from += size;
      bytes -= size;
    }
    return ~serial(state, from, bytes);
  }

  static uint32_t extend(uint32_t crc, const std::byte* from, size_t bytes) {
    // For a short input, combining the streams costs more than it saves. Then 512-bit vectors work
    // alone, and narrower ones leave it to the CRC instruction.
    constexpr size_t kWorthStreams = std::max<size_t>(
        kStep, kVector == 64 ? tuning::kLeastHybridCrc512 : tuning::kLeastHybridCrc);
    if (bytes < (kVector == 64 ? 4 * kVector : kWorthStreams)) return ~serial(~crc, from, bytes);
    if (bytes >= kWorthStreams) return extend_long(~crc, from, bytes);
    return ~vectors<Folded, 4, false>(~crc, from, bytes);
  }
};

// NOLINTEND(misc-definitions-in-headers)
