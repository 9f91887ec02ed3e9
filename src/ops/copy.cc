#include "tenon/ops/copy.h"

#include "ops/checks.h"
#include "ops/dispatch.h"

namespace tenon {
namespace {

using namespace detail;

[[gnu::noinline]] Status copy_nearby(const char* op, const Region& out, const Region& input,
                                     const Context& context, bool may_wait) {
  const Dispatcher dispatcher(op, context);
  const bool usable =
      out.device.is_usable_from(context.device) && input.device.is_usable_from(context.device);
  if (usable && out.data != input.data && is_shifted(out, input) && may_overlap(out, input)) {
    return dispatcher.shift(out, input);
  }
  TENON_TRY(check_apart_or_in_place(op, out, "input", input));
  return dispatcher.copy(out, input, may_wait);
}

[[gnu::always_inline]] inline Status check_and_copy(const char* op, const Region& out,
                                                    const Region& input, const Context& context,
                                                    bool may_wait) {
  TENON_TRY(check_context(op, context));
  TENON_TRY(check_copy_sides(op, "out", out, "input", input, context.device));
  TENON_TRY(check_result(op, out, input.dtype, input.shape.raw()));
  if (spans_meet(out, input)) return copy_nearby(op, out, input, context, may_wait);
  return Dispatcher(op, context).copy(out, input, may_wait);
}

}  // namespace

Result<Tensor> copy(const View& input, const Context& context) {
  TENON_TRY(check_context("copy", context));
  TENON_TRY(check_view("copy", "input", input.raw(),
                       input.device() == Device() ? Device() : context.device));
  return make_result("copy", input.shape(), input.dtype(), context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.copy(out, input.raw());
                     });
}

Status copy_into(const MutableView& out, const View& input, const Context& context) {
  return check_and_copy("copy", out.raw(), input.raw(), context, /*may_wait=*/true);
}

Status copy_async_into(const MutableView& out, const View& input, const Context& context) {
  return check_and_copy("copy_async", out.raw(), input.raw(), context, /*may_wait=*/false);
}

}  // namespace tenon
