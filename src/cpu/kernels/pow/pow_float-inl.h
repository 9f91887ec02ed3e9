// The dense pow kernel for float32 and float64.
//
// It takes a block in two short loops, which overlap better than one long chain: logarithms, then
// exponentials. The first also notes what kinds of input the block has, so that the second does
// only the work that those need.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kBlock = tuning::kPowBlock;

/// Every shortcut exponent has at most one bit of mantissa. This gives the others, left-aligned.
template <class D, class V>
HWY_INLINE auto mantissa_tail(D /*d*/, V y) {
  return ShiftLeft<8 * sizeof(TFromD<D>) - Format<TFromD<D>>::kMantissa + 1>(
      BitCast(RebindToUnsigned<D>(), y));
}

/// The kinds of input in a block. It keeps running minima and maxima of the lanes' top 32 bits.
template <class T>
class Survey {
  using D = ScalableTag<T>;
  using F = Format<T>;
  using Words = Repartition<uint32_t, D>;
  using Bits = RebindToUnsigned<D>;

 public:
  HWY_INLINE Survey()
      : signs_(Zero(D())),
        least_base_(Set(Words(), UINT32_MAX)),
        most_base_(Zero(Words())),
        most_exponent_(Zero(Words())),
        least_tail_(Set(Words(), UINT32_MAX)) {}

  HWY_INLINE void add_base(Vec<D> x) {
    signs_ = signs_ | x;
    least_base_ = Min(least_base_, BitCast(Words(), Abs(x)));
    most_base_ = Max(most_base_, BitCast(Words(), Abs(x)));
  }

  HWY_INLINE void add_exponent(Vec<D> y) {
    most_exponent_ = Max(most_exponent_, BitCast(Words(), Abs(y)));
    least_tail_ = Min(least_tail_, BitCast(Words(), mantissa_tail(D(), y)));
  }

  /// Whether a base is zero or subnormal.
  HWY_INLINE bool has_tiny_base() const {
    return !AllFalse(D(), BitCast(D(), least_base_) < Set(D(), F::kLeastNormal));
  }

  /// Finds the least base again, among those that are not zero.
  HWY_INLINE void leave_out_zeros(const T* x, size_t count) {
    least_base_ = BitCast(Words(), Set(D(), T{1}));
    for (size_t i = 0; i < count; i += Lanes(D())) {
      const auto magnitude = BitCast(Bits(), Abs(LoadU(D(), x + i)));
      least_base_ = Min(least_base_, BitCast(Words(), magnitude - Set(Bits(), 1)));
    }
  }

  /// True only if every base is a normal number, and every result is sure to be.
  HWY_INLINE bool is_in_range() const {
    const auto octaves_from_one = [](Vec<Words> base) HWY_ATTR {
      const auto biased = BitCast(D(), ShiftRight<F::kMantissa>(BitCast(Bits(), base)) |
                                           BitCast(Bits(), Set(D(), T(F::kOctave))));
      return Abs(biased - Set(D(), T(F::kOctave + F::kBias)));
    };
    // Each lane has its own bounds, which is all that it needs.
    const auto octaves = Max(octaves_from_one(least_base_), octaves_from_one(most_base_));
    const auto bound = (octaves + Set(D(), T{1})) * BitCast(D(), most_exponent_);
    return AllTrue(D(), And(octaves < Set(D(), T(F::kBias)), bound < Set(D(), F::kSafeRange - 1)));
  }

  HWY_INLINE bool has_negative_base() const {
    const RebindToSigned<D> di;
    return !AllFalse(di, BitCast(di, signs_) < Zero(di));
  }

  HWY_INLINE bool may_have_shortcuts() const {
    return !AllFalse(Bits(),
                     ShiftRight<8 * sizeof(T) - 32>(BitCast(Bits(), least_tail_)) == Zero(Bits()));
  }

 private:
  Vec<D> signs_;
  Vec<Words> least_base_;
  Vec<Words> most_base_;
  Vec<Words> most_exponent_;
  Vec<Words> least_tail_;
};

