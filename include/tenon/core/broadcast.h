// NumPy's broadcasting rule.
#pragma once

#include <cstdint>

#include "tenon/core/shape.h"

namespace tenon {
namespace detail {

/// The size of the dimension that is `from_end` places before the last; 1 if there is none.
constexpr int64_t trailing_size(const Dims& dims, int from_end) {
  return from_end < dims.rank ? dims[dims.rank - 1 - from_end] : 1;
}

inline Status broadcast_dims(const char* op, const char* a_name, const Dims& a, const char* b_name,
                             const Dims& b, Dims& result) {
  result.rank = a.rank > b.rank ? a.rank : b.rank;
  for (int from_end = 0; from_end < result.rank; ++from_end) {
    const int64_t x = trailing_size(a, from_end);
    const int64_t y = trailing_size(b, from_end);
    int64_t& size = result[result.rank - 1 - from_end];
    if (x == y || x == 1 || y == 1) {
      size = x == 1 ? y : x;
    } else if (x < 0 && y < 0) {
      size = kUnknown;  // Either may be 1, so two symbols need not be equal.
    } else if (x < 0 || y < 0) {
      size = x < 0 ? y : x;
    } else {
      return invalid(op, ": ", a_name, " has shape ", a, " and ", b_name, " has ", b,
                     ", which do not broadcast: on axis ", -1 - from_end, ", sizes ", x, " and ", y,
                     " differ and neither is 1");
    }
  }
  return {};
}

}  // namespace detail

/// The shape that `a` and `b` both stretch to.
inline Result<Shape> broadcast(const Shape& a, const Shape& b) {
  if (!a.ok()) return a.refusal("broadcast: a's shape");
  if (!b.ok()) return b.refusal("broadcast: b's shape");
  detail::Dims dims;
  TENON_TRY(detail::broadcast_dims("broadcast", "a", a.raw(), "b", b.raw(), dims));
  const Shape result(dims.span());
  if (!result.ok()) return result.refusal("broadcast: the result's shape");
  return result;
}

}  // namespace tenon
