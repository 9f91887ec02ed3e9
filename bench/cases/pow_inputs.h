// What the three lists of rows feed to `pow`.
#pragma once

#include <array>

#include "bench/case.h"

namespace tenon::bench {

inline constexpr std::array kPowDTypes{DType::kFloat32,  DType::kFloat64, DType::kFloat16,
                                       DType::kBFloat16, DType::kInt8,    DType::kUInt8,
                                       DType::kInt16,    DType::kUInt16,  DType::kInt32,
                                       DType::kUInt32,   DType::kInt64,   DType::kUInt64};

inline bool is_float(DType dtype) {
  return detail::traits_of(dtype).family == detail::Family::kFloat;
}

/// With ordinary_exponents, these give no float that overflows or is subnormal.
inline Values ordinary_bases(DType dtype) {
  if (is_float(dtype)) return {Values::kReal, 0.1, 10};
  const bool is_signed = detail::traits_of(dtype).family == detail::Family::kSigned;
  return {Values::kWhole, is_signed ? -100. : 0., 100};
}

inline Values ordinary_exponents(DType dtype) {
  return is_float(dtype) ? Values{Values::kReal, -4, 4} : Values{Values::kWhole, 0, 31};
}

/// Operands that are not scalars are given ordinary values.
inline Case ordinary_pow_case(DType dtype, const Operand& base, const Operand& exponent) {
  return pow_case(dtype, base.is_scalar ? base : base.holding(ordinary_bases(dtype)),
                  exponent.is_scalar ? exponent : exponent.holding(ordinary_exponents(dtype)));
}

inline Case dense_pow_case(DType dtype, int64_t count) {
  return ordinary_pow_case(dtype, dense({count}), dense({count}));
}

}  // namespace tenon::bench
