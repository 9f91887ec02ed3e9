// The dense pow kernel for float32 and float64.
//
// It surveys a block, and then takes it in two short loops, which overlap better than one long
// chain: logarithms, then exponentials. Each does only the work that the block's inputs need.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kBlock = tuning::kPowBlock;

template <class T>
using Group = Abreast<Vec<ScalableTag<T>>, HWY_TARGET == HWY_AVX2 ? 2 : 4>;

/// log2_split of |x| in fewer steps, for a moderate x.
template <class D, class V>
HWY_INLINE Split<V> log2_of_moderate(D d, V x) {
  if (HWY_TARGET != HWY_AVX3) x = Abs(x);  // AVX-512 finds the octave of either sign.
  V centre = centre_of(d, x);
  return log2_near_centre(d, x, centre, each(TENON_LIFT(octave_of_magnitude(d, v...)), centre));
}

/// with_sign for exponents below 2^22, whose parity then shows in the last bit of a sum.
template <class D, class V, class T = TFromD<D>>
HWY_INLINE V with_sign_of_small_power(D d, V x, V y, V magnitude) {
  const V shift = Set(d, T(3ULL << (Format<T>::kMantissa - 1)));
  const V shifted = y + shift;
  const V odd = BitCast(d, ShiftLeft<8 * sizeof(T) - 1>(BitCast(RebindToUnsigned<D>(), shifted)));
  const V if_fractional = IfThenElse(x < Zero(d), quiet_nan(d), magnitude);
  return IfThenElse(shifted - shift == y, magnitude | (odd & x), if_fractional);
}

// These two are with_shortcuts for normal bases and results, which need none of its guards.

template <class D, class V, class T = TFromD<D>>
HWY_INLINE V with_squares_and_cubes(D d, V x, V y, V result) {
  result = IfThenElse(y == Set(d, T{2}), x * x, result);
  return IfThenElse(y == Set(d, T{3}), MulAdd(x * x, x, cube_correction(x)), result);
}

template <class D, class V, class T = TFromD<D>>
HWY_INLINE V with_inverses(D d, V x, V y, V result) {
  const V inverse = Set(d, T{1}) / x;
  result = IfThenElse(y == Set(d, T{-1}), inverse, result);
  return IfThenElse(y == Set(d, T{-2}),
                    MulAdd(inverse, inverse, inverse_square_correction(d, x, inverse)), result);
}

// These two are calls, to keep the code small.

template <class D, class V>
HWY_NOINLINE V any_power(D d, V x, V y) {
  return power_at_extremes(d, x, y);
}

template <class D, class V>
HWY_NOINLINE V with_any_shortcuts(D d, V x, V y, V result) {
  return with_shortcuts(d, x, y, result);
}

/// Any inputs, a vector at a time.
template <class T>
HWY_INLINE void pow_in_one_pass(T* out, Source<T> x, Source<T> y, size_t count) {
  const ScalableTag<T> d;
  for (size_t i = 0; i < count; i += Lanes(d)) {
    const size_t size = std::min(Lanes(d), count - i);
    store_first(power(d, x.from(i).first(size), y.from(i).first(size)), d, out + i, size);
  }
}

