// Several vectors that act as one. Each step is taken for all of them before the next, so that none
// waits for its own last result.
// NOLINTBEGIN(misc-definitions-in-headers, readability-identifier-naming)

#undef TENON_EACH
#define TENON_EACH(k, count) _Pragma("GCC unroll 4") for (size_t k = 0; k < (count); ++k)

template <class V, size_t kCount>
struct Abreast;

/// Applies a function of single vectors.
template <class Function, class V, size_t kCount, class... More>
HWY_INLINE auto each(Function function, const Abreast<V, kCount>& first, const More&... more) {
  Abreast<decltype(function(first[0], more[0]...)), kCount> results;
  TENON_EACH (k, kCount) results[k] = function(first[k], more[k]...);
  return results;
}

// Makes a function of an expression, in which `v...` stands for the arguments.
#undef TENON_LIFT
#define TENON_LIFT(expression) \
  [&](auto... v) HWY_ATTR __attribute__((always_inline)) { return expression; }

template <class V, size_t kCount>
struct Abreast {
  using D = DFromV<V>;
  using T = TFromD<D>;
  using Self = const Abreast&;
  static constexpr size_t kLanes = kCount * MaxLanes(D());

  Abreast() = default;
  HWY_INLINE Abreast(V all) {
    TENON_EACH (k, kCount) vectors[k] = all;
  }  // NOLINT(*explicit*)

  static HWY_INLINE Abreast load(const T* from) {
    Abreast loaded;
    TENON_EACH (k, kCount) loaded[k] = LoadU(D(), from + k * Lanes(D()));
    return loaded;
  }
  HWY_INLINE void store(T* to) const {
    TENON_EACH (k, kCount) StoreU(vectors[k], D(), to + k * Lanes(D()));
  }

  HWY_INLINE V& operator[](size_t k) { return vectors[k]; }
  HWY_INLINE V operator[](size_t k) const { return vectors[k]; }

  HWY_INLINE Abreast operator+(Self b) const { return each(TENON_LIFT((v + ...)), *this, b); }
  HWY_INLINE Abreast operator-(Self b) const { return each(TENON_LIFT((v - ...)), *this, b); }
  HWY_INLINE Abreast operator*(Self b) const { return each(TENON_LIFT((v * ...)), *this, b); }
  HWY_INLINE Abreast operator/(Self b) const { return each(TENON_LIFT((v / ...)), *this, b); }
  HWY_INLINE Abreast operator&(Self b) const { return each(TENON_LIFT((v & ...)), *this, b); }

  V vectors[kCount];
};

// The operations that pow's formulas use. Later operands may be single vectors.
using hwy::HWY_NAMESPACE::Abs;
using hwy::HWY_NAMESPACE::BitCast;
using hwy::HWY_NAMESPACE::MulAdd;
using hwy::HWY_NAMESPACE::NegMulAdd;
using hwy::HWY_NAMESPACE::ShiftLeft;
using hwy::HWY_NAMESPACE::ShiftRight;

template <class V, size_t kCount, class A = Abreast<V, kCount>>
HWY_INLINE A MulAdd(const Abreast<V, kCount>& a, typename A::Self b, typename A::Self c) {
  return each(TENON_LIFT(MulAdd(v...)), a, b, c);
}
template <class V, size_t kCount, class A = Abreast<V, kCount>>
HWY_INLINE A NegMulAdd(const Abreast<V, kCount>& a, typename A::Self b, typename A::Self c) {
  return each(TENON_LIFT(NegMulAdd(v...)), a, b, c);
}
template <class V, size_t kCount>
HWY_INLINE auto Abs(const Abreast<V, kCount>& a) {
  return each(TENON_LIFT(Abs(v...)), a);
}
template <class D, class V, size_t kCount>
HWY_INLINE auto BitCast(D d, const Abreast<V, kCount>& a) {
  return each(TENON_LIFT(BitCast(d, v...)), a);
}
template <int kBits, class V, size_t kCount>
HWY_INLINE auto ShiftLeft(const Abreast<V, kCount>& a) {
  return each(TENON_LIFT(ShiftLeft<kBits>(v...)), a);
}
template <int kBits, class V, size_t kCount>
HWY_INLINE auto ShiftRight(const Abreast<V, kCount>& a) {
  return each(TENON_LIFT(ShiftRight<kBits>(v...)), a);
}

// NOLINTEND(misc-definitions-in-headers, readability-identifier-naming)
