// Fills and copies one dense run. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

void fill_by_pattern(std::byte* to, int64_t bytes, const Pattern& pattern) {
  const auto* const source = reinterpret_cast<const std::byte*>(pattern.data());
  if (bytes < 16) return copy_short<16>(to, source, bytes);
  for (int64_t i = 0; i < bytes - 16; i += 16) std::memcpy(to + i, source, 16);
  std::memcpy(to + bytes - 16, source, 16);
}

/// Like memcpy, which compilers expand to no more than 16 bytes at a time.
template <int64_t kSize>
HWY_INLINE void copy_fixed(std::byte* to, const std::byte* from) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kSize > 16) {
    const CappedTag<uint8_t, size_t{kSize}> d;
#pragma GCC unroll 16
    for (int64_t i = 0; i < kSize; i += kVector) store(load(d, from + i), to + i);
    return;
  }
#endif
  std::memcpy(to, from, kSize);
}

/// Copies kSize to 2 * kSize bytes, as a head and a tail that may overlap.
template <int64_t kSize>
HWY_INLINE void copy_ends(std::byte* to, const std::byte* from, int64_t bytes) {
  copy_fixed<kSize>(to, from);
  constexpr int64_t kShortTail = kSize < kCacheLine ? kSize : kSize / 2;
  bytes <= kSize + kShortTail
      ? copy_fixed<kShortTail>(to + bytes - kShortTail, from + bytes - kShortTail)
      : copy_fixed<kSize>(to + bytes - kSize, from + bytes - kSize);
}

#if HWY_TARGET == HWY_SCALAR

void fill(std::byte* to, int64_t bytes, const Pattern& pattern, Stores /*stores*/) {
  fill_by_pattern(to, bytes, pattern);
}

void copy(std::byte* to, const std::byte* from, int64_t bytes, Stores /*stores*/) {
  std::memcpy(to, from, static_cast<size_t>(bytes));
}

#else

/// The bytes up to the next multiple of kAlignment, from 1 to kAlignment.
template <int64_t kAlignment>
int64_t to_boundary(const std::byte* p) {
  return kAlignment - static_cast<int64_t>(reinterpret_cast<uintptr_t>(p) % kAlignment);
}

void fill(std::byte* to, int64_t bytes, const Pattern& pattern, Stores stores) {
  if (bytes < kVector) return fill_by_pattern(to, bytes, pattern);
  const Bytes d;
  const auto ends = vector_of(d, pattern);
  store(ends, to);
  store(ends, to + bytes - kVector);

  // The rest is aligned, which may start it partway through the pattern.
  int64_t i = to_boundary<kVector>(to);
  const auto phase = (Iota(d, 0) + Set(d, static_cast<uint8_t>(i))) & Set(d, 15);
  const auto body = TableLookupBytes(ends, phase);
  auto* const out = reinterpret_cast<uint8_t*>(to);
  if (stores == Stores::kStreamed && bytes >= kLeastStreamed) {
    for (; i < to_boundary<kCacheLine>(to); i += kVector) Store(body, d, out + i);
    for (; i + kCacheLine <= bytes; i += kCacheLine) {
      for (int64_t k = 0; k < kCacheLine; k += kVector) Stream(body, d, out + i + k);
    }
  }
#if HWY_ARCH_X86_64
  // The string instruction does not read the lines that it overwrites.
  if (stores >= Stores::kInL3 && bytes - i >= kLeastStringFill && pattern[0] == pattern[1]) {
    const uint64_t word = std::rotr(pattern[0], static_cast<int>(8 * (i % 8)));
    uint8_t* next = out + i;
    int64_t count = (bytes - i) / 8;
    asm volatile("rep stosq" : "+D"(next), "+c"(count) : "a"(word) : "memory");
    return;
  }
#endif
#pragma GCC unroll 4
  for (; i < bytes - kVector; i += kVector) Store(body, d, out + i);
}

/// Stores whole cache lines, but for the first and the last.
HWY_INLINE void copy_lines(std::byte* to, const std::byte* from, int64_t bytes) {
  copy_fixed<kCacheLine>(to, from);
  int64_t i = to_boundary<kCacheLine>(to);
  for (; i < bytes - 2 * kCacheLine; i += 2 * kCacheLine) {
    copy_fixed<2 * kCacheLine>(to + i, from + i);
  }
  if (i < bytes - kCacheLine) copy_fixed<kCacheLine>(to + i, from + i);
  copy_fixed<kCacheLine>(to + bytes - kCacheLine, from + bytes - kCacheLine);
}

/// Whole cache lines.
template <int64_t kSize>
HWY_INLINE void stream_fixed(std::byte* to, const std::byte* from) {
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSize; i += kVector) {
    Stream(load(Bytes(), from + i), Bytes(), reinterpret_cast<uint8_t*>(to + i));
  }
}

HWY_NOINLINE void stream(std::byte* to, const std::byte* from, int64_t bytes) {
  const auto stream_line = [&](int64_t at)
                               HWY_ATTR { stream_fixed<kCacheLine>(to + at, from + at); };
  int64_t i = to_boundary<kCacheLine>(to) % kCacheLine;
  copy_short(to, from, i);
  if (bytes >= kLeastMultiStream) {
    // Several streams that lie far apart keep more of the memory busy.
    constexpr int64_t kStreams = 4;
    const int64_t apart = (bytes - i) / kStreams & -kCacheLine;
    for (int64_t done = 0; done < apart; done += kCacheLine) {
      for (int64_t k = 0; k < kStreams; ++k) stream_line(i + k * apart + done);
    }
    i += kStreams * apart;
  }
  for (; i + kCacheLine <= bytes; i += kCacheLine) stream_line(i);
  copy_short(to + i, from + i, bytes - i);
}

HWY_NOINLINE void copy_beyond_l1(std::byte* to, const std::byte* from, int64_t bytes) {
#if HWY_TARGET == HWY_AVX3
  // glibc stops using the string instruction at L2, but on Zen 5 it is the best in L3 too.
  // Zen 4's is reported to be very slow if `to` is just past `from` within a page.
  if ((reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) - 1) % 4096 >= 63) {
    copy_fixed<kCacheLine>(to, from);
    const int64_t head = to_boundary<kCacheLine>(to);
    to += head;
    from += head;
    bytes -= head;
    asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
    return;
  }
#endif
  std::memcpy(to, from, static_cast<size_t>(bytes));
}

HWY_INLINE void copy(std::byte* to, const std::byte* from, int64_t bytes, Stores stores) {
  if (bytes <= 2 * kCacheLine) return copy_ends<kCacheLine>(to, from, bytes);
  if (stores == Stores::kStreamed && bytes >= kLeastStreamed) return stream(to, from, bytes);
  if (stores != Stores::kInL1 && bytes >= kLeastStringCopy) return copy_beyond_l1(to, from, bytes);
  copy_lines(to, from, bytes);
}

#endif

// NOLINTEND(misc-definitions-in-headers)
