#include "tenon/ops/copy.h"

#include "ops/checks.h"
#include "ops/dispatch.h"

namespace tenon {

using namespace detail;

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
  TENON_TRY(check_context("copy", context));
  // One side, but not both, may be on the host.
  const bool uploading = input.device() == Device();
  const bool downloading = !uploading && out.device() == Device();
  TENON_TRY(check_view("copy", "input", input.raw(), uploading ? Device() : context.device));
  TENON_TRY(check_output("copy", "out", out.raw(), downloading ? Device() : context.device));
  TENON_TRY(check_result("copy", out.raw(), input.dtype(), input.shape().raw()));
  TENON_TRY(check_apart_or_in_place("copy", out.raw(), "input", input.raw()));
  return Dispatcher("copy", context).copy(out.raw(), input.raw());
}

}  // namespace tenon
