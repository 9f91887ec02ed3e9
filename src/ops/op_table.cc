// The steps of an Op: each checks the numbers of inputs and results, and follows the record.
#include "tenon/op_table.h"

#include <algorithm>
#include <array>

#include "ops/op_record.h"

namespace tenon {
namespace {

using namespace detail;

TENON_COLD Status wrong_count(std::string_view op, const char* verb, const char* noun,
                              Count allowed, size_t count) {
  Text range(allowed.least);
  if (allowed.most == SIZE_MAX) range.append(" or more");
  if (allowed.most != SIZE_MAX && allowed.most != allowed.least) range.append(" to ", allowed.most);
  return invalid(op, ": ", verb, " ", range.view(), " ", noun, allowed.most == 1 ? "" : "s",
                 ", but got ", count);
}

Status check_counts(const OpRecord& op, size_t results, size_t inputs) {
  if (inputs < op.inputs.least || inputs > op.inputs.most) {
    return wrong_count(op.name, "takes", "input", op.inputs, inputs);
  }
  if (results < op.results.least || results > op.results.most) {
    return wrong_count(op.name, "gives", "result", op.results, results);
  }
  return {};
}

Status prepare_by_inference(const OpRecord& op, TensorSpec& result, RegionList inputs,
                            const Attributes& attributes) {
  std::array<TensorType, OpRecord::kMostInferredInputs> types;
  for (size_t i = 0; i < inputs.size(); ++i) types[i] = {inputs[i].dtype, inputs[i].shape};
  TensorType type;
  TENON_TRY(op.infer({{&type, 1}, {types.data(), inputs.size()}, attributes}));
  result = {type.dtype, type.shape.known()};
  return {};
}

/// What step(results) writes to a list of one.
template <class T, class Step>
Result<T> only_result(Step step) {
  Result<T> result(std::in_place);
  if (Status status = step(std::span(&*result, 1)); !status.ok()) result = std::move(status);
  return result;
}

}  // namespace

Status detail::give(const TypedNode& node, const Result<TensorType>& type) {
  TENON_TRY(type);
  node.results[0] = *type;
  return {};
}

Status Op::validate_all(std::span<TensorType> results, List<TensorType> inputs,
                        const Attributes& attributes) const {
  TENON_TRY(check_counts(*record_, results.size(), inputs.size()));
  return record_->infer({results, inputs, attributes});
}

Status Op::prepare_all(std::span<TensorSpec> results, ViewList inputs,
                       const Attributes& attributes) const {
  TENON_TRY(check_counts(*record_, results.size(), inputs.size()));
  if (record_->prepare != nullptr) return record_->prepare({results, inputs.raw(), attributes});
  return prepare_by_inference(*record_, results[0], inputs.raw(), attributes);
}

Status Op::execute_all(MutableViewList outs, ViewList inputs, const Attributes& attributes,
                       const Context& context) const {
  TENON_TRY(check_counts(*record_, outs.size(), inputs.size()));
  return record_->execute({outs, inputs, attributes, context});
}

Result<TensorType> Op::validate(List<TensorType> inputs, const Attributes& attributes) const {
  return only_result<TensorType>([&](auto one) { return validate_all(one, inputs, attributes); });
}

Result<TensorSpec> Op::prepare(ViewList inputs, const Attributes& attributes) const {
  return only_result<TensorSpec>([&](auto one) { return prepare_all(one, inputs, attributes); });
}

Status Op::execute(const MutableView& out, ViewList inputs, const Attributes& attributes,
                   const Context& context) const {
  return execute_all(std::span(&out, 1), inputs, attributes, context);
}

const Op* find_op(std::string_view name) {
  const auto found = std::ranges::find(ops(), name, &Op::name);
  return found == ops().end() ? nullptr : &*found;
}

}  // namespace tenon
