// Reads each dtype as a vector of float or double, and rounds those to each result.
//
// Rounding to nearest twice can differ from rounding once. So a value that passes through a wider
// format is first rounded "to odd": bits are dropped, and the last that is kept is set if any was.
// NOLINTBEGIN(misc-definitions-in-headers)

template <class V>
using LaneOf = TFromD<DFromV<V>>;

template <int kDropped, class V>
HWY_INLINE V round_to_odd(V v) {
  const RebindToUnsigned<DFromV<V>> d;
  const auto bits = BitCast(d, v);
  const auto low = Set(d, (TFromD<decltype(d)>{1} << kDropped) - 1);
  return BitCast(DFromV<V>(), AndNot(low, bits | ((bits & low) + low)));
}

/// Leaves an integer no more digits than a float of its size has.
template <class V>
HWY_INLINE V shorten(V v) {
  constexpr int kDigits = sizeof(LaneOf<V>) == 4 ? 24 : 53;
  const DFromV<V> d;
  const auto high = ShiftRight<kDigits>(v);
  auto fits = high == Zero(d);
  if constexpr (std::is_signed_v<LaneOf<V>>) fits = Or(fits, high == Set(d, -1));
  return IfThenElse(fits, v, round_to_odd<8 * sizeof(LaneOf<V>) - kDigits>(v));
}

/// For a double on its way to 16 bits. The 13 bits of fraction that it keeps are two more than
/// float16 needs, and few enough to be exact in a float even at the least bfloat16.
template <class V>
HWY_INLINE auto demote_to_odd(V v) {
  return DemoteTo(Rebind<float, DFromV<V>>(), round_to_odd<52 - 13>(v));
}

/// NaNs are rare, and one test of the sum finds them in either vector.
template <class V>
HWY_INLINE void make_nans_plain(V& a, V& b) {
  const DFromV<V> d;
  if (HWY_LIKELY(AllFalse(d, IsNaN(a + b)))) return;
  const V nan = Set(d, std::numeric_limits<LaneOf<V>>::quiet_NaN());
  a = IfThenElse(IsNaN(a), nan, a);
  b = IfThenElse(IsNaN(b), nan, b);
}

/// From 64-bit integers. Most are under 2^51, and there setting a double's low bits converts them.
template <class V, class D = RebindToFloat<DFromV<V>>>
HWY_INLINE Vec<D> to_doubles(V v, bool to_odd) {
  const RebindToUnsigned<D> d;
  constexpr uint64_t kOffset = std::is_signed_v<LaneOf<V>> ? uint64_t{1} << 51 : 0;
  const auto shifted = BitCast(d, v) + Set(d, kOffset);
  if (HWY_LIKELY(AllTrue(d, ShiftRight<52>(shifted) == Zero(d)))) {
    return BitCast(D(), shifted | BitCast(d, Set(D(), 0x1p52))) - Set(D(), 0x1p52 + kOffset);
  }
  return ConvertTo(D(), to_odd ? shorten(v) : v);
}

class Float8Reader {
 public:
  explicit Float8Reader(const FloatFormat& format)
      : shift_(23 - format.mantissa_bits),
        magnitude_(static_cast<int32_t>(format.sign_bit() - 1)),
        rebias_((127 - format.bias) << 23),
        least_normal_(static_cast<int32_t>(format.implicit_bit())),
        largest_(static_cast<int32_t>(format.overflow() - 1)),
        infinity_(format.has_infinity() ? largest_ + 1 : -1),
        lone_nan_(format.specials == Specials::kFnuz ? 0x80 : -1),
        unit_(std::bit_cast<float>((127 + format.least_exponent()) << 23)),
        least_(format.specials == Specials::kFnu ? 0x1p-127F : 0) {}

  /// From bytes that have been widened to int32.
  template <class V>
  HWY_INLINE auto read(V bits) const {
    const DFromV<V> d;
    const RebindToFloat<DFromV<V>> floats;
    const V magnitude = bits & Set(d, magnitude_);
    const auto subnormal =
        MulAdd(ConvertTo(floats, magnitude), Set(floats, unit_), Set(floats, least_));
    V value = IfThenElse(magnitude < Set(d, least_normal_), BitCast(d, subnormal),
                         ShiftLeftSame(magnitude, shift_) + Set(d, rebias_));
    value = value | VecFromMask(d, Or(magnitude > Set(d, largest_), bits == Set(d, lone_nan_)));
    value = IfThenElse(magnitude == Set(d, infinity_), Set(d, 0x7f800000), value);
    return BitCast(floats, value | ShiftLeft<24>(bits ^ magnitude));
  }

