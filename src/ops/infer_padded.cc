// Inference for the operators that pad and unpad.
#include <algorithm>
#include <array>

#include "ops/ragged_rules.h"
#include "ops/scalars.h"
#include "ops/tensor_types.h"
#include "tenon/core/view.h"

namespace tenon {
namespace {

using namespace detail;

/// What the offsets of a ragged batch tell. Each size may be kUnknown, and `end` a symbol.
struct Rows {
  int64_t count;
  int64_t longest;
  int64_t end;  // The last offset.
};

/// The limits are those of longest_row, but either may be unknown.
Result<Rows> infer_rows(const char* op, const TensorType& offsets, int64_t limit, int64_t width) {
  TENON_TRY(check_type(op, "offsets", offsets));
  const PartialValues& values = offsets.values;
  Dims shape = offsets.shape.has_rank() ? offsets.shape.raw() : unknown_dims(1);
  if (!values.empty()) shape[0] = std::ssize(values);
  const Result<int64_t> count = ragged_rows_rule(op, offsets.dtype, shape);
  TENON_TRY(count);

  // An offset that is not a number is checked as the least that it can be.
  std::array<int64_t, PartialValues::kCapacity> least = {};
  bool all_numbers = !values.empty();
  for (size_t i = 0; i < values.size(); ++i) {
    least[i] = values[i].is_number() ? values[i].number() : least[i == 0 ? 0 : i - 1];
    all_numbers &= values[i].is_number();
  }
  const View numbers = view(least.data(), std::max<size_t>(values.size(), 1));
  const Result<int64_t> longest = longest_row(op, numbers.raw(), limit < 0 ? INT64_MAX : limit,
                                              width < 0 || !all_numbers ? INT64_MAX : width);
  TENON_TRY(longest);
  return Rows{*count, all_numbers || *count == 0 ? *longest : kUnknown,
              values.empty() ? kUnknown : values[values.size() - 1].as_size()};
}

}  // namespace

Result<TensorType> infer_pack_padded(List<TensorType> inputs) {
  const auto ranked =
      std::ranges::find_if(inputs, [](const TensorType& input) { return input.shape.has_rank(); });
  const bool has_rank = ranked != inputs.end();
  const Dims vague = unknown_dims(has_rank ? ranked->shape.raw().rank : 0);
  PadRule rule;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const TensorType& input = inputs[i];
    TENON_TRY(check_type(PadRule::kOp, {"inputs", i}, input));
    TENON_TRY(rule.add(input.dtype, input.shape.has_rank() ? input.shape.raw() : vague));
  }
  TENON_TRY(rule.finish());
  return result_type(PadRule::kOp, rule.dtype(), has_rank ? &rule.dims() : nullptr);
}

Result<TensorType> infer_pad_ragged(const TensorType& values, const TensorType& offsets) {
  constexpr const char* kOp = "pad_ragged";
  TENON_TRY(check_type(kOp, "values", values));
  const Dims& dims = values.shape.raw();
  const Result<Rows> rows = infer_rows(kOp, offsets, dims.rank > 0 ? dims[0] : kUnknown, kUnknown);
  TENON_TRY(rows);
  if (!values.shape.has_rank()) return result_type(kOp, values.dtype, nullptr);
  Dims shape;
  TENON_TRY(padded_shape_rule(kOp, dims, rows->count, rows->longest, shape));
  return result_type(kOp, values.dtype, &shape);
}

Result<TensorType> infer_unpad_ragged(const TensorType& padded, const TensorType& offsets) {
  constexpr const char* kOp = "unpad_ragged";
  TENON_TRY(check_type(kOp, "padded", padded));
  const Dims& dims = padded.shape.raw();
  const Result<Rows> rows = infer_rows(kOp, offsets, kUnknown, dims.rank > 1 ? dims[1] : kUnknown);
  TENON_TRY(rows);
  if (!padded.shape.has_rank()) return result_type(kOp, padded.dtype, nullptr);
  Dims shape;
  TENON_TRY(unpadded_shape_rule(kOp, dims, rows->count, rows->end, shape));
  return result_type(kOp, padded.dtype, &shape);
}

Result<TensorType> infer_ragged_mask(const TensorType& offsets, DType dtype) {
  constexpr const char* kOp = "ragged_mask";
  const Result<Rows> rows = infer_rows(kOp, offsets, kUnknown, kUnknown);
  TENON_TRY(rows);
  const Dims shape{2, {{rows->count, rows->longest}}};
  Result<TensorType> mask = result_type(kOp, dtype, &shape);
  TENON_TRY(mask);
  Pattern zero;
  TENON_TRY(to_pattern(kOp, "the mask's", 0, dtype, zero));
  return mask;
}

}  // namespace tenon
