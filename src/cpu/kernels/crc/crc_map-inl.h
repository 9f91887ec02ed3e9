// Moves CRC sums forward with GFNI's bit matrices, on AMD twice as fast as the multiplier.
//
// The bytes at one place in four consecutive vectors are 32 bits that can stand for any state. So
// moving those vectors forward is a linear map of each such four bytes, the same at every place.
//
// Include it after crc_fold-inl.h, in a namespace that also has:
//   map_bytes(v, matrix)   bit i of each byte b becomes the parity of b & matrix's byte 7 - i
//   xor3(a, b, c)          a ^ b ^ c
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kMapped = 4;

/// What one of the 32 bits adds to a state that lies `bytes` past the last of the four vectors.
constexpr uint32_t weight_of(size_t bit, size_t bytes) {
  return crc_advance(1U << bit % 8, (kMapped - 1 - bit / 8) * kVector + bytes);
}

/// matrices[to][from] gives vector `from`'s share of vector `to`, `bytes` further on.
constexpr auto byte_matrices(size_t bytes) {
  // Gauss-Jordan elimination. The low half of a row is a state, and the high half the bits that
  // make it. At the end, row i makes the state 1 << i.
  std::array<uint64_t, 32> rows = {};
  for (size_t bit = 0; bit < 32; ++bit) rows[bit] = uint64_t{1} << (32 + bit) | weight_of(bit, 0);
  for (size_t i = 0; i < 32; ++i) {
    for (size_t k = i + 1; (rows[i] >> i & 1) == 0; ++k) std::swap(rows[i], rows.at(k));
    for (size_t k = 0; k < 32; ++k) rows[k] ^= k == i ? 0 : rows[i] * (rows[k] >> i & 1);
  }

  std::array<std::array<uint64_t, kMapped>, kMapped> matrices = {};
  for (size_t from = 0; from < 32; ++from) {
    const uint32_t state = weight_of(from, bytes);
    uint64_t bits = 0;
    for (size_t i = 0; i < 32; ++i) bits ^= (rows[i] >> 32) * (state >> i & 1);
    for (size_t to = 0; to < 32; ++to) {
      matrices[to / 8][from / 8] |= (bits >> to & 1) << (8 * (7 - to % 8) + from % 8);
    }
  }
  return matrices;
}

/// Like Folded, but the first four sums are mapped.
struct Mapped {
  template <size_t kSums>
  static TENON_CRC_INLINE void advance(Vector (&sums)[kSums], const std::byte* next) {
    static constexpr auto kMatrices = byte_matrices(kSums * kVector);
    const Vector old[kMapped] = {sums[0], sums[1], sums[2], sums[3]};
#pragma GCC unroll 4
    for (size_t to = 0; to < kMapped; ++to) {
      const auto& row = kMatrices[to];
      const Vector half =
          xor3(map_bytes(old[0], row[0]), map_bytes(old[1], row[1]), load(next + to * kVector));
      sums[to] = xor3(half, map_bytes(old[2], row[2]), map_bytes(old[3], row[3]));
    }
    Folded::advance(sums, next, kMapped);
  }
};

/// Two folded sums keep the multiplier busy beside the four mapped ones. The CRC instruction would
/// add little, and reading in one stream suits the memory better.
[[gnu::noinline]] uint32_t extend_mapped_long(uint32_t state, const std::byte* from, size_t bytes) {
  state = align(state, from, bytes);
  return ~(bytes < tuning::kLeastPrefetchedCrc
               ? vectors<Mapped, kMapped + 2, false>(state, from, bytes)
               : vectors<Mapped, kMapped + 2, true>(state, from, bytes));
}

uint32_t extend_mapped(uint32_t crc, const std::byte* from, size_t bytes) {
  if (bytes < kMapped * kVector) return ~serial(~crc, from, bytes);
  if (bytes >= tuning::kLeastLongMappedCrc) return extend_mapped_long(~crc, from, bytes);
  return ~vectors<Mapped, kMapped, false>(~crc, from, bytes);
}

// NOLINTEND(misc-definitions-in-headers)
