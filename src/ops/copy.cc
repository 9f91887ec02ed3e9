#include "tenon/ops/copy.h"

#include "cpu/strings.h"
#include "ops/checks.h"
#include "ops/copy.h"
#include "ops/result.h"

namespace tenon {

using namespace detail;

Status detail::run_copy(const char* op, const Region& out, const Region& input,
                        const Context& context, cpu::Options options) {
  if (out.empty()) return {};
  const CopyPlan plan(out, input);
  if (out.device != input.device) {
    const Transfer direction = input.device == Device() ? Transfer::kUpload : Transfer::kDownload;
    return context.backend->transfer(plan, direction, context);
  }
  if (context.backend != nullptr) return context.backend->copy(plan, context);
  if (out.dtype == DType::kString) return cpu::copy_strings(op, plan);
  cpu::copy(plan, options);
  return {};
}

Result<Tensor> copy(const View& input, const Context& context) {
  TENON_TRY(check_context("copy", context));
  TENON_TRY(check_view("copy", "input", input.raw(),
                       input.device() == Device() ? Device() : context.device));
  return make_result("copy", input.shape(), input.dtype(), context,
                     [&](const Region& out, cpu::Options options) {
                       return run_copy("copy", out, input.raw(), context, options);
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
  return run_copy("copy", out.raw(), input.raw(), context, {context.executor});
}

}  // namespace tenon
