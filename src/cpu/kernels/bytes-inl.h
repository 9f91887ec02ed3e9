// Loads and stores of vectors at any address. Included for each instruction set that has vectors.
// NOLINTBEGIN(misc-definitions-in-headers)

using Bytes = ScalableTag<uint8_t>;
constexpr auto kVector = static_cast<int64_t>(MaxLanes(Bytes()));

template <class D>
HWY_INLINE Vec<D> load(D d, const std::byte* from) {
  return BitCast(d, LoadU(Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class V>
HWY_INLINE void store(V v, std::byte* to) {
  const Repartition<uint8_t, DFromV<V>> d;
  StoreU(BitCast(d, v), d, reinterpret_cast<uint8_t*>(to));
}

/// The pattern, repeated to fill a vector.
template <class D>
HWY_INLINE Vec<D> vector_of(D d, const Pattern& pattern) {
  const Repartition<uint64_t, D> words;
  return BitCast(d, OddEven(Set(words, pattern[1]), Set(words, pattern[0])));
}

// NOLINTEND(misc-definitions-in-headers)
