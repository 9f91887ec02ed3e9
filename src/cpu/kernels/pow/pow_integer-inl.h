// The dense pow kernels for integers: square and multiply, across lanes.
// NOLINTBEGIN(misc-definitions-in-headers)

template <class V>
HWY_INLINE V wrapping_product(V a, V b) {
  if constexpr (sizeof(TFromV<V>) == 1) {
    // There is no multiplier for bytes, so the even and the odd ones each use that for pairs.
    const DFromV<V> d;
    const Repartition<uint16_t, decltype(d)> pairs;
    const auto high = Set(pairs, 0xff00);
    const auto even = BitCast(pairs, a) * BitCast(pairs, b);
    const auto odd = ShiftRight<8>(BitCast(pairs, a)) * (BitCast(pairs, b) & high);
    return BitCast(d, AndNot(high, even) | odd);
  } else {
    return a * b;
  }
}

/// Raises several vectors side by side, to hide the multiplier's latency. `x` becomes the result.
template <class D, size_t kCount>
HWY_INLINE void integer_power(D d, Vec<D> (&x)[kCount], const Vec<D> (&y)[kCount]) {
  const auto one = Set(d, 1);
  Vec<D> square[kCount];
  auto bits_left = Zero(d);
#pragma GCC unroll 4
  for (size_t k = 0; k < kCount; ++k) {
    square[k] = x[k];
    x[k] = IfThenElse(TestBit(y[k], one), x[k], one);
    bits_left = bits_left | y[k];
  }
  for (auto bit = one; !AllTrue(d, (bits_left = AndNot(bit, bits_left)) == Zero(d));) {
    bit = bit + bit;
#pragma GCC unroll 4
    for (size_t k = 0; k < kCount; ++k) {
      square[k] = wrapping_product(square[k], square[k]);
      x[k] = IfThenElse(TestBit(y[k], bit), wrapping_product(x[k], square[k]), x[k]);
    }
  }
}

template <class T>
void pow_integer(const DenseOutput& to, DenseInput base, DenseInput exponent) {
  const size_t count = to.count;
  using D = ScalableTag<T>;
  const D d;
  constexpr size_t kStep = MaxLanes(d);
  T* const out = static_cast<T*>(to.data);
  HWY_ALIGN T room[2 * kStep];
  const auto x = Source<T>::of(base, room);
  const auto y = Source<T>::of(exponent, room + kStep);
  size_t i = 0;
  for (; i + 4 * kStep <= count; i += 4 * kStep) {
    Vec<D> values[] = {x[i], x[i + kStep], x[i + 2 * kStep], x[i + 3 * kStep]};
    integer_power(d, values, {y[i], y[i + kStep], y[i + 2 * kStep], y[i + 3 * kStep]});
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; ++k) StoreU(values[k], d, out + i + k * kStep);
  }
  for (; i < count; i += kStep) {
    const size_t size = std::min(kStep, count - i);
    Vec<D> values[] = {x.from(i).first(size)};
    integer_power(d, values, {y.from(i).first(size)});
    store_first(values[0], d, out + i, size);
  }
}

bool has_negative(const std::byte* from, int64_t bytes, int64_t element) {
  const ScalableTag<uint8_t> d;
  const auto* const in = reinterpret_cast<const uint8_t*>(from);
  const auto count = static_cast<size_t>(bytes);
  const size_t step = Lanes(d);
  auto seen = Zero(d);
  size_t i = 0;
  for (; i + 4 * step <= count; i += 4 * step) {
    seen = seen | ((LoadU(d, in + i) | LoadU(d, in + i + step)) |
                   (LoadU(d, in + i + 2 * step) | LoadU(d, in + i + 3 * step)));
  }
  for (; i < count; i += step) {
    seen = seen | load_first(d, in + i, std::min(step, count - i), Zero(d));
  }
  const auto last_byte = Set(d, static_cast<uint8_t>(element - 1));
  return !AllFalse(d, And(TestBit(seen, Set(d, 0x80)), (Iota(d, 0) & last_byte) == last_byte));
}

bool convert_small(float* to, const std::byte* from, size_t count, bool is_signed) {
  const ScalableTag<uint64_t> d;
  const ScalableTag<int32_t> words;
  const ScalableTag<float> floats;
  const auto* const in = reinterpret_cast<const uint64_t*>(from);
  const auto offset = Set(d, is_signed ? 1 << 23 : 0);
  auto seen = Zero(d);
  const auto narrow = [&](Vec<decltype(d)> a, Vec<decltype(d)> b) HWY_ATTR {
    seen = seen | ((a + offset) | (b + offset));
    return ConvertTo(floats, ConcatEven(words, BitCast(words, b), BitCast(words, a)));
  };
  size_t i = 0;
  for (; i + Lanes(floats) <= count; i += Lanes(floats)) {
    StoreU(narrow(LoadU(d, in + i), LoadU(d, in + i + Lanes(d))), floats, to + i);
  }
  for (; i < count; i += Lanes(d)) {
    const size_t size = std::min(Lanes(d), count - i);
    store_first(narrow(load_first(d, in + i, size, Zero(d)), Zero(d)), floats, to + i, size);
  }
  return AllTrue(d, ShiftRight<24>(seen) == Zero(d));
}

// NOLINTEND(misc-definitions-in-headers)
