#include "ops/dispatch.h"
#include "ops/rules.h"
#include "ops/scalars.h"
#include "tenon/ops/pack.h"

namespace tenon {
namespace {

using namespace detail;

/// Runs the rule over the inputs, and sets `pattern` to the padding's bits.
Status check_inputs(RegionList inputs, const Scalar& padding, const Context& context, PadRule& rule,
                    Pattern& pattern) {
  TENON_TRY(check_context(PadRule::kOp, context));
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& input = inputs[i];
    TENON_TRY(check_view(PadRule::kOp, {"inputs", i}, input, context.device));
    TENON_TRY(rule.add(input.dtype, input.shape.raw()));
  }
  TENON_TRY(rule.finish());
  return to_pattern(PadRule::kOp, "padding", padding, rule.dtype(), pattern);
}

}  // namespace

Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding, Side side,
                           const Context& context) {
  PadRule rule;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, rule, pattern));
  return make_result(PadRule::kOp, Shape(rule.dims().span()), rule.dtype(), context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.pad({out, inputs.raw(), pattern, side}, padding);
                     });
}

[[gnu::flatten]] Status pack_padded_into(const MutableView& out, ViewList inputs,
                                         const Scalar& padding, Side side, const Context& context) {
  PadRule rule;
  Pattern pattern;
  TENON_TRY(check_inputs(inputs.raw(), padding, context, rule, pattern));
  TENON_TRY(check_output(PadRule::kOp, "out", out.raw(), context.device));
  TENON_TRY(rule.check_room(out.raw()));
  PadPlan plan(out.raw(), inputs.raw(), pattern, side);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& input = inputs.raw()[i];
    if (!spans_meet(out.raw(), input)) continue;
    if (plan.is_in_place(input, static_cast<int64_t>(i))) {
      plan.has_part_in_place = true;
    } else {
      TENON_TRY(check_apart(PadRule::kOp, plan.whole, {"inputs", i}, input));
    }
  }
  return Dispatcher(PadRule::kOp, context).pad(plan, padding);
}

Result<Tensor> pack_padded(ViewList inputs, const Scalar& padding, const Context& context) {
  return pack_padded(inputs, padding, Side::kEnd, context);
}

Status pack_padded_into(const MutableView& out, ViewList inputs, const Scalar& padding,
                        const Context& context) {
  return pack_padded_into(out, inputs, padding, Side::kEnd, context);
}

}  // namespace tenon
