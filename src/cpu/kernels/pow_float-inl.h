// The dense pow kernels for floats.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr size_t kBlock = 256;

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
  for (size_t i = 0; i < logs; i += kStep) {
    const auto base = LoadU(d, x.data + i);
    const auto log = log2_split(d, Abs(base), Zero(d));
    survey.add_base(base);
    Store(log.hi, d, hi + i);
    Store(log.lo, d, lo + i);
  }

  T* const result = out == x.data || out == y.data ? spare : out;  // Mending needs the inputs.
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
    for (size_t i = 0; i < count; i += kStep)
      StoreU(with_sign(d, x[i], y[i], LoadU(d, result + i)), d, result + i);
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
    for (size_t i = 0; i < count; i += kStep)
      StoreU(with_shortcuts(d, x[i], y[i], LoadU(d, result + i)), d, out + i);
  } else if (result != out) {
    for (size_t i = 0; i < count; i += kStep) StoreU(Load(d, result + i), d, out + i);
  }
}

enum class Shortcut { kOne, kSame, kSquare, kCube, kRoot, kInverse, kInverseSquare, kInverseRoot };

template <Shortcut kShortcut, class D, class V>
HWY_INLINE V shortcut(D d, V x) {
  const V one = Set(d, TFromD<D>{1});
  if constexpr (kShortcut == Shortcut::kOne) return one;
  if constexpr (kShortcut == Shortcut::kSame) return with_plain_nan(d, x);
  if constexpr (kShortcut == Shortcut::kSquare) return with_plain_nan(d, x * x);
  if constexpr (kShortcut == Shortcut::kCube) return with_plain_nan(d, cube(d, x));
  if constexpr (kShortcut == Shortcut::kInverse) return with_plain_nan(d, one / x);
  if constexpr (kShortcut == Shortcut::kInverseSquare)
    return with_plain_nan(d, inverse_square(d, x));
  if constexpr (kShortcut == Shortcut::kInverseRoot) return with_plain_nan(d, inverse_root(d, x));
  if constexpr (kShortcut == Shortcut::kRoot) return with_plain_nan(d, root(d, x));
}

/// Squares or cubes four vectors with one guard for them all, or returns false.
template <Shortcut kShortcut, class T>
HWY_INLINE bool try_unguarded(T* out, const T* in) {
  const ScalableTag<T> d;
  const Repartition<uint32_t, decltype(d)> words;
  Vec<decltype(d)> x[4];
  auto largest = Zero(words);
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; ++k) {
    x[k] = LoadU(d, in + k * Lanes(d));
    largest =
        Max(largest, BitCast(words, x[k] * x[k]));  // A NaN's bits are larger than any number's.
  }
  if (!AllTrue(d, BitCast(d, largest) < Set(d, Format<T>::kLargestSquareToCube))) return false;
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; ++k) {
    const auto square = x[k] * x[k];
    Store(kShortcut == Shortcut::kCube ? MulAdd(square, x[k], cube_correction(x[k])) : square, d,
          out + k * Lanes(d));
  }
  return true;
}

template <Shortcut kShortcut, class T>
HWY_NOINLINE void pow_shortcut(T* out, Source<T> x, size_t count, Stores stores) {
  const ScalableTag<T> d;
  constexpr size_t kStep = MaxLanes(d);
  // These are bound by stores, so it pays to align them.
  size_t i = std::min(count, (0 - reinterpret_cast<uintptr_t>(out)) / sizeof(T) % kStep);
  if (i > 0) store_first(shortcut<kShortcut>(d, x.first(i)), d, out, i);
  for (; stores == Stores::kStreamed && i + kStep <= count; i += kStep)
    Stream(shortcut<kShortcut>(d, x[i]), d, out + i);
  for (; i + kStep <= count; i += kStep) {
    if constexpr (kShortcut == Shortcut::kSquare || kShortcut == Shortcut::kCube) {
      // One vector is left for the guarded formula, so that the loop always moves on.
      while (x.mask != 0 && i + 5 * kStep <= count && try_unguarded<kShortcut>(out + i, x.data + i))
        i += 4 * kStep;
    }
    Store(shortcut<kShortcut>(d, x[i]), d, out + i);
  }
  if (i < count)
    store_first(shortcut<kShortcut>(d, x.from(i).first(count - i)), d, out + i, count - i);
}

