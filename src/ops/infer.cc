#include "tenon/infer.h"

#include <algorithm>
#include <cstring>

#include "ops/convert_rules.h"
#include "ops/known_values.h"
#include "ops/rules.h"
#include "ops/split_rule.h"
#include "ops/tensor_types.h"
#include "plan/elementwise.h"

namespace tenon {
namespace {

using namespace detail;

/// The index of the first value that is a negative number, or else the number of values.
size_t find_negative(const PartialValues& values) {
  size_t i = 0;
  while (i < values.size() && (!values[i].is_number() || values[i].number() >= 0)) ++i;
  return i;
}

Result<TensorType> infer_join(const JoinKind& kind, List<TensorType> inputs, int axis) {
  JoinRule rule(kind, axis);
  for (size_t i = 0; i < inputs.size(); ++i) {
    TENON_TRY(check_type(kind.op, {kind.parts, i}, inputs[i]));
    TENON_TRY(rule.add(inputs[i].dtype, dims_of(inputs[i])));
  }
  TENON_TRY(rule.finish());
  return result_type(
      kind.op, rule.dtype(), rule.has_rank() ? &rule.dims() : nullptr,
      [&](TensorType& result) { join_values(result, inputs, rule.axis(), kind.stacked); });
}

/// Writes the parts that `rule` has cut. `input` is a copy, since it may be among `results`.
[[gnu::noinline]] Status write_parts(const JoinKind& kind, std::span<TensorType> results,
                                     const TensorType input, const SplitRule& rule) {
  if (!rule.has_rank()) {
    for (TensorType& result : results) set_type(result, input.dtype, nullptr);
    return {};
  }
  // Where the length of the whole is unknown, nothing has yet kept a part from being too large.
  for (size_t i = 0; input.shape.raw()[rule.axis()] < 0 && i < results.size(); ++i) {
    const Dims dims = rule.dims(i);
    TENON_TRY(result_type(kind.op, input.dtype, &dims));
  }
  bool has_values = !input.values.empty() && is_small(input.shape);
  int64_t start = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    const Dims dims = rule.dims(i);
    set_type(results[i], input.dtype, &dims);
    has_values = has_values && rule.length(i) >= 0;
    if (!has_values) continue;
    cut_values(results[i], input, rule.axis(), start, rule.length(i));
    start += rule.length(i);
  }
  return {};
}

template <class Cut>
Status infer_parts(const JoinKind& kind, std::span<TensorType> results, const TensorType& input,
                   int axis, Cut cut) {
  TENON_TRY(check_type(kind.op, "input", input));
  SplitRule rule(kind, dims_of(input), axis, results.size());
  TENON_TRY(cut(rule));
  return write_parts(kind, results, input, rule);
}

Status check_inputs(const char* op, List<TensorType> inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) TENON_TRY(check_type(op, {"inputs", i}, inputs[i]));
  return {};
}

Status cut_evenly(SplitRule& rule) { return rule.cut_evenly(); }

}  // namespace

Result<TensorType> infer_pow(const TensorType& base, const TensorType& exponent) {
  TENON_TRY(check_type("pow", "base", base));
  TENON_TRY(check_type("pow", "exponent", exponent));
  TENON_TRY(pow_dtype_rule(base.dtype, exponent.dtype));
  if (!base.shape.has_rank() || !exponent.shape.has_rank()) {
    return result_type("pow", base.dtype, nullptr);
  }
  Dims shape;
  TENON_TRY(pow_shape_rule(base.shape.raw(), exponent.shape.raw(), shape));
  // The operator looks at no exponent if the result is empty, as one of unknown size may be.
  const size_t negative = is_integer(base.dtype) ? find_negative(exponent.values) : SIZE_MAX;
  if (negative < exponent.values.size() && is_small(exponent.shape) &&
      std::ranges::all_of(shape.span(), [](int64_t size) { return size > 0; })) {
    return negative_exponent(exponent.shape.raw(), static_cast<int64_t>(negative),
                             exponent.values[negative].number());
  }
  return result_type("pow", base.dtype, &shape,
                     [&](TensorType& result) { raise_values(result, base, exponent); });
}

Result<TensorType> infer_pack(List<TensorType> inputs, int axis) {
  return infer_join(kPack, inputs, axis);
}