template <class D, class V>
HWY_INLINE bool may_be_shortcut(D d, V y) {
  const RebindToUnsigned<D> du;
  return !AllFalse(du, mantissa_tail(d, y) == Zero(du));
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

/// with_shortcuts for normal bases and results, which need none of its guards.
template <class D, class V, class T = TFromD<D>>
HWY_INLINE V with_whole_shortcuts(D d, V x, V y, V result) {
  const V inverse = Set(d, T{1}) / x;
  result = IfThenElse(y == Set(d, T{2}), x * x, result);
  result = IfThenElse(y == Set(d, T{3}), MulAdd(x * x, x, cube_correction(x)), result);
  result = IfThenElse(y == Set(d, T{-1}), inverse, result);
  return IfThenElse(y == Set(d, T{-2}),
                    MulAdd(inverse, inverse, inverse_square_correction(d, x, inverse)), result);
}

/// Any vector, in one pass.
template <class T>
HWY_NOINLINE void raise_vector(T* out, const T* x, const T* y) {
  const ScalableTag<T> d;
  StoreU(power(d, LoadU(d, x), LoadU(d, y)), d, out);
}

/// Raises whole vectors, up to a block.
template <class T>
HWY_NOINLINE void pow_block(T* out, Source<T> x, Source<T> y, size_t count, Upcoming upcoming) {
  using D = ScalableTag<T>;
  const D d;
  constexpr size_t kStep = MaxLanes(d);
  HWY_ALIGN T hi[kBlock];
  HWY_ALIGN T lo[kBlock];
  Survey<T> survey;

  // Without a hint, what is read next is this block's exponents.
  if (upcoming.size == 0)
    upcoming = {reinterpret_cast<const std::byte*>(y.data), sizeof(T) & y.mask};
  const size_t bases = x.mask == 0 ? kStep : count;
#pragma GCC unroll 2
  for (size_t i = 0; i < bases; i += kStep) {
    const auto base = LoadU(d, x.data + i);
    const auto log = log2_split(d, Abs(base), Zero(d));
    survey.add_base(base);
    __builtin_prefetch(upcoming.from(i).data);
    Store(log.hi, d, hi + i);
    Store(log.lo, d, lo + i);
  }
  const size_t exponents = y.mask == 0 ? kStep : count;
#pragma GCC unroll 4
  for (size_t i = 0; i < exponents; i += kStep) survey.add_exponent(LoadU(d, y.data + i));
  const bool zeros = survey.has_tiny_base();
  if (zeros) survey.leave_out_zeros(x.data, bases);
  const bool in_range = survey.is_in_range();
  const bool signs = survey.has_negative_base();
  const bool shortcuts = survey.may_have_shortcuts();

  // Stores finish(i, |x|^y) for each vector, which may return false to leave it to raise_vector.
  const auto exponentiate = [&](auto finish) HWY_ATTR {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i += kStep) {
      const Split<Vec<D>> log{Load(d, hi + (i & x.mask)), Load(d, lo + (i & x.mask))};
      auto power = exp2_of_product(d, y[i], log, Zero(RebindToUnsigned<D>()));
      if (!finish(x[i], y[i], power)) [[unlikely]] {
        raise_vector(out + i, x.from(i).data, y.from(i).data);
        continue;
      }
      StoreU(power.value, d, out + i);
    }
  };
  using Power = Exp2<Vec<D>>;
  if (in_range && !zeros && !signs && !shortcuts) {
    return exponentiate([](Vec<D>, Vec<D>, Power&) HWY_ATTR { return true; });
  }
  if (in_range && !(zeros && shortcuts)) {
    return exponentiate([&](Vec<D> base, Vec<D> exponent, Power& power) HWY_ATTR {
      if (zeros) power.value = with_zero(d, base, exponent, power.value);
      if (signs) power.value = with_sign_of_small_power(d, base, exponent, power.value);
      if (!shortcuts || !may_be_shortcut(d, exponent)) return true;
      power.value = AllFalse(d, Abs(exponent) == Set(d, T{0.5}))
                        ? with_whole_shortcuts(d, base, exponent, power.value)
                        : with_shortcuts(d, base, exponent, power.value);
      return true;
    });
  }
  exponentiate([&](Vec<D> base, Vec<D> exponent, Power& power) HWY_ATTR {
    if (!AllTrue(d, is_ordinary(d, base, exponent, power.minus_log2))) return false;
    if (zeros) power.value = with_zero(d, base, exponent, power.value);
    if (signs) power.value = with_sign(d, base, exponent, power.value);
    if (shortcuts) power.value = with_shortcuts(d, base, exponent, power.value);
    return true;
  });
}

template <class T>
void pow_float(const DenseOutput& to, DenseInput base, DenseInput exponent) {
  const size_t count = to.count;
  const ScalableTag<T> d;
  constexpr size_t kStep = MaxLanes(d);
  T* const out = static_cast<T*>(to.data);
  HWY_ALIGN T room[2 * kStep];
  const auto x = Source<T>::of(base, room);
  const auto take = [&]<Shortcut kShortcut>()
                        HWY_ATTR { pow_shortcut<kShortcut>(out, x, count, to.stores); };
  if (try_shortcut<T>(exponent, take)) return;
  const auto y = Source<T>::of(exponent, room + kStep);
  // The last vector, whole or not, goes in one pass: for a tiny call that is all there is.
  const size_t last = (count - 1) / kStep * kStep;
  for (size_t i = 0; i < last; i += kBlock) {
    pow_block(out + i, x.from(i), y.from(i), std::min(kBlock, last - i), to.upcoming.from(i));
  }
  const size_t rest = count - last;
  store_first(power(d, x.from(last).first(rest), y.from(last).first(rest)), d, out + last, rest);
}

// NOLINTEND(misc-definitions-in-headers)
