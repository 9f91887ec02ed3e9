// Converts what inference knows of a tensor, to and from C.
#include <array>

#include "c_api/arguments.h"

namespace tenon::detail::c_api {
namespace {

static_assert(TENON_MAX_RANK == kMaxRank && TENON_MAX_VALUES == PartialValues::kCapacity);

using Numbers = std::span<const tenon_partial_int>;

Numbers dims_of(const tenon_type& type) {
  return {type.dims, static_cast<size_t>(type.rank < 0 ? 0 : type.rank)};
}
Numbers values_of(const tenon_type& type) {
  return {type.values, static_cast<size_t>(type.value_count)};
}

Status check_numbers(const char* op, Argument argument, const char* field, Numbers numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto [number, kind] = numbers[i];
    if (kind < TENON_NUMBER || kind > TENON_UNKNOWN ||
        (kind == TENON_SYMBOL && (number < 0 || number > UINT32_MAX))) {
      return invalid(op, ": ", argument, ".", Argument(field, i), " has kind ", kind,
                     " and number ", number, ", which make no tenon_partial_int");
    }
  }
  return {};
}

PartialInt number_from_c(const tenon_partial_int& given) {
  if (given.kind == TENON_SYMBOL) return symbol(static_cast<uint32_t>(given.number));
  return given.kind == TENON_NUMBER ? PartialInt(given.number) : PartialInt();
}

tenon_partial_int number_to_c(PartialInt value) {
  return {value.number(), value.is_number()   ? TENON_NUMBER
                          : value.is_symbol() ? TENON_SYMBOL
                                              : TENON_UNKNOWN};
}

}  // namespace

Status check_item(const char* op, Argument argument, const tenon_type* type) {
  if (!is_dtype(type->dtype)) return no_such_dtype(op, argument, type->dtype);
  if (type->rank < -1 || type->rank > kMaxRank || type->value_count < 0 ||
      type->value_count > TENON_MAX_VALUES) {
    return invalid(op, ": ", argument, " has rank ", type->rank, " and value_count ",
                   type->value_count, ", but they must be in [-1, ", kMaxRank, "] and [0, ",
                   PartialValues::kCapacity, "]");
  }
  TENON_TRY(check_numbers(op, argument, "dims", dims_of(*type)));
  return check_numbers(op, argument, "values", values_of(*type));
}

TensorType from_c(const tenon_type& type) {
  std::array<PartialInt, kMaxRank> dims;
  size_t rank = 0;
  for (const tenon_partial_int& size : dims_of(type)) dims[rank++] = number_from_c(size);
  TensorType result{
      static_cast<DType>(type.dtype),
      type.rank < 0 ? PartialShape::unknown_rank() : PartialShape(std::span(dims.data(), rank))};
  for (const tenon_partial_int& value : values_of(type))
    result.values.push_back(number_from_c(value));
  return result;
}

void to_c(const TensorType& type, tenon_type& out) {
  out.dtype = static_cast<tenon_dtype>(type.dtype);
  out.rank = type.shape.has_rank() ? type.shape.raw().rank : -1;
  for (int axis = 0; axis < out.rank; ++axis) out.dims[axis] = number_to_c(type.shape[axis]);
  out.value_count = static_cast<int32_t>(type.values.size());
  for (size_t i = 0; i < type.values.size(); ++i) out.values[i] = number_to_c(type.values[i]);
}

void to_c(const TensorSpec& spec, tenon_spec& out) {
  out.dtype = static_cast<tenon_dtype>(spec.dtype);
  out.rank = spec.shape.rank();
  for (int axis = 0; axis < out.rank; ++axis) out.shape[axis] = spec.shape[axis];
}

}  // namespace tenon::detail::c_api