/// Raises whole groups, up to a block.
template <class T>
HWY_NOINLINE HWY_FLATTEN void pow_block(T* out, Source<T> x, Source<T> y, size_t count,
                                        Upcoming upcoming) {
  using D = ScalableTag<T>;
  using V = Group<T>;
  const D d;
  constexpr size_t kStep = V::kLanes;
  constexpr size_t kVectors = kStep / MaxLanes(d);
  const size_t bases = x.mask == 0 ? kStep : count;
  Survey survey = survey_block(x.data, bases, y, count);

  // Each loop fetches one input of the next block, so that memory is busy all the time.
  if (upcoming.size == 0)
    upcoming = {reinterpret_cast<const std::byte*>(y.from(kBlock).data), sizeof(T) & y.mask};
  const auto prefetch = [](Upcoming next, size_t i) HWY_ATTR {
    TENON_EACH (k, kStep * sizeof(T) / kCacheLine)
      __builtin_prefetch(next.from(i + k * kCacheLine / sizeof(T)).data);
  };

  HWY_ALIGN T hi[kBlock];
  HWY_ALIGN T lo[kBlock];
  const auto take_logarithms = [&](auto log2) HWY_ATTR {
    for (size_t i = 0; i < bases; i += kStep) {
      prefetch({reinterpret_cast<const std::byte*>(x.data + kBlock), sizeof(T)}, i);
      Split<V> log = log2(V::load(x.data + i));
      log.hi.store(hi + i);
      log.lo.store(lo + i);
    }
  };
  survey.moderate ? take_logarithms(TENON_LIFT(log2_of_moderate(d, v...)))
                  : take_logarithms(TENON_LIFT(log2_split(d, Abs(v)..., V(Zero(d)))));

  const auto exponentiate = [&](size_t i, const V& exponent) HWY_ATTR {
    prefetch(upcoming, i);
    Split<V> log{V::load(hi + (i & x.mask)), V::load(lo + (i & x.mask))};
    return exp2_of_product(d, exponent, log, Zero(RebindToUnsigned<D>()));
  };
  if (survey.in_range && !survey.zeros && !survey.signs && !survey.shortcuts) {
    for (size_t i = 0; i < count; i += kStep)
      exponentiate(i, V::load(y.from(i).data)).value.store(out + i);
    return;
  }
  const bool is_guarded = !survey.in_range || survey.zeros || survey.roots;
  for (size_t i = 0; i < count; i += kStep) {
    V base = V::load(x.from(i).data);
    V exponent = V::load(y.from(i).data);
    Exp2<V> guess = exponentiate(i, exponent);
    V result = guess.value;
    const auto finish = [&](auto step) HWY_ATTR { result = each(step, base, exponent, result); };
    if (survey.zeros) finish(TENON_LIFT(with_zero(d, v...)));
    if (survey.signs)
      survey.in_range ? finish(TENON_LIFT(with_sign_of_small_power(d, v...)))
                      : finish(TENON_LIFT(with_sign(d, v...)));
    if (!survey.in_range) {
      TENON_EACH (k, kVectors) {
        if (!AllTrue(d, is_ordinary(d, base[k], exponent[k], guess.minus_log2[k]))) [[unlikely]] {
          result[k] = any_power(d, base[k], exponent[k]);
        }
      }
    }
    if (survey.shortcuts && is_guarded) {
      finish(TENON_LIFT(with_any_shortcuts(d, v...)));
    } else if (survey.shortcuts) {
      finish(TENON_LIFT(with_squares_and_cubes(d, v...)));
      if (survey.negative_exponents) finish(TENON_LIFT(with_inverses(d, v...)));
    }
    result.store(out + i);
  }
}

template <class T>
void pow_float(const DenseOutput& to, DenseInput base, DenseInput exponent) {
  constexpr size_t kStep = Group<T>::kLanes;
  T* const out = static_cast<T*>(to.data);
  HWY_ALIGN T room[2 * kStep];
  const auto x = Source<T>::template of<kStep>(base, room);
  const auto take = [&]<Shortcut kShortcut>()
                        HWY_ATTR { pow_shortcut<kShortcut>(out, x, to.count, to.stores); };
  if (try_shortcut<T>(exponent, take)) return;
  const auto y = Source<T>::template of<kStep>(exponent, room + kStep);
  const size_t grouped = to.count / kStep * kStep;
  for (size_t i = 0; i < grouped; i += kBlock) {
    pow_block(out + i, x.from(i), y.from(i), std::min(kBlock, grouped - i), to.upcoming.from(i));
  }
  if (grouped < to.count)
    pow_in_one_pass(out + grouped, x.from(grouped), y.from(grouped), to.count - grouped);
}

// NOLINTEND(misc-definitions-in-headers)
