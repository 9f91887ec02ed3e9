#include "tenon/op_table.h"

#include <algorithm>
#include <array>

#include "ops/rules.h"
#include "tenon/ops/crc32c.h"
#include "tenon/ops/fill.h"
#include "tenon/ops/pack.h"
#include "tenon/ops/pow.h"

namespace tenon {
namespace {

using namespace detail;

Status check_count(const char* op, size_t count, size_t expected) {
  if (count == expected) return {};
  return invalid(op, ": takes ", expected, expected == 1 ? " input" : " inputs", ", but got ",
                 count);
}

TensorType type_of(const Region& view) { return {view.dtype, view.shape}; }

Result<TensorSpec> spec_of(const char* op, DType dtype, const Shape& shape) {
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, op, ": the result's ");
  return TensorSpec{dtype, shape};
}

Result<TensorSpec> spec_of(const Result<TensorType>& type) {
  TENON_TRY(type);
  return TensorSpec{type->dtype, Shape(type->shape.dims())};
}

template <const JoinKind& kKind>
Result<TensorSpec> prepare_join(ViewList inputs, const Attributes& attributes) {
  JoinRule rule(kKind, attributes.axis);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& input = inputs.raw()[i];
    if (!input.shape.ok()) return input.refusal(kKind.op, ": ", Argument(kKind.parts, i), ": ");
    TENON_TRY(rule.add(input.dtype, &input.shape.raw()));
  }
  TENON_TRY(rule.finish());
  return spec_of(kKind.op, rule.dtype(), Shape(rule.dims().span()));
}

constexpr Op kCrcOp{
    "CRC32",
    [](List<TensorType> inputs, const Attributes&) -> Result<TensorType> {
      TENON_TRY(check_count("CRC32", inputs.size(), 1));
      return infer_crc32c(inputs[0]);
    },
    [](ViewList inputs, const Attributes&) -> Result<TensorSpec> {
      TENON_TRY(check_count("CRC32", inputs.size(), 1));
      return spec_of(infer_crc32c(type_of(inputs.raw()[0])));
    },
    [](const MutableView& out, ViewList inputs, const Attributes&, const Context& context) {
      TENON_TRY(check_count("CRC32", inputs.size(), 1));
      return crc32c_into(out, inputs[0], context);
    }};

constexpr Op kFillOp{
    "Fill",
    [](List<TensorType> inputs, const Attributes&) -> Result<TensorType> {
      TENON_TRY(check_count("Fill", inputs.size(), 2));
      return infer_fill(inputs[0], inputs[1]);
    },
    [](ViewList inputs, const Attributes&) -> Result<TensorSpec> {
      TENON_TRY(check_count("Fill", inputs.size(), 2));
      const Region& value = inputs.raw()[1];
      if (!value.shape.ok()) return value.refusal("full: value: ");
      Shape shape;
      TENON_TRY(read_fill_shape(inputs.raw()[0], value, shape));
      return spec_of("full", value.dtype, shape);
    },
    [](const MutableView& out, ViewList inputs, const Attributes&, const Context& context) {
      TENON_TRY(check_count("Fill", inputs.size(), 2));
      return full_into(out, inputs[0], inputs[1], context);
    }};

constexpr Op kPowOp{
    "Pow",
    [](List<TensorType> inputs, const Attributes&) -> Result<TensorType> {
      TENON_TRY(check_count("Pow", inputs.size(), 2));
      return infer_pow(inputs[0], inputs[1]);
    },
    [](ViewList inputs, const Attributes&) -> Result<TensorSpec> {
      TENON_TRY(check_count("Pow", inputs.size(), 2));
      return spec_of(infer_pow(type_of(inputs.raw()[0]), type_of(inputs.raw()[1])));
    },
    [](const MutableView& out, ViewList inputs, const Attributes&, const Context& context) {
      TENON_TRY(check_count("Pow", inputs.size(), 2));
      return pow_into(out, inputs[0], inputs[1], context);
    }};

constexpr Op kPackOp{
    "Pack",
    [](List<TensorType> inputs, const Attributes& attributes) {
      return infer_pack(inputs, attributes.axis);
    },
    prepare_join<kPack>,
    [](const MutableView& out, ViewList inputs, const Attributes& attributes,
       const Context& context) { return pack_into(out, inputs, attributes.axis, context); }};

constexpr Op kConcatOp{
    "Concat",
    [](List<TensorType> inputs, const Attributes& attributes) {
      return infer_concat(inputs, attributes.axis);
    },
    prepare_join<kConcat>,
    [](const MutableView& out, ViewList inputs, const Attributes& attributes,
       const Context& context) { return concat_into(out, inputs, attributes.axis, context); }};

constexpr std::array kOps{kCrcOp, kFillOp, kPowOp, kPackOp, kConcatOp};

}  // namespace

std::span<const Op> ops() { return kOps; }

const Op* find_op(std::string_view name) {
  const auto* const found = std::ranges::find(kOps, name, &Op::name);
  return found == kOps.end() ? nullptr : found;
}

}  // namespace tenon