template <class T>
void pow_float(const PowOutput& to, PowInput base, PowInput exponent) {
  const size_t count = to.count;
  const ScalableTag<T> d;
  constexpr size_t kStep = MaxLanes(d);
  T* const out = static_cast<T*>(to.data);
  HWY_ALIGN T room[2 * kStep];
  const auto x = Source<T>::of(base, room);
  if (exponent.data == nullptr) {
    const T y = repeated_value<T>(exponent);
    if (y == 2) return pow_shortcut<Shortcut::kSquare>(out, x, count, to.stores);
    if (y == T{0.5}) return pow_shortcut<Shortcut::kRoot>(out, x, count, to.stores);
    if (y == 3) return pow_shortcut<Shortcut::kCube>(out, x, count, to.stores);
    if (y == -1) return pow_shortcut<Shortcut::kInverse>(out, x, count, to.stores);
    if (y == -2) return pow_shortcut<Shortcut::kInverseSquare>(out, x, count, to.stores);
    if (y == T{-0.5}) return pow_shortcut<Shortcut::kInverseRoot>(out, x, count, to.stores);
    if (y == 1) return pow_shortcut<Shortcut::kSame>(out, x, count, to.stores);
    if (y == 0) return pow_shortcut<Shortcut::kOne>(out, x, count, to.stores);
  }
  const auto y = Source<T>::of(exponent, room + kStep);
  // The last vector, whole or not, goes in one pass: for a tiny call that is all there is.
  const size_t last = (count - 1) / kStep * kStep;
  for (size_t i = 0; i < last; i += kBlock)
    pow_block(out + i, x.from(i), y.from(i), std::min(kBlock, last - i));
  const size_t rest = count - last;
  store_first(power(d, x.from(last).first(rest), y.from(last).first(rest)), d, out + last, rest);
}

// ---- 16-bit floats, by way of float32 ----

using Floats = ScalableTag<float>;
using Halves = Rebind<uint16_t, Floats>;

struct Float16 {
  using D = Rebind<hwy::float16_t, Floats>;
  static HWY_INLINE Vec<Floats> widen(Vec<Halves> v) {
    return PromoteTo(Floats(), BitCast(D(), v));
  }
  static HWY_INLINE Vec<Halves> narrow(Vec<Floats> v) {
    return BitCast(Halves(), DemoteTo(D(), v));
  }
};

// By hand, because Highway 1.0 truncates.
struct BFloat16 {
  using D = RebindToUnsigned<Floats>;
  static HWY_INLINE Vec<Floats> widen(Vec<Halves> v) {
    return BitCast(Floats(), ShiftLeft<16>(PromoteTo(D(), v)));
  }
  static HWY_INLINE Vec<Halves> narrow(Vec<Floats> v) {
    const auto bits = BitCast(D(), v);
    const auto rounded = bits + Set(D(), 0x7fff) + (ShiftRight<16>(bits) & Set(D(), 1));
    return DemoteTo(Halves(), BitCast(RebindToSigned<D>(), ShiftRight<16>(rounded)));
  }
};

template <class Half>
HWY_INLINE PowInput widen(PowInput input, size_t start, size_t count, float* room) {
  if (input.data == nullptr) return input;
  const Floats d;
  const uint16_t* const from = static_cast<const uint16_t*>(input.data) + start;
  size_t i = 0;
  for (; i + Lanes(d) <= count; i += Lanes(d))
    Store(Half::widen(LoadU(Halves(), from + i)), d, room + i);
  if (i < count)
    Store(Half::widen(load_first(Halves(), from + i, count - i, Zero(Halves()))), d, room + i);
  return {room, 0};
}

template <class Half>
void pow_half(const PowOutput& to, PowInput base, PowInput exponent) {
  const size_t count = to.count;
  const Floats d;
  constexpr size_t kBatch = 4 * kBlock;
  HWY_ALIGN float x[kBatch];
  HWY_ALIGN float y[kBatch];
  HWY_ALIGN float result[kBatch];
  for (size_t start = 0; start < count; start += kBatch) {
    const size_t size = std::min(kBatch, count - start);
    pow_float<float>({result, size}, widen<Half>(base, start, size, x),
                     widen<Half>(exponent, start, size, y));
    uint16_t* const out = static_cast<uint16_t*>(to.data) + start;
    size_t i = 0;
    for (; i + Lanes(d) <= size; i += Lanes(d))
      StoreU(Half::narrow(Load(d, result + i)), Halves(), out + i);
    if (i < size)
      store_first(Half::narrow(load_first(d, result + i, size - i, Zero(d))), Halves(), out + i,
                  size - i);
  }
}

// NOLINTEND(misc-definitions-in-headers)
