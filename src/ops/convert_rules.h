// The dtype and shape rules of convert.
#pragma once

#include "ops/checks.h"
#include "tenon/core/broadcast.h"

namespace tenon::detail {

inline Status convert_dtype_rule(DType to, DType from) {
  if (to < DType::kFloat16 || to > DType::kFloat64) {
    return unsupported("convert: the result cannot be ", to,
                       "; it must be float16, bfloat16, float32 or float64");
  }
  const Family family = traits_of(from).family;
  if (family >= Family::kBool && family <= Family::kFloat) return {};
  return unsupported("convert: input has dtype ", from,
                     ", but must be bool, an integer or a real float");
}

/// For a scale or a shift.
inline Status factor_dtype_rule(const char* name, DType dtype, DType arithmetic) {
  if (dtype == arithmetic) return {};
  return invalid("convert: ", name, " has dtype ", dtype, ", but must be ", arithmetic,
                 ", in which this conversion is computed");
}

/// A factor must broadcast to `out` without enlarging it, and so may settle its unknown sizes.
inline Status factor_shape_rule(const char* name, const Dims& factor, Dims& out) {
  Dims common;
  TENON_TRY(broadcast_dims("convert", name, factor, "out", out, common));
  bool fits = common.rank == out.rank;
  for (int axis = 0; fits && axis < out.rank; ++axis) {
    if (common[axis] < 0) common[axis] = out[axis];
    fits = out[axis] < 0 || out[axis] == common[axis];
  }
  if (!fits) {
    return invalid("convert: ", name, " has shape ", factor, ", which is larger than out's ", out);
  }
  out = common;
  return {};
}

}  // namespace tenon::detail
