#include <algorithm>

#include "ops/convert.h"
#include "ops/dispatch.h"
#include "ops/rules.h"
#include "tenon/ops/pack.h"

namespace tenon {
namespace {

using namespace detail;

constexpr const char* kOp = "pack_padded";

Status check_input(const Region& input, size_t index, const Region& first, const Context& context) {
  const Argument argument("inputs", index);
  TENON_TRY(check_view(kOp, argument, input, context.device));
  if (input.dtype != first.dtype) {
    return wrong_dtype(kOp, argument, input.dtype, {"inputs", 0}, first.dtype);
  }
  if (input.rank() == first.rank()) return {};
  return invalid(kOp, ": ", argument, " has shape ", input.shape, ", but inputs[0] has ",
                 first.shape, "; they must have the same rank");
}

/// Finds the smallest result that holds every input, and the padding's bits.
Status check_inputs(RegionList inputs, const Scalar& padding, const Context& context, Dims& shape,
                    Pattern& pattern) {
  TENON_TRY(check_context(kOp, context));
  if (inputs.size() == 0) return no_parts(kOp, "inputs");
  const Region& first = inputs[0];
  const int rank = first.rank();
  const bool strings = first.dtype == DType::kString;
  PerAxis<int64_t> largest = {};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& input = inputs[i];
    if (i == 0 || strings || !input.has_kind_of(first) || input.rank() != rank) {
      TENON_TRY(check_input(input, i, first, context));
    }
    for (int axis = 0; axis < rank; ++axis) {
      if (input.size(axis) > largest[axis]) largest[axis] = input.size(axis);
    }
  }
  if (rank == kMaxRank) {
    return invalid(kOp, ": the result would have rank ", kMaxRank + 1, ", but the limit is ",
                   kMaxRank);
  }
  shape.rank = rank + 1;
  shape[0] = std::ssize(inputs);
  for (int axis = 0; axis < rank; ++axis) shape[axis + 1] = largest[axis];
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

}  // namespace

Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding, const Context& context) {
  Dims shape;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, shape, pattern));
  return make_result(kOp, Shape(shape.span()), inputs.raw()[0].dtype, context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.pad({out, inputs.raw(), pattern}, padding);
                     });
}

[[gnu::flatten]] Status pack_padded_into(const MutableView& out, ViewList inputs,
                                         const Scalar& padding, const Context& context) {
  Dims shape;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, shape, pattern));
  TENON_TRY(check_output(kOp, "out", out.raw(), context.device));
  TENON_TRY(check_room(out.raw(), inputs.raw()[0].dtype, shape));
  PadPlan plan{out.raw(), inputs.raw(), pattern};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& input = inputs.raw()[i];
    if (!spans_meet(out.raw(), input)) continue;
    if (plan.join().is_in_place(input, static_cast<int64_t>(i))) {
      plan.has_part_in_place = true;
    } else {
      TENON_TRY(check_apart(kOp, plan.whole, {"inputs", i}, input));
    }
  }
  return Dispatcher(kOp, context).pad(plan, padding);
}

}  // namespace tenon
