// Highway's vocabulary in the compiler's own vectors, for processors whose vectors have no fused
// multiply-add. A value is several vectors, because the emulated instruction is a long chain of
// dependent steps, and only independent chains side by side keep the processor busy.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "math/pow_tables.h"

#if defined(__x86_64__)
#include "math/emulated_fma.h"
#endif

#define TENON_LANES inline __attribute__((always_inline))

namespace tenon::math::portable {

template <class T>
using Unsigned = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

/// A mask is Lanes<Unsigned<T>>, with all the bits of each lane set or clear.
template <class T>
struct Lanes {
  using Vector [[gnu::vector_size(16)]] = T;
  static constexpr size_t kVectors = 4;
  static constexpr size_t kPerVector = 16 / sizeof(T);
  static constexpr size_t kCount = kVectors * kPerVector;

  T operator[](size_t i) const { return vectors[i / kPerVector][i % kPerVector]; }

  Vector vectors[kVectors];
};

/// Applies `function` to each vector of the arguments in turn.
template <class T, class Function, class... Argument>
TENON_LANES Lanes<T> each_vector(Function function, const Argument&... arguments) {
  Lanes<T> result;
#pragma GCC unroll 4
  for (size_t i = 0; i < Lanes<T>::kVectors; ++i) {
    result.vectors[i] =
        reinterpret_cast<typename Lanes<T>::Vector>(function(arguments.vectors[i]...));
  }
  return result;
}

/// Lane i of the result is function(i).
template <class T, class Function>
TENON_LANES Lanes<T> each_lane(Function function) {
  Lanes<T> result = {};
#pragma GCC unroll 16
  for (size_t i = 0; i < Lanes<T>::kCount; ++i) {
    result.vectors[i / Lanes<T>::kPerVector][i % Lanes<T>::kPerVector] = function(i);
  }
  return result;
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): Highway's names.
// clang-format off
#define TENON_OPERATOR(op, Result)                                              \
  template <class T>                                                            \
  TENON_LANES Lanes<Result> operator op(const Lanes<T>& a, const Lanes<T>& b) { \
    return each_vector<Result>([](auto x, auto y) { return x op y; }, a, b);    \
  }
TENON_OPERATOR(+, T) TENON_OPERATOR(-, T) TENON_OPERATOR(*, T) TENON_OPERATOR(/, T)
TENON_OPERATOR(&, T) TENON_OPERATOR(|, T) TENON_OPERATOR(^, T) TENON_OPERATOR(==, Unsigned<T>)
TENON_OPERATOR(<, Unsigned<T>) TENON_OPERATOR(<=, Unsigned<T>)
TENON_OPERATOR(>, Unsigned<T>) TENON_OPERATOR(>=, Unsigned<T>)
#undef TENON_OPERATOR
    // clang-format on

