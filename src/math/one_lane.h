// Highway's vocabulary for a single lane, so that the arithmetic of pow also compiles as plain C++
// and as CUDA. std::fma is exact with or without the instruction, which Highway's MulAdd is not.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "math/pow_tables.h"

#if defined(__CUDACC__)
#define TENON_LANES __host__ __device__ __forceinline__
#else
#define TENON_LANES inline __attribute__((always_inline))
#endif

namespace tenon::math::one_lane {

// NOLINTBEGIN(readability-identifier-naming): these are Highway's names.
// clang-format off
template <class T> struct Tag { using Lane = T; };
template <class D> using TFromD = typename D::Lane;
template <class D>
using RebindToUnsigned = Tag<std::conditional_t<sizeof(TFromD<D>) == 4, uint32_t, uint64_t>>;

template <class T> TENON_LANES T Set(Tag<T> /*d*/, TFromD<Tag<T>> value) { return value; }
template <class T> TENON_LANES T Zero(Tag<T> /*d*/) { return 0; }
template <class T, class From> TENON_LANES T BitCast(Tag<T> /*d*/, From from) {
  T result;
  memcpy(&result, &from, sizeof result);
  return result;
}

template <class T> TENON_LANES T MulAdd(T a, T b, T c) { return std::fma(a, b, c); }
template <class T> TENON_LANES T NegMulAdd(T a, T b, T c) { return std::fma(-a, b, c); }
template <class T> TENON_LANES T Sqrt(T a) { return std::sqrt(a); }
template <class T> TENON_LANES T Trunc(T a) { return std::trunc(a); }
template <class T> TENON_LANES T Abs(T a) { return std::fabs(a); }
template <class T> TENON_LANES T Neg(T a) { return -a; }
template <class T> TENON_LANES T CopySignToAbs(T a, T sign) { return std::copysign(a, sign); }
template <int kBits, class T> TENON_LANES T ShiftLeft(T a) { return a << kBits; }
template <int kBits, class T> TENON_LANES T ShiftRight(T a) { return a >> kBits; }

TENON_LANES bool And(bool a, bool b) { return a && b; }
TENON_LANES bool Or(bool a, bool b) { return a || b; }
TENON_LANES bool AndNot(bool unwanted, bool b) { return !unwanted && b; }
template <class D> TENON_LANES bool AllTrue(D /*d*/, bool mask) { return mask; }
template <class D> TENON_LANES bool AllFalse(D /*d*/, bool mask) { return !mask; }
template <class T> TENON_LANES T IfThenElse(bool mask, T yes, T no) { return mask ? yes : no; }
template <class T> TENON_LANES T IfThenElseZero(bool mask, T yes) { return mask ? yes : 0; }
// clang-format on
// NOLINTEND(readability-identifier-naming)

#if defined(__CUDA_ARCH__)
#define TENON_TABLE __device__ constexpr
#else
#define TENON_TABLE inline constexpr
#endif

// A copy of the tables that a GPU can index as well.
template <class T>
struct Tables {
  static constexpr size_t kSize = size_t{1} << PowConstants<T>::kIndexBits;

  constexpr Tables() {
    for (size_t i = 0; i < kSize; ++i) {
      log2[i] = PowConstants<T>::kLog2Table[i];
      exp2[i] = PowConstants<T>::kExp2Table[i];
    }
  }

  alignas(16) Split<T> log2[kSize] = {};
  alignas(16) Split<T> exp2[kSize] = {};
};

template <class T>
TENON_TABLE Tables<T> kTables;

template <PowTable kTable, class T, class Index>
TENON_LANES Split<T> lookup(Tag<T> /*d*/, Index index) {
  index %= Tables<T>::kSize;
  return kTable == PowTable::kLog2 ? kTables<T>.log2[index] : kTables<T>.exp2[index];
}

#include "math/pow-inl.h"

}  // namespace tenon::math::one_lane
