// The C API's inference and op table.
#include "tenon/op_table.h"

#include "c_api/arguments.h"
#include "tenon/nnapi.h"

using namespace tenon;
using namespace tenon::detail;
using namespace tenon::detail::c_api;

namespace {

const Op& op_of(const tenon_op* op) { return *reinterpret_cast<const Op*>(op); }
const tenon_op* handle_of(const Op* op) { return reinterpret_cast<const tenon_op*>(op); }

struct AttributesArgument {
  Status check(const char* op) const {
    if (given == nullptr) return {};
    if (!is_dtype(given->dtype)) return no_such_dtype(op, "attributes", given->dtype);
    if (given->size_count > 0) TENON_TRY(check_not_null(op, "sizes", given->sizes));
    if (given->padding != nullptr) TENON_TRY(ScalarArgument{"padding", *given->padding}.check(op));
    return SideArgument{given->side}.check(op);
  }

  Attributes get() const {
    if (given == nullptr) return {};
    Attributes attributes{given->axis,
                          {given->sizes, given->size_count},
                          static_cast<DType>(given->dtype),
                          SideArgument{given->side}.get()};
    if (given->padding != nullptr)
      attributes.padding = ScalarArgument{"padding", *given->padding}.get();
    return attributes;
  }

  const tenon_attributes* given;
};

/// Has step(results, inputs, attributes) write results of type T, and if it succeeds hands them
/// over.
template <class T, class Item, class Inputs, class Step>
Status infer(const char* name, const tenon_op* op, Item* results, size_t count, Inputs&& inputs,
             AttributesArgument attributes, Step step) {
  TENON_TRY(check_not_null(name, "op", op));
  if (count > 0) TENON_TRY(check_not_null(name, "results", results));
  TENON_TRY(check_all(name, inputs, attributes));
  Room<T> inferred;
  TENON_TRY(inferred.fill(name, count, [](size_t) { return T(); }));
  TENON_TRY(step(inferred.get(), inputs.get(), attributes.get()));
  for (size_t i = 0; i < count; ++i) to_c(inferred.get()[i], results[i]);
  return {};
}

using TypesArgument = ListArgument<tenon_type, TensorType>;

}  // namespace

const tenon_op* tenon_find_op(const char* name) {
  return name == nullptr ? nullptr : handle_of(find_op(name));
}

const tenon_op* tenon_op_at(size_t index) {
  return index < ops().size() ? handle_of(&ops()[index]) : nullptr;
}

// Each name is a literal, and so ends with a null character.
const char* tenon_op_name(const tenon_op* op) { return op == nullptr ? "" : op_of(op).name.data(); }

tenon_code tenon_op_validate(const tenon_op* op, tenon_type* results, size_t result_count,
                             const tenon_type* inputs, size_t input_count,
                             const tenon_attributes* attributes, tenon_error* error) {
  const auto step = [op](const auto&... arguments) { return op_of(op).validate_all(arguments...); };
  return report(infer<TensorType>("op_validate", op, results, result_count,
                                  TypesArgument("inputs", inputs, input_count), {attributes}, step),
                error);
}

tenon_code tenon_op_nnapi_feature_level(const tenon_op* op, int32_t* level, tenon_type* results,
                                        size_t result_count, const tenon_type* inputs,
                                        size_t input_count, const tenon_attributes* attributes,
                                        tenon_error* error) {
  constexpr const char* kName = "op_nnapi_feature_level";
  const auto step = [op, level](std::span<TensorType> types, const auto&... arguments) -> Status {
    TENON_TRY(check_not_null(kName, "level", level));
    const Result<int> found = nnapi_feature_level(types, op_of(op), arguments...);
    if (found.ok()) *level = *found;
    return found.status();
  };
  return report(infer<TensorType>(kName, op, results, result_count,
                                  TypesArgument("inputs", inputs, input_count), {attributes}, step),
                error);
}

tenon_code tenon_op_prepare(const tenon_op* op, tenon_spec* results, size_t result_count,
                            const tenon_tensor* inputs, size_t input_count,
                            const tenon_attributes* attributes, tenon_error* error) {
  const auto step = [op](const auto&... arguments) { return op_of(op).prepare_all(arguments...); };
  return report(
      infer<TensorSpec>("op_prepare", op, results, result_count,
                        TensorsArgument("inputs", inputs, input_count), {attributes}, step),
      error);
}

tenon_code tenon_op_execute(const tenon_op* op, const tenon_tensor* outs, size_t out_count,
                            const tenon_tensor* inputs, size_t input_count,
                            const tenon_attributes* attributes, const tenon_context* context,
                            tenon_error* error) {
  if (op == nullptr) return report(check_not_null("op_execute", "op", op), error);
  const auto execute = [op](const auto&... arguments) {
    return op_of(op).execute_all(arguments...);
  };
  return call("op_execute", execute, context, error, TensorsArgument("outs", outs, out_count),
              TensorsArgument("inputs", inputs, input_count), AttributesArgument{attributes});
}
