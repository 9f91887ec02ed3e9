#include "ops/rules.h"

#include <algorithm>
#include <memory>

#include "plan/integers.h"

namespace tenon::detail {

Status no_pow(DType base, DType exponent) {
  return unsupported("pow: ", has_pow(base) ? "the exponent's dtype " : "dtype ",
                     has_pow(base) ? exponent : base,
                     " is not supported; those that are: float16, bfloat16, float32, float64, "
                     "int8 to int64 and uint8 to uint64");
}

Status negative_exponent(const Dims& shape, int64_t index, int64_t value) {
  Dims at = shape;
  for (int axis = shape.rank - 1; axis >= 0; --axis) {
    at[axis] = index % shape[axis];
    index /= shape[axis];
  }
  Text place;
  if (at.rank > 0) place.append(at);
  return invalid("pow: exponent", place.view(), " is ", value,
                 ", but an integer exponent must not be negative");
}

Status fill_rank_too_high(int64_t rank) {
  return invalid("full: dims asks for rank ", rank, ", but the limit is ", kMaxRank);
}

Result<int> fill_rule(DType dims_dtype, const Dims* dims, const Dims* value) {
  if (dims_dtype != DType::kInt32 && dims_dtype != DType::kInt64) {
    return invalid("full: dims has dtype ", dims_dtype, ", but must be int32 or int64");
  }
  // Old graphs give a scalar `dims`, or a `value` of shape [1].
  if (dims != nullptr && dims->rank > 1) {
    return invalid("full: dims has shape ", *dims, ", but must be a vector");
  }
  if (value != nullptr &&
      (value->rank > 1 || (trailing_size(*value, 0) != 1 && (*value)[0] >= 0))) {
    return invalid("full: value has shape ", *value, ", but must be a scalar");
  }
  const int64_t rank = dims == nullptr ? kUnknown : trailing_size(*dims, 0);
  if (rank > kMaxRank) return fill_rank_too_high(rank);
  return static_cast<int>(std::max<int64_t>(rank, kUnknown));
}

[[gnu::flatten]] Status read_fill_shape(const Region& dims, const Region& value, Shape& shape) {
  TENON_TRY(check_view("full", "dims", dims, Device()));
  const Result<int> rank = fill_rule(dims.dtype, &dims.shape.raw(), &value.shape.raw());
  TENON_TRY(rank);
  const Integers given(dims);
  PerAxis<int64_t> sizes;
  for (int axis = 0; axis < *rank; ++axis) sizes[axis] = given[axis];
  // Made in place: copying what was just written, in wider pieces, stalls the CPU.
  std::construct_at(&shape, std::span(sizes.values, static_cast<size_t>(*rank)));
  return shape.ok() ? Status() : shape.refusal("full: dims");
}

Status no_parts(const char* op, const char* list) {
  return invalid(op, ": ", list, " is empty, but needs at least one tensor");
}

Status JoinRule::bad_rank_or_axis(int rank) const {
  const Argument part(kind_.parts, count_);
  if (rank == 0) {
    return invalid(kind_.op, ": ", part, " is a scalar, which has no axis ", axis_, "; use ",
                   kind_.splitting ? "unpack" : "pack");
  }
  if (rank > kMaxRank) {
    return invalid(kind_.op, ": ", part, " has rank ", rank - 1, ", and one more axis makes rank ",
                   rank, ", but the limit is ", kMaxRank);
  }
  return bad_axis(kind_.op, axis_, rank);
}

Status JoinRule::mismatch(const Dims& dims, int axis) const {
  const Argument part(kind_.parts, count_);
  if (axis >= 0 && (*first_)[axis] < 0) {
    return invalid(kind_.op, ": ", part, " has shape ", dims, ", but those before it have size ",
                   dims_[axis], " on axis ", axis);
  }
  Text message(kind_.op, ": ", part, " has shape ", dims, ", but ",
               Argument(kind_.parts, first_index_), " has ", *first_);
  if (!kind_.stacked) message.append("; only axis ", axis_, " may differ");
  return invalid(message.view());
}

Status PadRule::mismatch(DType dtype, const Dims& dims) const {
  const Argument input("inputs", count_);
  if (dtype != dtype_) return wrong_dtype(kOp, input, dtype, {"inputs", 0}, dtype_);
  return invalid(kOp, ": ", input, " has shape ", dims, ", but inputs[0] has ", *first_,
                 "; they must have the same rank");
}

}  // namespace tenon::detail
