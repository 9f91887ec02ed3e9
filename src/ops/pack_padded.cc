#include <algorithm>

#include "cpu/strings.h"
#include "ops/convert.h"
#include "ops/result.h"
#include "ops/rules.h"
#include "tenon/ops/pack.h"

namespace tenon {
namespace {

using namespace detail;

constexpr const char* kOp = "pack_padded";

/// Finds the smallest result that holds every input, and the padding's bits.
Status check_inputs(const RegionList& inputs, const Scalar& padding, const Context& context,
                    Dims& shape, Pattern& pattern) {
  TENON_TRY(check_context(kOp, context));
  if (inputs.size() == 0) return no_parts(kOp, "inputs");
  const Region& first = inputs[0];
  shape.rank = first.rank();
  for (size_t i = 0; i < inputs.size(); i = end_of_batch(inputs, i, inputs.size())) {
    const Region& input = inputs[i];
    const Argument argument("inputs", i);
    TENON_TRY(check_view(kOp, argument, input, context.device));
    if (input.dtype != first.dtype) {
      return wrong_dtype(kOp, argument, input.dtype, {"inputs", 0}, first.dtype);
    }
    if (input.rank() != first.rank()) {
      return invalid(kOp, ": ", argument, " has shape ", input.shape, ", but inputs[0] has ",
                     first.shape, "; they must have the same rank");
    }
    for (int axis = 0; axis < shape.rank; ++axis) {
      shape[axis] = std::max(shape[axis], input.size(axis));
    }
  }
  if (shape.rank == kMaxRank) {
    return invalid(kOp, ": the result would have rank ", kMaxRank + 1, ", but the limit is ",
                   kMaxRank);
  }
  shape.insert(0, static_cast<int64_t>(inputs.size()));
  return to_pattern(kOp, "padding", padding, first.dtype, pattern);
}

Status check_room(const Region& out, DType dtype, const Dims& least) {
  if (out.dtype != dtype) return wrong_result(kOp, out, dtype, least);
  bool fits = out.rank() == least.rank && out.size(0) == least[0];
  for (int axis = 1; fits && axis < least.rank; ++axis) fits = out.size(axis) >= least[axis];
  if (fits) return {};
  return invalid(kOp, ": out has shape ", out.shape, ", but needs ", least,
                 ", or more on axes after the first");
}

Status run(const PadPlan& plan, const Scalar& padding, const Context& context,
           cpu::Options options) {
  if (plan.whole.empty()) return {};
  if (context.backend != nullptr) return context.backend->pad(plan, context);
  if (plan.whole.dtype == DType::kString) {
    return cpu::pad_strings(kOp, plan, padding.raw<std::string_view>());
  }
  cpu::pad(plan, options);
  return {};
}

}  // namespace

Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding, const Context& context) {
  Dims shape;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, shape, pattern));
  return make_result(kOp, Shape(shape.span()), inputs.raw()[0].dtype, context,
                     [&](const Region& out, cpu::Options options) {
                       return run({out, inputs.raw(), pattern}, padding, context, options);
                     });
}

Status pack_padded_into(const MutableView& out, ViewList inputs, const Scalar& padding,
                        const Context& context) {
  Dims shape;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, shape, pattern));
  TENON_TRY(check_output(kOp, "out", out.raw(), context.device));
  TENON_TRY(check_room(out.raw(), inputs.raw()[0].dtype, shape));
  const PadPlan plan{out.raw(), inputs.raw(), pattern};
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!spans_meet(plan.whole, plan.parts[i]) ||
        plan.join().is_in_place(plan.parts[i], static_cast<int64_t>(i)))
      continue;
    TENON_TRY(check_apart(kOp, plan.whole, {"inputs", i}, plan.parts[i]));
  }
  return run(plan, padding, context, {context.executor});
}

}  // namespace tenon
