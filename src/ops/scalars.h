// Turns a Scalar into an element of a dtype, or says why the dtype cannot hold it.
#pragma once

#include <cstdint>
#include <string_view>

#include "plan/plans.h"
#include "tenon/core/scalar.h"

namespace tenon::detail {

/// Sets `bits` to those of one element. Floats are rounded once, to nearest even.
Status to_element(const char* op, const char* argument, const Scalar& value, DType dtype,
                  Pattern& bits);

/// Sets `pattern` to one element, repeated. For strings it only checks that `value` is one.
inline Status to_pattern(const char* op, const char* argument, const Scalar& value, DType dtype,
                         Pattern& pattern) {
  if (value.dtype() == dtype) {
    pattern = {value.raw<uint64_t>(0), value.raw<uint64_t>(1)};
  } else {
    TENON_TRY(to_element(op, argument, value, dtype, pattern));
  }
  pattern = repeat(pattern, size_of(dtype));
  return {};
}

/// Sets `bits` to a scalar base or exponent, as the type that pow of `dtype` is computed in.
Status to_pow_operand(const char* argument, const Scalar& value, DType dtype, uint64_t& bits);

}  // namespace tenon::detail
