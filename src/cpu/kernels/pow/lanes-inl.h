// Loads and stores for the pow kernels: partial vectors, and inputs that may be one repeated value.
// NOLINTBEGIN(misc-definitions-in-headers)

/// Loads up to a vector's worth, and touches nothing past it. The other lanes get `padding`.
template <class D, class T = TFromD<D>>
HWY_INLINE Vec<D> load_first(D d, const T* from, size_t count, Vec<D> padding) {
#if HWY_MEM_OPS_MIGHT_FAULT
  if (count == Lanes(d)) return LoadU(d, from);
  HWY_ALIGN T lanes[MaxLanes(D())];
  Store(padding, d, lanes);
  copy_short<sizeof lanes>(reinterpret_cast<std::byte*>(lanes),
                           reinterpret_cast<const std::byte*>(from),
                           static_cast<int64_t>(count * sizeof(T)));
  return Load(d, lanes);
#else
  return IfThenElse(FirstN(d, count), MaskedLoad(FirstN(d, count), d, from), padding);
#endif
}

template <class D, class T = TFromD<D>>
HWY_INLINE void store_first(Vec<D> v, D d, T* to, size_t count) {
#if HWY_MEM_OPS_MIGHT_FAULT
  if (count == Lanes(d)) return StoreU(v, d, to);
  HWY_ALIGN T lanes[MaxLanes(D())];
  Store(v, d, lanes);
  copy_short<sizeof lanes>(reinterpret_cast<std::byte*>(to),
                           reinterpret_cast<const std::byte*>(lanes),
                           static_cast<int64_t>(count * sizeof(T)));
#else
  BlendedStore(v, FirstN(d, count), d, to);
#endif
}

template <class T>
T repeated_value(DenseInput input) {
  T value;
  std::memcpy(&value, &input.repeated, sizeof value);
  return value;
}

/// Reads dense elements, or with a mask of 0 the same vector every time, so one loop serves both.
template <class T>
struct Source {
  using D = ScalableTag<T>;

  /// `room` has space for kRoom copies of a repeated value.
  template <size_t kRoom = MaxLanes(D())>
  static HWY_INLINE Source of(DenseInput input, T* room) {
    if (input.data != nullptr) return {static_cast<const T*>(input.data), ~size_t{0}};
    for (size_t i = 0; i < kRoom; i += Lanes(D()))
      StoreU(Set(D(), repeated_value<T>(input)), D(), room + i);
    return {room, 0};
  }

  HWY_INLINE Source from(size_t i) const { return {data + (i & mask), mask}; }
  HWY_INLINE Vec<D> operator[](size_t i) const { return LoadU(D(), data + (i & mask)); }
  HWY_INLINE Vec<D> first(size_t count) const {
    return load_first(D(), data, count, Set(D(), T{1}));
  }

  const T* data;
  size_t mask;
};

// NOLINTEND(misc-definitions-in-headers)
