// DType: what a tensor's elements are, and which C++ type is which.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "tenon/core/elements.h"
#include "tenon/core/text.h"

namespace tenon {

// clang-format off
/// The type of a tensor's elements.
enum class DType : uint8_t {
  kBool, kInt8, kUInt8, kInt16, kUInt16, kInt32, kUInt32, kInt64, kUInt64,
  kFloat8E4M3FN, kFloat8E5M2, kFloat16, kBFloat16, kFloat32, kFloat64, kComplex64, kComplex128,
  kQInt8, kQUInt8, kQInt32,
  kString,  ///< Elements are std::string. CPU only.
  kFloat8E3M4, kFloat8E4M3, kFloat8E4M3B11FNUZ, kFloat8E4M3FNUZ, kFloat8E5M2FNUZ, kFloat8E8M0FNU,
};
// clang-format on

namespace detail {

enum class Family : uint8_t { kNone, kBool, kSigned, kUnsigned, kFloat, kComplex, kString };

struct DTypeTraits {
  std::string_view name;
  uint8_t size;
  Family family;
  FloatFormat format = {};  // Of a float, or of each half of a complex number.
};

inline constexpr std::array<DTypeTraits, 28> kDTypeTraits{{
    {"bool", 1, Family::kBool},
    {"int8", 1, Family::kSigned},
    {"uint8", 1, Family::kUnsigned},
    {"int16", 2, Family::kSigned},
    {"uint16", 2, Family::kUnsigned},
    {"int32", 4, Family::kSigned},
    {"uint32", 4, Family::kUnsigned},
    {"int64", 8, Family::kSigned},
    {"uint64", 8, Family::kUnsigned},
    {"float8_e4m3fn", 1, Family::kFloat, float8_e4m3fn::kFormat},
    {"float8_e5m2", 1, Family::kFloat, float8_e5m2::kFormat},
    {"float16", 2, Family::kFloat, float16::kFormat},
    {"bfloat16", 2, Family::kFloat, bfloat16::kFormat},
    {"float32", 4, Family::kFloat, kFloat32Format},
    {"float64", 8, Family::kFloat, kFloat64Format},
    {"complex64", 8, Family::kComplex, kFloat32Format},
    {"complex128", 16, Family::kComplex, kFloat64Format},
    {"qint8", 1, Family::kSigned},
    {"quint8", 1, Family::kUnsigned},
    {"qint32", 4, Family::kSigned},
    {"string", sizeof(std::string), Family::kString},
    {"float8_e3m4", 1, Family::kFloat, float8_e3m4::kFormat},
    {"float8_e4m3", 1, Family::kFloat, float8_e4m3::kFormat},
    {"float8_e4m3b11fnuz", 1, Family::kFloat, float8_e4m3b11fnuz::kFormat},
    {"float8_e4m3fnuz", 1, Family::kFloat, float8_e4m3fnuz::kFormat},
    {"float8_e5m2fnuz", 1, Family::kFloat, float8_e5m2fnuz::kFormat},
    {"float8_e8m0fnu", 1, Family::kFloat, float8_e8m0fnu::kFormat},
    {"unknown", 0, Family::kNone},
}};

/// Stands for any number that was cast to DType but names none.
inline constexpr auto kNoDType = static_cast<DType>(kDTypeTraits.size() - 1);

constexpr bool is_known(DType dtype) { return dtype < kNoDType; }

constexpr const DTypeTraits& traits_of(DType dtype) {
  return kDTypeTraits[static_cast<size_t>(is_known(dtype) ? dtype : kNoDType)];
}

// Recognised by form, because <complex> is slow to compile.
template <class T>
concept Complex = requires(const T& number) {
  number.real();
  number.imag();
  requires std::floating_point<typename T::value_type>;
  requires sizeof(T) == 2 * sizeof(typename T::value_type);
};

template <class T>
inline constexpr DType kDTypeOf = kNoDType;
// clang-format off
template <> inline constexpr DType kDTypeOf<bool> = DType::kBool;
template <> inline constexpr DType kDTypeOf<std::byte> = DType::kUInt8;
template <> inline constexpr DType kDTypeOf<float8_e4m3fn> = DType::kFloat8E4M3FN;
template <> inline constexpr DType kDTypeOf<float8_e5m2> = DType::kFloat8E5M2;
template <> inline constexpr DType kDTypeOf<float8_e3m4> = DType::kFloat8E3M4;
template <> inline constexpr DType kDTypeOf<float8_e4m3> = DType::kFloat8E4M3;
template <> inline constexpr DType kDTypeOf<float8_e4m3b11fnuz> = DType::kFloat8E4M3B11FNUZ;
template <> inline constexpr DType kDTypeOf<float8_e4m3fnuz> = DType::kFloat8E4M3FNUZ;
template <> inline constexpr DType kDTypeOf<float8_e5m2fnuz> = DType::kFloat8E5M2FNUZ;
template <> inline constexpr DType kDTypeOf<float8_e8m0fnu> = DType::kFloat8E8M0FNU;
template <> inline constexpr DType kDTypeOf<float16> = DType::kFloat16;
// GCC 12 defines the macro on every processor, but in C++ has the type only on x86.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && \
    (defined(__clang__) || __GNUC__ >= 13 || defined(__x86_64__))
template <> inline constexpr DType kDTypeOf<_Float16> = DType::kFloat16;
#endif
template <> inline constexpr DType kDTypeOf<bfloat16> = DType::kBFloat16;
template <> inline constexpr DType kDTypeOf<float> = DType::kFloat32;
template <> inline constexpr DType kDTypeOf<double> = DType::kFloat64;
template <> inline constexpr DType kDTypeOf<qint8> = DType::kQInt8;
template <> inline constexpr DType kDTypeOf<quint8> = DType::kQUInt8;
template <> inline constexpr DType kDTypeOf<qint32> = DType::kQInt32;
template <> inline constexpr DType kDTypeOf<std::string> = DType::kString;
// clang-format on

template <class T>
constexpr DType find_dtype() {
  if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    // By size, since long and long long are distinct types.
    const int index = 2 * std::countr_zero(sizeof(T)) + (std::is_signed_v<T> ? 1 : 2);
    return sizeof(T) <= 8 ? static_cast<DType>(index) : kNoDType;
  } else if constexpr (Complex<T>) {
    return sizeof(T) == 8 ? DType::kComplex64 : sizeof(T) == 16 ? DType::kComplex128 : kNoDType;
  } else {
    return kDTypeOf<T>;
  }
}

}  // namespace detail

/// A C++ type that has a DType.
template <class T>
concept Element = detail::is_known(detail::find_dtype<std::remove_const_t<T>>());

/// The DType of a C++ type.
template <Element T>
// NOLINTNEXTLINE(readability-identifier-naming): reads as a function, like size_of.
inline constexpr DType dtype_of = detail::find_dtype<std::remove_const_t<T>>();

/// Bytes per element.
constexpr size_t size_of(DType dtype) { return detail::traits_of(dtype).size; }

/// Such as "float32".
constexpr std::string_view name_of(DType dtype) { return detail::traits_of(dtype).name; }

inline void print(detail::Text& text, DType dtype) {
  text.append(name_of(dtype));
  if (!detail::is_known(dtype)) text.append(" (", static_cast<int>(dtype), ")");
}

}  // namespace tenon
