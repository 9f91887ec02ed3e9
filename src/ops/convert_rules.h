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

}  // namespace tenon::detail
