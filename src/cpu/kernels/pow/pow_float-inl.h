// The dense pow kernel for float32 and float64.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kBlock = tuning::kPowBlock;

/// What the lanes of a block held, kept as running minima and maxima of their top 32 bits.
template <class T>
class Survey {
  using D = ScalableTag<T>;
  using F = Format<T>;
  using Words = Repartition<uint32_t, D>;

 public:
  HWY_INLINE Survey()
      : signs_(Zero(D())),
        least_base_(Set(Words(), UINT32_MAX)),
        most_base_(Zero(Words())),
        most_log_(Zero(Words())),
        least_tail_(Set(Words(), UINT32_MAX)) {}

  HWY_INLINE void add_base(Vec<D> x) {
    signs_ = signs_ | x;
    least_base_ = Min(least_base_, BitCast(Words(), Abs(x)));
    most_base_ = Max(most_base_, BitCast(Words(), Abs(x)));
  }

  HWY_INLINE void add_result(Vec<D> log2_result) {
    most_log_ = Max(most_log_, BitCast(Words(), Abs(log2_result)));
  }

  // Every shortcut exponent has at most one bit of mantissa.
  HWY_INLINE void add_exponent(Vec<D> y) {
    least_tail_ =
        Min(least_tail_, ShiftLeft<8 * sizeof(T) - F::kMantissa + 1>(BitCast(Words(), y)));
  }

  /// Whether every base and every result was a normal number.
  HWY_INLINE bool all_normal() const {
    const D d;
    return AllTrue(d, And(And(BitCast(d, least_base_) >= Set(d, F::kLeastNormal),
                              BitCast(d, most_base_) <= Set(d, F::kLargest)),
                          BitCast(d, most_log_) < Set(d, F::kSafeRange)));
  }

  HWY_INLINE bool has_negative_base() const {
    const RebindToSigned<D> di;
    return !AllFalse(di, BitCast(di, signs_) < Zero(di));
  }

  HWY_INLINE bool may_have_shortcuts() const {
    const RebindToUnsigned<D> du;
    return !AllFalse(du, ShiftRight<8 * sizeof(T) - 32>(BitCast(du, least_tail_)) == Zero(du));
  }

 private:
  Vec<D> signs_;
  Vec<Words> least_base_;
  Vec<Words> most_base_;
  Vec<Words> most_log_;
  Vec<Words> least_tail_;
};

template <class T>
HWY_NOINLINE void redo_extremes(T* out, const T* x, const T* y) {
  const ScalableTag<T> d;
  StoreU(power_at_extremes(d, LoadU(d, x), LoadU(d, y)), d, out);
}

/// Raises whole vectors, up to a block. Every lane first goes the plain way, in two short loops
/// that overlap better than one long chain. Only a block that held other lanes is then mended.
template <class T>
HWY_NOINLINE void pow_block(T* out, Source<T> x, Source<T> y, size_t count) {
  const ScalableTag<T> d;
  constexpr size_t kStep = MaxLanes(d);
  HWY_ALIGN T hi[kBlock];
  HWY_ALIGN T lo[kBlock];
  HWY_ALIGN T spare[kBlock];
  Survey<T> survey;

  const size_t logs = x.mask == 0 ? kStep : count;
#pragma GCC unroll 2
  for (size_t i = 0; i < logs; i += kStep) {
    const auto base = LoadU(d, x.data + i);
    const auto log = log2_split(d, Abs(base), Zero(d));
    survey.add_base(base);
    Store(log.hi, d, hi + i);
    Store(log.lo, d, lo + i);
  }

  T* const result = out == x.data || out == y.data ? spare : out;  // Mending needs the inputs.
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += kStep) {
    const Split<Vec<decltype(d)>> log{Load(d, hi + (i & x.mask)), Load(d, lo + (i & x.mask))};
    const auto power = exp2_of_product(d, y[i], log, Zero(RebindToUnsigned<decltype(d)>()));
    survey.add_result(power.minus_log2);
    if (y.mask != 0) survey.add_exponent(y[i]);
    StoreU(power.value, d, result + i);
  }

  const bool all_normal = survey.all_normal();
  const bool negative = survey.has_negative_base();
  if (all_normal && negative) {
    for (size_t i = 0; i < count; i += kStep) {
      StoreU(with_sign(d, x[i], y[i], LoadU(d, result + i)), d, result + i);
    }
  }
  for (size_t i = 0; !all_normal && i < count; i += kStep) {
    if (AllTrue(d, is_ordinary(d, x[i], y[i], y[i] * Load(d, hi + (i & x.mask))))) [[likely]] {
      const auto magnitude = with_zero(d, x[i], y[i], LoadU(d, result + i));
      StoreU(negative ? with_sign(d, x[i], y[i], magnitude) : magnitude, d, result + i);
    } else {
      redo_extremes(result + i, x.from(i).data, y.from(i).data);
    }
  }
  if (survey.may_have_shortcuts()) {
    for (size_t i = 0; i < count; i += kStep) {
      StoreU(with_shortcuts(d, x[i], y[i], LoadU(d, result + i)), d, out + i);
    }
  } else if (result != out) {
    for (size_t i = 0; i < count; i += kStep) StoreU(Load(d, result + i), d, out + i);
  }
}

template <class T>
void pow_float(const PowOutput& to, PowInput base, PowInput exponent) {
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
    pow_block(out + i, x.from(i), y.from(i), std::min(kBlock, last - i));
  }
  const size_t rest = count - last;
  store_first(power(d, x.from(last).first(rest), y.from(last).first(rest)), d, out + last, rest);
}

// NOLINTEND(misc-definitions-in-headers)
