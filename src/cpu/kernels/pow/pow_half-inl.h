// The exact pow of the 16-bit floats, which is that of float32.
// NOLINTBEGIN(misc-definitions-in-headers)

using Floats = ScalableTag<float>;
using Halves = Rebind<uint16_t, Floats>;

constexpr size_t kHalfBlock = 2 * kBlock;

/// Dense exponents, of the base's dtype or of float32; or null, and one float32 for them all.
struct HalfExponent : DenseInput {
  bool is_wide() const { return size == sizeof(float); }
  HalfExponent from(size_t i) const {
    if (data == nullptr) return *this;
    return {{static_cast<const std::byte*>(data) + i * size, 0}, size, upcoming.from(i)};
  }

  size_t size;
  Upcoming upcoming = {};
};

// Besides the conversions of one vector, each format loads and stores a pair. Those may order the
// lanes as they like, as long as they agree, and may round a tie either way.
struct Float16 : Float16Lanes {
  static constexpr uint16_t kTooLargeToEstimate = 0x7c00;
  static constexpr uint16_t kLeastNormalFloat = 1;

  static HWY_INLINE void load_pair(const uint16_t* from, Vec<Floats>& a, Vec<Floats>& b) {
    a = widen(LoadU(Halves(), from));
    b = widen(LoadU(Halves(), from + Lanes(Halves())));
  }
  static HWY_INLINE void load_pair(const float* from, Vec<Floats>& a, Vec<Floats>& b) {
    a = LoadU(Floats(), from);
    b = LoadU(Floats(), from + Lanes(Floats()));
  }
  static HWY_INLINE void store_pair(Vec<Floats> a, Vec<Floats> b, uint16_t* to) {
    StoreU(narrow(a), Halves(), to);
    StoreU(narrow(b), Halves(), to + Lanes(Halves()));
  }
};

struct BFloat16 : BFloat16Lanes {
  static constexpr uint16_t kTooLargeToEstimate = 0x7e80;
  static constexpr uint16_t kLeastNormalFloat = 0x80;

  using D = RebindToUnsigned<Floats>;
  // The even lanes and the odd ones, which needs no shuffle.
  static HWY_INLINE void load_pair(const uint16_t* from, Vec<Floats>& a, Vec<Floats>& b) {
    const auto both = BitCast(D(), LoadU(ScalableTag<uint16_t>(), from));
    a = BitCast(Floats(), ShiftLeft<16>(both));
    b = BitCast(Floats(), both & Set(D(), 0xffff0000));
  }
  static HWY_INLINE void load_pair(const float* from, Vec<Floats>& a, Vec<Floats>& b) {
    const auto first = LoadU(Floats(), from);
    const auto second = LoadU(Floats(), from + Lanes(Floats()));
    a = ConcatEven(Floats(), second, first);
    b = ConcatOdd(Floats(), second, first);
  }
  static HWY_INLINE void store_pair(Vec<Floats> a, Vec<Floats> b, uint16_t* to) {
    const ScalableTag<uint16_t> d;
    const auto half = Set(D(), 0x8000);
    StoreU(OddEven(BitCast(d, BitCast(D(), b) + half),
                   BitCast(d, ShiftRight<16>(BitCast(D(), a) + half))),
           d, to);
  }
};

template <class Half>
HWY_INLINE DenseInput widen(DenseInput input, size_t start, size_t count, float* room) {
  if (input.data == nullptr) return input;
  const Floats d;
  const uint16_t* const from = static_cast<const uint16_t*>(input.data) + start;
  size_t i = 0;
  for (; i + Lanes(d) <= count; i += Lanes(d)) {
    Store(Half::widen(LoadU(Halves(), from + i)), d, room + i);
  }
  if (i < count) {
    Store(Half::widen(load_first(Halves(), from + i, count - i, Zero(Halves()))), d, room + i);
  }
  return {room, 0};
}

template <class Half, Shortcut kShortcut>
HWY_NOINLINE void pow_half_shortcut(uint16_t* out, const uint16_t* x, size_t count) {
  const Halves d;
  const auto raise = [](Vec<Halves> v) HWY_ATTR {
    return Half::narrow(shortcut<kShortcut>(Floats(), Half::widen(v)));
  };
  size_t i = 0;

  for (; i + Lanes(d) <= count; i += Lanes(d)) StoreU(raise(LoadU(d, x + i)), d, out + i);
  if (i < count) {
    store_first(raise(load_first(d, x + i, count - i, Zero(d))), d, out + i, count - i);
  }
}

template <class Half>
HWY_NOINLINE void pow_half_exactly(const DenseOutput& to, DenseInput base, HalfExponent exponent) {
  const size_t count = to.count;
  const Floats d;
  HWY_ALIGN float x[kHalfBlock];
  HWY_ALIGN float y[kHalfBlock];
  float* const result = x;  // In place, which spares the stack.
  for (size_t start = 0; start < count; start += kHalfBlock) {
    const size_t size = std::min(kHalfBlock, count - start);
    pow_float<float>({result, size}, widen<Half>(base, start, size, x),
                     exponent.is_wide() ? DenseInput(exponent.from(start))
                                        : widen<Half>(exponent, start, size, y));
    uint16_t* const out = static_cast<uint16_t*>(to.data) + start;
    size_t i = 0;
    for (; i + Lanes(d) <= size; i += Lanes(d)) {
      StoreU(Half::narrow(Load(d, result + i)), Halves(), out + i);
    }
    if (i < size) {
      store_first(Half::narrow(load_first(d, result + i, size - i, Zero(d))), Halves(), out + i,
                  size - i);
    }
  }
}

// NOLINTEND(misc-definitions-in-headers)
