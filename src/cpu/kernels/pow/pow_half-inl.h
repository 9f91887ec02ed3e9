// The dense pow kernels for 16-bit floats, by way of float32.
// NOLINTBEGIN(misc-definitions-in-headers)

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
    return TruncateTo(Halves(), ShiftRight<16>(rounded));
  }
};

template <class Half>
HWY_INLINE PowInput widen(PowInput input, size_t start, size_t count, float* room) {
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
void pow_half(const PowOutput& to, PowInput base, PowInput exponent) {
  const size_t count = to.count;
  const auto take = [&]<Shortcut kShortcut>() HWY_ATTR {
    pow_half_shortcut<Half, kShortcut>(static_cast<uint16_t*>(to.data),
                                       static_cast<const uint16_t*>(base.data), count);
  };
  if (base.data != nullptr && try_shortcut<float>(exponent, take)) return;

  const Floats d;
  constexpr size_t kBatch = 2 * kBlock;
  HWY_ALIGN float x[kBatch];
  HWY_ALIGN float y[kBatch];
  HWY_ALIGN float result[kBatch];
  for (size_t start = 0; start < count; start += kBatch) {
    const size_t size = std::min(kBatch, count - start);
    pow_float<float>({result, size}, widen<Half>(base, start, size, x),
                     widen<Half>(exponent, start, size, y));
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
