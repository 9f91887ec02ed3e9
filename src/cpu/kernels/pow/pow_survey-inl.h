// Finds which kinds of input a block of float pow has, so that it takes only the steps they need.
// NOLINTBEGIN(misc-definitions-in-headers)

/// The unbiased exponent field, whatever the sign. Zero gives some number below the normal range.
template <class D, class V, class T = TFromD<D>>
HWY_INLINE V octave_of_magnitude([[maybe_unused]] D d, V x) {
#if HWY_TARGET == HWY_AVX3  // Highway 1.0 lacks this instruction.
  if constexpr (sizeof(T) == 4) {
    return V{_mm512_maskz_getexp_ps(0xffff, x.raw)};
  } else {
    return V{_mm512_maskz_getexp_pd(0xff, x.raw)};
  }
#else
  return octave_of(d, Abs(x));
#endif
}

/// Every shortcut exponent has at most one bit of mantissa. This gives the others, left-aligned.
template <class D, class V>
HWY_INLINE auto mantissa_tail(D /*d*/, V y) {
  return ShiftLeft<8 * sizeof(TFromD<D>) - Format<TFromD<D>>::kMantissa + 1>(
      BitCast(RebindToUnsigned<D>(), y));
}

struct Survey {
  bool zeros;
  bool signs;
  bool shortcuts;           ///< It may be true of exponents such as 4, which have none.
  bool roots;               ///< Some exponent may be 0.5 or -0.5. False without shortcuts.
  bool negative_exponents;  ///< False without shortcuts.
  bool moderate;            ///< Every base but zero is within kModerate of 1.
  bool in_range;  ///< Every base but zero is a normal number, and its result is sure to be.
};

/// Sets `least` and `most` to the extreme keys of some pairs of vectors, compared as 32-bit words.
template <class Word, class T, class V, class LeastKey, class MostKey>
HWY_INLINE void find_extremes(const T* values, size_t count, V& least, LeastKey least_key, V& most,
                              MostKey most_key) {
  const ScalableTag<T> d;
  const ScalableTag<Word> words;
  // Two of each, since one step's result is not ready for the next.
  using Pair = Abreast<Vec<decltype(words)>, 2>;
  Pair low = BitCast(words, least_key(LoadU(d, values)));
  Pair high = BitCast(words, most_key(LoadU(d, values)));
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += 2 * Lanes(d)) {
    TENON_EACH (k, 2) {
      const V v = LoadU(d, values + i + k * Lanes(d));
      low[k] = Min(low[k], BitCast(words, least_key(v)));
      high[k] = Max(high[k], BitCast(words, most_key(v)));
    }
  }
  least = BitCast(d, Min(low[0], low[1]));
  most = BitCast(d, Max(high[0], high[1]));
}

/// Each lane keeps bounds of its own. For a double only their upper words mean anything.
template <class T>
HWY_INLINE Survey survey_block(const T* x, size_t bases, Source<T> y, size_t count) {
  using F = Format<T>;
  const ScalableTag<T> d;
  const RebindToUnsigned<decltype(d)> du;
  const ScalableTag<uint32_t> words;
  using V = Vec<decltype(d)>;
  const auto same = [](V v) HWY_ATTR { return v; };
  const auto magnitude = [](V v) HWY_ATTR { return Abs(v); };
  const auto has_sign = [&](V v) HWY_ATTR {
    return !AllFalse(du, TestBit(BitCast(du, v), BitCast(du, SignBit(d))));
  };
  Survey survey = {};

  V least;
  V most;
  find_extremes<uint32_t>(x, bases, least, same, most, same);
  survey.signs = has_sign(most);
  if (survey.signs) {
    // Unsigned order found the least positive base and the largest negative one. This finds the
    // others.
    V other_least;
    V other_most;
    find_extremes<int32_t>(x, bases, other_least, same, other_most, same);
    least = BitCast(d, Min(BitCast(words, Abs(least)), BitCast(words, Abs(other_least))));
    most = BitCast(d, Max(BitCast(words, Abs(most)), BitCast(words, Abs(other_most))));
  }
  survey.zeros = !AllFalse(d, least < Set(d, F::kLeastNormal));
  if (survey.zeros) {
    // Zero wraps round to the largest key.
    const auto less_one = [&](V v) HWY_ATTR { return BitCast(du, Abs(v)) - Set(du, 1); };
    V unused;
    find_extremes<uint32_t>(x, bases, least, less_one, unused, same);
    const auto one = BitCast(words, Set(d, T{1}));
    least = BitCast(d, Min(BitCast(words, least), one));
    most = BitCast(d, Max(BitCast(words, most), one));
  }

  // A repeated exponent that has a shortcut takes another loop.
  V most_exponent = Abs(y[0]);
  if (y.mask != 0) {
    const auto has_zero = [&](V key) HWY_ATTR {
      return !AllFalse(du, ShiftRight<8 * sizeof(T) - 32>(BitCast(du, key)) == Zero(du));
    };
    V key;
    find_extremes<uint32_t>(y.data, count, key, TENON_LIFT(mantissa_tail(d, v...)), most_exponent,
                            magnitude);
    survey.shortcuts = has_zero(key);
    if (survey.shortcuts) {
      const auto from_half = [&](V v) HWY_ATTR { return Abs(v) ^ Set(d, T{0.5}); };
      V most_negative;
      find_extremes<uint32_t>(y.data, count, key, from_half, most_negative, same);
      survey.roots = has_zero(key);
      survey.negative_exponents = has_sign(most_negative);
    }
  }

  // An infinite base or a NaN fails each comparison.
  const V below = Neg(octave_of_magnitude(d, least));
  const V above = octave_of_magnitude(d, most);
  const auto within = [&](V octaves)
                          HWY_ATTR { return AllTrue(d, And(below < octaves, above < octaves)); };
  survey.moderate = within(octave_of(d, Set(d, F::kModerate)));
  survey.in_range =
      within(Set(d, T(F::kBias))) &&
      AllTrue(d, (Max(below, above) + Set(d, T{1})) * most_exponent < Set(d, F::kSafeRange - 1));
  return survey;
}

// NOLINTEND(misc-definitions-in-headers)