 private:
  int shift_;
  int32_t magnitude_, rebias_, least_normal_, largest_, infinity_, lone_nan_;
  float unit_, least_;
};

/// For the dtypes whose every value is a float.
template <class From, class D>
HWY_INLINE Vec<D> read_exactly(D d, const std::byte* from, const Float8Reader* float8) {
  const RebindToSigned<D> integers;
  if constexpr (std::is_same_v<From, float>) {
    return load(d, from);
  } else if constexpr (std::is_same_v<From, float16>) {
    return Float16Lanes::widen(load(Rebind<uint16_t, D>(), from));
  } else if constexpr (std::is_same_v<From, bfloat16>) {
    return BFloat16Lanes::widen(load(Rebind<uint16_t, D>(), from));
  } else if constexpr (std::is_same_v<From, Float8>) {
    return float8->read(PromoteTo(integers, load(Rebind<uint8_t, D>(), from)));
  } else if constexpr (std::is_same_v<From, bool>) {
    return Min(read_exactly<uint8_t>(d, from, float8), Set(d, 1));
  } else {
    return ConvertTo(d, PromoteTo(integers, load(Rebind<From, D>(), from)));
  }
}

/// Rounds to nearest, or if `to_odd` so that a 16-bit float can be rounded from the result.
template <class From, class D>
HWY_INLINE Vec<D> read_as(D d, const std::byte* from, bool to_odd, const Float8Reader* float8) {
  constexpr bool kAsDouble = sizeof(TFromD<D>) == 8;
  if constexpr (std::is_same_v<From, double>) {
    return load(d, from);
  } else if constexpr (!std::is_integral_v<From> || sizeof(From) < 4) {
    const auto exact = read_exactly<From>(Rebind<float, D>(), from, float8);
    if constexpr (kAsDouble) {
      return PromoteTo(d, exact);
    } else {
      return exact;
    }
  } else {
    const auto integers = load(Rebind<From, D>(), from);
    if constexpr (sizeof(From) == 4 && !kAsDouble) {
      return ConvertTo(d, to_odd ? shorten(integers) : integers);
    } else if constexpr (!kAsDouble) {
      const auto wide = to_doubles(integers, true);
      return to_odd ? demote_to_odd(wide) : DemoteTo(d, wide);
    } else if constexpr (sizeof(From) == 8) {
      return to_doubles(integers, false);
    } else if constexpr (std::is_signed_v<From>) {
      return PromoteTo(d, integers);
    } else {
      const Rebind<int32_t, D> narrow;
      return PromoteTo(d, BitCast(narrow, integers) ^ Set(narrow, INT32_MIN)) + Set(d, 0x1p31);
    }
  }
}

template <class V>
HWY_INLINE void write_vector(V v, std::byte* to, bool streams) {
  const Repartition<uint8_t, DFromV<V>> d;
  streams ? Stream(BitCast(d, v), d, reinterpret_cast<uint8_t*>(to)) : store(v, to);
}

/// Rounds two vectors to nearest, and stores one after the other.
template <class To, class V>
HWY_INLINE void write_as(V a, V b, std::byte* to, bool streams) {
  using D = DFromV<V>;
  if constexpr (sizeof(To) == sizeof(LaneOf<V>)) {
    write_vector(a, to, streams);
    write_vector(b, to + Lanes(D()) * sizeof(To), streams);
  } else if constexpr (sizeof(To) == 4) {
    const Rebind<float, D> half;
    write_vector(Combine(Repartition<float, D>(), DemoteTo(half, b), DemoteTo(half, a)), to,
                 streams);
  } else if constexpr (sizeof(LaneOf<V>) == 8) {
    write_as<To>(demote_to_odd(a), demote_to_odd(b), to, streams);
  } else if constexpr (std::is_same_v<To, float16>) {
    const auto low = Float16Lanes::narrow(a);
    const auto high = Float16Lanes::narrow(b);
    if (streams) return write_vector(Combine(Repartition<uint16_t, D>(), high, low), to, true);
    store(low, to);
    store(high, to + Lanes(D()) * sizeof(To));
  } else {
    const Repartition<uint16_t, D> d;
    write_vector(
        ConcatOdd(d, BitCast(d, BFloat16Lanes::round(b)), BitCast(d, BFloat16Lanes::round(a))), to,
        streams);
  }
}

// NOLINTEND(misc-definitions-in-headers)
