#include "tenon/ops/convert.h"

#include "ops/convert_rules.h"
#include "ops/dispatch.h"
#include "ops/scalars.h"

namespace tenon {
namespace {

using namespace detail;

Status check_input(DType dtype, const Region& input, const Context& context) {
  TENON_TRY(check_context("convert", context));
  TENON_TRY(check_view("convert", "input", input, context.device));
  return convert_dtype_rule(dtype, input.dtype);
}

Status check_both(const Region& out, const Region& input, const Context& context) {
  TENON_TRY(check_input(out.dtype, input, context));
  TENON_TRY(check_output("convert", "out", out, context.device));
  TENON_TRY(check_result("convert", out, out.dtype, input.shape.raw()));
  return check_apart_or_in_place("convert", out, "input", input);
}

Status check_factor(const char* name, const Region& factor, const Region& out, DType dtype,
                    const Context& context) {
  TENON_TRY(check_view("convert", name, factor, context.device));
  Dims shape = out.shape.raw();
  TENON_TRY(factor_dtype_rule(name, factor.dtype, dtype));
  TENON_TRY(factor_shape_rule(name, factor.shape.raw(), shape));
  return check_apart_or_in_place("convert", out, name, factor);
}

}  // namespace

Result<Tensor> convert(const View& input, DType dtype, const Context& context) {
  TENON_TRY(check_input(dtype, input.raw(), context));
  return make_result("convert", input.shape(), dtype, context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return out.empty() ? Status() : dispatcher.convert({out, input.raw()});
                     });
}

[[gnu::flatten]] Status convert_into(const MutableView& out, const View& input,
                                     const Context& context) {
  TENON_TRY(check_both(out.raw(), input.raw(), context));
  if (out.raw().empty()) return {};
  return Dispatcher("convert", context).convert({out.raw(), input.raw()});
}

Status convert_into(const MutableView& out, const View& input, const View& scale, const View& shift,
                    const Context& context) {
  TENON_TRY(check_both(out.raw(), input.raw(), context));
  const DType dtype = arithmetic_dtype(out.dtype(), input.dtype());
  TENON_TRY(check_factor("scale", scale.raw(), out.raw(), dtype, context));
  TENON_TRY(check_factor("shift", shift.raw(), out.raw(), dtype, context));
  if (out.raw().empty()) return {};
  return Dispatcher("convert", context)
      .convert({out.raw(), input.raw(), {&scale.raw()}, {&shift.raw()}});
}

Status convert_into(const MutableView& out, const View& input, const Scalar& scale,
                    const Scalar& shift, const Context& context) {
  TENON_TRY(check_both(out.raw(), input.raw(), context));
  const DType dtype = arithmetic_dtype(out.dtype(), input.dtype());
  Pattern times;
  Pattern plus;
  TENON_TRY(to_pattern("convert", "scale", scale, dtype, times));
  TENON_TRY(to_pattern("convert", "shift", shift, dtype, plus));
  if (out.raw().empty()) return {};
  return Dispatcher("convert", context)
      .convert({out.raw(), input.raw(), {nullptr, times[0]}, {nullptr, plus[0]}});
}

}  // namespace tenon
