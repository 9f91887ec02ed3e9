// The 16-bit floats, to and from float32. Included for each instruction set that has them.
// NOLINTBEGIN(misc-definitions-in-headers)

struct Float16Lanes {
  template <class V, class D = DFromV<V>>
  static HWY_INLINE auto widen(V v) {
    return PromoteTo(Rebind<float, D>(), BitCast(Rebind<hwy::float16_t, D>(), v));
  }

  template <class V, class D = DFromV<V>>
  static HWY_INLINE auto narrow(V v) {
    return BitCast(Rebind<uint16_t, D>(), DemoteTo(Rebind<hwy::float16_t, D>(), v));
  }
};

// By hand, because Highway 1.0 truncates.
struct BFloat16Lanes {
  template <class V, class D = DFromV<V>>
  static HWY_INLINE auto widen(V v) {
    return BitCast(Rebind<float, D>(), ShiftLeft<16>(PromoteTo(Rebind<uint32_t, D>(), v)));
  }

  /// The result is in the upper half of each lane. A NaN must have no payload.
  template <class V, class D = RebindToUnsigned<DFromV<V>>>
  static HWY_INLINE Vec<D> round(V v) {
    const auto bits = BitCast(D(), v);
    return bits + Set(D(), 0x7fff) + (ShiftRight<16>(bits) & Set(D(), 1));
  }

  template <class V>
  static HWY_INLINE auto narrow(V v) {
    return TruncateTo(Rebind<uint16_t, DFromV<V>>(), ShiftRight<16>(round(v)));
  }
};

// NOLINTEND(misc-definitions-in-headers)
