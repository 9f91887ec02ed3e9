#include "tenon/ops/copy.h"

#include "ops/checks.h"
#include "ops/dispatch.h"

namespace tenon {
namespace {

using namespace detail;

[[gnu::always_inline]] inline Status check_copy(const char* op, const MutableView& out,
                                                const View& input, const Context& context) {
  TENON_TRY(check_context(op, context));
  // One side, but not both, may be on the host.
  const bool uploading = input.device() == Device();
  const bool downloading = !uploading && out.device() == Device();
  TENON_TRY(check_view(op, "input", input.raw(), uploading ? Device() : context.device));
  TENON_TRY(check_output(op, "out", out.raw(), downloading ? Device() : context.device));
  TENON_TRY(check_result(op, out.raw(), input.dtype(), input.shape().raw()));
  return check_apart_or_in_place(op, out.raw(), "input", input.raw());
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
  TENON_TRY(check_copy("copy", out, input, context));
  return Dispatcher("copy", context).copy(out.raw(), input.raw());
}

Status copy_async_into(const MutableView& out, const View& input, const Context& context) {
  TENON_TRY(check_copy("copy_async", out, input, context));
  return Dispatcher("copy_async", context).copy(out.raw(), input.raw(), /*may_wait=*/false);
}

}  // namespace tenon
