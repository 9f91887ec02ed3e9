// Copies with streaming stores, and folds each vector into the CRC while it is in a register. The
// multiplier is then busy while the memory is, which two passes over a block cannot arrange.
//
// Include it after crc_fold-inl.h, in a namespace that also has stream(v, to) and leave_clean(crc).
// NOLINTBEGIN(misc-definitions-in-headers)

/// Less than a cache line.
TENON_CRC_INLINE uint32_t copy_serially(uint32_t state, std::byte* to, const std::byte* from,
                                        size_t bytes) {
  copy_short(to, from, static_cast<int64_t>(bytes));
  return serial(state, from, bytes);
}

/// Reads kStreams ranges of `bytes` each, a multiple of two cache lines, side by side.
template <size_t kStreams>
TENON_CRC_INLINE uint32_t stream_ranges(uint32_t state, std::byte* to, const std::byte* from,
                                        size_t bytes) {
  constexpr size_t kStep = kStreams == 1 ? 2 * kCacheLine : kCacheLine;
  constexpr size_t kSums = kStep / kVector;
  Vector sums[kStreams][kSums];
  for (size_t s = 0; s < kStreams; ++s) {
    start(sums[s], s == 0 ? state : 0, from + s * bytes);
    for (size_t k = 0; k < kStep; k += kVector)
      stream(load(from + s * bytes + k), to + s * bytes + k);
  }
  for (size_t done = kStep; done < bytes; done += kStep) {
#pragma GCC unroll 4
    for (size_t s = 0; s < kStreams; ++s) {
#pragma GCC unroll 8
      for (size_t k = 0; k < kSums; ++k) {
        const size_t at = s * bytes + done + k * kVector;
        const Vector next = load(from + at);
        stream(next, to + at);
        sums[s][k] = fold_by<kStep>(sums[s][k], next);
      }
    }
  }
  state = reduce(join(sums[0]));
  const uint32_t past_range = kStreams == 1 ? 0 : crc_advance(kCrcOne, bytes);
  for (size_t s = 1; s < kStreams; ++s)
    state = crc_multiply(past_range, state) ^ reduce(join(sums[s]));
  return state;
}

uint32_t stream_and_extend(uint32_t crc, std::byte* to, const std::byte* from, size_t bytes) {
  constexpr size_t kPair = 2 * kCacheLine;
  size_t done = (0 - reinterpret_cast<uintptr_t>(to)) % kCacheLine;
  uint32_t state = copy_serially(~crc, to, from, done);
  if (bytes >= tuning::kLeastMultiStream) {
    // Several streams that lie far apart keep more of the memory busy.
    const size_t apart = (bytes - done) / 4 / kPair * kPair;
    state = stream_ranges<4>(state, to + done, from + done, apart);
    done += 4 * apart;
  }
  if (const size_t pairs = (bytes - done) / kPair * kPair; pairs != 0) {
    state = stream_ranges<1>(state, to + done, from + done, pairs);
    done += pairs;
  }
  if (bytes - done >= kCacheLine) {
    for (size_t k = 0; k < kCacheLine; k += kVector) stream(load(from + done + k), to + done + k);
    state = step_over_words<kCacheLine>(state, from + done);
    done += kCacheLine;
  }
  return leave_clean(~copy_serially(state, to + done, from + done, bytes - done));
}

// NOLINTEND(misc-definitions-in-headers)