Result<TensorType> infer_concat(List<TensorType> inputs, int axis) {
  return infer_join(kConcat, inputs, axis);
}

Status infer_unpack(std::span<TensorType> results, const TensorType& input, int axis) {
  return infer_parts(kUnpack, results, input, axis, cut_evenly);
}

Status infer_split(std::span<TensorType> results, const TensorType& input, List<int64_t> sizes,
                   int axis) {
  return infer_parts(kSplit, results, input, axis,
                     [&](SplitRule& rule) { return rule.cut_by(sizes); });
}

Status infer_split(std::span<TensorType> results, const TensorType& input, const TensorType& sizes,
                   int axis) {
  TENON_TRY(check_type("split", "sizes", sizes));
  TENON_TRY(split_sizes_rule(sizes.dtype, dims_of(sizes), results.size()));
  return infer_parts(kSplit, results, input, axis,
                     [values = sizes.values](SplitRule& rule) { return rule.cut_by(values); });
}

Status infer_split_evenly(std::span<TensorType> results, const TensorType& input, int axis) {
  return infer_parts(kSplit, results, input, axis, cut_evenly);
}

Result<TensorType> infer_fill(const TensorType& dims, const TensorType& value) {
  TENON_TRY(check_type("full", "dims", dims));
  TENON_TRY(check_type("full", "value", value));
  const Result<int> rank = fill_rule(dims.dtype, dims_of(dims), dims_of(value));
  TENON_TRY(rank);
  const PartialValues& sizes = dims.values;
  if (*rank == kUnknown && sizes.empty()) return result_type("full", value.dtype, nullptr);
  Dims shape{.rank = std::max(*rank, static_cast<int>(sizes.size()))};
  if (shape.rank > kMaxRank) return fill_rank_too_high(shape.rank);
  if (find_negative(sizes) < sizes.size()) {
    return invalid("full: dims ", sizes, " has a negative dimension");
  }
  for (int axis = 0; axis < shape.rank; ++axis) {
    shape[axis] = sizes[static_cast<size_t>(axis)].as_size();
  }
  return result_type("full", value.dtype, &shape,
                     [&](TensorType& result) { fill_values(result, value.values[0]); });
}

Result<TensorType> infer_copy(const TensorType& input) {
  TENON_TRY(check_type("copy", "input", input));
  return input;
}

Result<TensorType> infer_convert(const TensorType& input, DType dtype) {
  TENON_TRY(check_type("convert", "input", input));
  TENON_TRY(convert_dtype_rule(dtype, input.dtype));
  return result_type("convert", dtype, dims_of(input));
}

Result<TensorType> infer_convert(const TensorType& input, const TensorType& scale,
                                 const TensorType& shift, DType dtype) {
  TENON_TRY(infer_convert(input, dtype));
  Dims shape = input.shape.raw();
  const auto check_factor = [&](const char* name, const TensorType& factor) {
    TENON_TRY(check_type("convert", name, factor));
    TENON_TRY(factor_dtype_rule(name, factor.dtype, arithmetic_dtype(dtype, input.dtype)));
    return input.shape.has_rank() ? factor_shape_rule(name, factor.shape.raw(), shape) : Status();
  };
  TENON_TRY(check_factor("scale", scale));
  TENON_TRY(check_factor("shift", shift));
  return result_type("convert", dtype, input.shape.has_rank() ? &shape : nullptr);
}

Result<TensorType> infer_crc32c(const TensorType& input) {
  TENON_TRY(check_type("crc32c", "input", input));
  return TensorType{DType::kUInt32, {}};
}

Result<TensorType> infer_crc32c_each(List<TensorType> inputs) {
  TENON_TRY(check_inputs("crc32c_each", inputs));
  return TensorType{DType::kUInt32, inputs.size()};
}

Status infer_copy_with_crc32c(std::span<TensorType> results, List<TensorType> inputs) {
  TENON_TRY(copies_and_crcs_rule(results.size(), inputs.size()));
  TENON_TRY(check_inputs("copy_with_crc32c", inputs));
  // The two lists may overlap.
  if (!inputs.empty()) std::memmove(results.data(), inputs.data(), inputs.size_bytes());
  results.back() = {DType::kUInt32, inputs.size()};
  return {};
}

}  // namespace tenon
