#include "tenon/infer.h"

#include <algorithm>

#include "ops/rules.h"

namespace tenon {
namespace {

using namespace detail;

const Dims* dims_of(const TensorType& type) {
  return type.shape.has_rank() ? &type.shape.raw() : nullptr;
}

Status check_type(const char* op, Argument argument, DType dtype, const PartialShape& shape) {
  if (is_storable(shape.known(), dtype)) return {};
  if (!shape.ok()) return shape.refusal(op, ": ", argument, ": shape");
  return not_storable(shape.known(), dtype, op, ": ", argument, ": ");
}

Status check_type(const char* op, Argument argument, const TensorType& type) {
  return check_type(op, argument, type.dtype, type.shape);
}

Result<TensorType> result_type(const char* op, DType dtype, const PartialShape& shape) {
  TENON_TRY(check_type(op, "the result", dtype, shape));
  return TensorType{dtype, shape};
}

Result<TensorType> infer_join(const JoinKind& kind, List<TensorType> inputs, int axis) {
  JoinRule rule(kind, axis);
  for (size_t i = 0; i < inputs.size(); ++i) {
    TENON_TRY(check_type(kind.op, {kind.parts, i}, inputs[i]));
    TENON_TRY(rule.add(inputs[i].dtype, dims_of(inputs[i])));
  }
  TENON_TRY(rule.finish());
  return result_type(kind.op, rule.dtype(),
                     rule.has_rank() ? rule.dims().span() : PartialShape::unknown_rank());
}

}  // namespace

Result<TensorType> infer_pow(const TensorType& base, const TensorType& exponent) {
  TENON_TRY(check_type("pow", "base", base));
  TENON_TRY(check_type("pow", "exponent", exponent));
  TENON_TRY(pow_dtype_rule(base.dtype, exponent.dtype));
  if (!base.shape.has_rank() || !exponent.shape.has_rank()) {
    return TensorType{base.dtype, PartialShape::unknown_rank()};
  }
  Dims shape;
  TENON_TRY(pow_shape_rule(base.shape.raw(), exponent.shape.raw(), shape));
  return result_type("pow", base.dtype, shape.span());
}

Result<TensorType> infer_pack(List<TensorType> inputs, int axis) {
  return infer_join(kPack, inputs, axis);
}

Result<TensorType> infer_concat(List<TensorType> inputs, int axis) {
  return infer_join(kConcat, inputs, axis);
}

Result<TensorType> infer_fill(const TensorType& dims, const TensorType& value) {
  TENON_TRY(check_type("full", "dims", dims));
  TENON_TRY(check_type("full", "value", value));
  const Result<int> rank = fill_rule(dims.dtype, dims_of(dims), dims_of(value));
  TENON_TRY(rank);
  const PartialShape& known = dims.values;
  if (!known.has_rank()) {
    if (*rank == kUnknown) return TensorType{value.dtype, known};
    Dims shape{.rank = *rank};
    std::ranges::fill(shape.sizes.values, kUnknown);
    return TensorType{value.dtype, shape.span()};
  }
  if (!known.ok()) return known.refusal("full: dims");
  if (*rank != kUnknown && *rank != known.raw().rank) {
    return invalid("full: dims has shape ", dims.shape, ", but its values are ", known);
  }
  if (dims.dtype == DType::kInt32 &&
      std::ranges::any_of(known.dims(), [](int64_t size) { return size > INT32_MAX; })) {
    return invalid("full: dims has dtype int32, which cannot hold its values ", known);
  }
  return result_type("full", value.dtype, known);
}

Result<TensorType> infer_crc32c(const TensorType& input) {
  TENON_TRY(check_type("crc32c", "input", input));
  return TensorType{DType::kUInt32, {}};
}

}  // namespace tenon