    template <class T>
    struct Tag {
  using Lane = T;
};
template <class D>
using TFromD = typename D::Lane;
template <class D>
using RebindToUnsigned = Tag<Unsigned<TFromD<D>>>;

template <class T>
TENON_LANES Lanes<T> Set(Tag<T> /*d*/, TFromD<Tag<T>> value) {
  return each_lane<T>([value](size_t) { return value; });
}
template <class T>
TENON_LANES Lanes<T> Zero(Tag<T> /*d*/) {
  return {};
}
template <class T, class V>
TENON_LANES Lanes<T> BitCast(Tag<T> /*d*/, const V& v) {
  return each_vector<T>([](auto x) { return x; }, v);
}

template <class M>
TENON_LANES M And(const M& a, const M& b) {
  return a & b;
}
template <class M>
TENON_LANES M Or(const M& a, const M& b) {
  return a | b;
}
template <class M>
TENON_LANES M AndNot(const M& unwanted, const M& b) {
  return (unwanted & b) ^ b;
}
template <class D, class T>
TENON_LANES bool AllFalse(D /*d*/, const Lanes<T>& mask) {
  const Lanes<uint64_t> words = BitCast(Tag<uint64_t>(), mask);
  const auto any = (words.vectors[0] | words.vectors[1]) | (words.vectors[2] | words.vectors[3]);
  return (any[0] | any[1]) == 0;
}
template <class D, class T>
TENON_LANES bool AllTrue(D d, const Lanes<T>& mask) {
  return AllFalse(d, mask ^ Set(Tag<T>(), ~T{0}));
}
template <class M, class T>
TENON_LANES Lanes<T> IfThenElse(const Lanes<M>& mask, const Lanes<T>& yes, const Lanes<T>& no) {
  return BitCast(Tag<T>(), (mask & BitCast(Tag<M>(), yes)) | AndNot(mask, BitCast(Tag<M>(), no)));
}
template <class M, class T>
TENON_LANES Lanes<T> IfThenElseZero(const M& mask, const Lanes<T>& yes) {
  return IfThenElse(mask, yes, Lanes<T>{});
}

template <class T>
TENON_LANES Lanes<T> Neg(const Lanes<T>& v) {
  return each_vector<T>([](auto x) { return -x; }, v);
}
template <class T>
TENON_LANES Lanes<T> CopySignToAbs(const Lanes<T>& v, const Lanes<T>& sign) {
  return IfThenElse(BitCast(Tag<Unsigned<T>>(), Set(Tag<T>(), -T{0})), sign, v);
}
template <class T>
TENON_LANES Lanes<T> Abs(const Lanes<T>& v) {
  return CopySignToAbs(v, Lanes<T>{});
}
template <int kBits, class T>
TENON_LANES Lanes<T> ShiftLeft(const Lanes<T>& v) {
  return each_vector<T>([](auto x) { return x << kBits; }, v);
}
template <int kBits, class T>
TENON_LANES Lanes<T> ShiftRight(const Lanes<T>& v) {
  return each_vector<T>([](auto x) { return x >> kBits; }, v);
}

// These are calls, to keep the code small.

template <class T>
[[gnu::noinline]] Lanes<T> Sqrt(const Lanes<T>& v) {
  return each_lane<T>([&](size_t i) { return std::sqrt(v[i]); });
}
template <class T>
[[gnu::noinline]] Lanes<T> Trunc(const Lanes<T>& v) {
  // Every number from `whole` up is whole, so adding it rounds to a whole number.
  const Lanes<T> whole = Set(Tag<T>(), 1 / std::numeric_limits<T>::epsilon());
  const Lanes<T> nearest = (Abs(v) + whole) - whole;
  const Lanes<T> below = nearest - IfThenElseZero(nearest > Abs(v), Set(Tag<T>(), 1));
  return IfThenElse(Abs(v) < whole, CopySignToAbs(below, v), v);
}
template <class T>
[[gnu::noinline]] Lanes<T> MulAdd(const Lanes<T>& a, const Lanes<T>& b, const Lanes<T>& c) {
#if defined(__x86_64__)
  return each_vector<T>([](auto& x, auto& y, auto& z) { return emulated::fma(x, y, z); }, a, b, c);
#else
  return each_lane<T>([&](size_t i) { return std::fma(a[i], b[i], c[i]); });
#endif
}
template <class T>
TENON_LANES Lanes<T> NegMulAdd(const Lanes<T>& a, const Lanes<T>& b, const Lanes<T>& c) {
  return MulAdd(Neg(a), b, c);
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

template <PowTable kTable, class T, class Index>
TENON_LANES Split<Lanes<T>> lookup(Tag<T> /*d*/, const Index& index) {
  using C = PowConstants<T>;
  const auto entry = [&](size_t i) {
    return (kTable == PowTable::kLog2 ? C::kLog2Table
                                      : C::kExp2Table)[index[i] % (1U << C::kIndexBits)];
  };
  return {each_lane<T>([&](size_t i) { return entry(i).hi; }),
          each_lane<T>([&](size_t i) { return entry(i).lo; })};
}

#include "math/pow-inl.h"

}  // namespace tenon::math::portable
