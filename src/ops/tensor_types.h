// What every infer_* function does first and last: checks a TensorType, and makes one.
#pragma once

#include <memory>

#include "ops/known_values.h"
#include "ops/rules.h"
#include "tenon/infer.h"

namespace tenon::detail {

constexpr Dims unknown_dims(int rank) {
  Dims dims{.rank = rank};
  for (int axis = 0; axis < rank; ++axis) dims[axis] = kUnknown;
  return dims;
}

/// Null if the rank is unknown.
inline const Dims* dims_of(const TensorType& type) {
  return type.shape.has_rank() ? &type.shape.raw() : nullptr;
}

TENON_COLD inline Status bad_type(const char* op, Argument argument, const TensorType& type) {
  if (!type.shape.ok()) return type.shape.refusal(op, ": ", argument, ": shape");
  return not_storable(type.shape.known(), type.dtype, op, ": ", argument, ": ");
}

inline Status check_type(const char* op, Argument argument, const TensorType& type) {
  if (!is_storable(type.shape.known(), type.dtype)) return bad_type(op, argument, type);
  return type.values.empty() ? Status() : check_values(op, argument, type);
}

/// Makes `type` a tensor of which no value is known. Null `dims` are a shape of unknown rank.
inline void set_type(TensorType& type, DType dtype, const Dims* dims) {
  type.dtype = dtype;
  // Made in place: copying what was just written, in wider pieces, stalls the CPU.
  if (dims != nullptr) std::construct_at(&type.shape, *dims);
  if (dims == nullptr) type.shape = PartialShape::unknown_rank();
  if (!type.values.empty()) type.values = {};
}

/// If the result has few elements and they are integers, add_values(result) is called too.
template <class AddValues>
Result<TensorType> result_type(const char* op, DType dtype, const Dims* dims,
                               AddValues add_values) {
  Result<TensorType> result(std::in_place);
  set_type(*result, dtype, dims);
  if (!is_storable(result->shape.known(), dtype)) {
    result = bad_type(op, "the result", *result);
  } else if (is_integer(dtype) && is_small(result->shape)) {
    add_values(*result);
  }
  return result;
}

inline Result<TensorType> result_type(const char* op, DType dtype, const Dims* dims) {
  return result_type(op, dtype, dims, [](TensorType& /*result*/) {});
}

}  // namespace tenon::detail
