#include "tenon/ops/fill.h"

#include "cpu/strings.h"
#include "ops/convert.h"
#include "ops/copy.h"
#include "ops/result.h"
#include "ops/rules.h"

namespace tenon {
namespace {

using namespace detail;

Status run_fill(const char* op, const Region& out, const Scalar& value, const Pattern& pattern,
                const Context& context, cpu::Options options) {
  if (out.empty()) return {};
  const FillPlan plan(out, pattern);
  if (context.backend != nullptr) return context.backend->fill(plan, context);
  if (out.dtype == DType::kString) {
    return cpu::fill_strings(op, plan, value.raw<std::string_view>());
  }
  cpu::fill(plan, options);
  return {};
}

Status check_graph_inputs(const Region& dims, const Region& value, const Context& context,
                          Shape& shape) {
  TENON_TRY(check_context("full", context));
  TENON_TRY(check_view("full", "value", value, context.device));
  return read_fill_shape(dims, value, shape);
}

Status spread(const Region& out, const Region& value, const Context& context,
              cpu::Options options) {
  if (context.backend == nullptr && value.dtype != DType::kString && !out.empty()) {
    cpu::fill(FillPlan(out, load_pattern(value.data, value.element_size())), options);
    return {};
  }
  // A value on a device cannot be read here, so it is copied from where it is.
  const Region repeated(value.data, value.dtype, out.shape, value.device, Strides{});
  return run_copy("full", out, repeated, context, options);
}

}  // namespace

Result<Tensor> empty(const Shape& shape, DType dtype, const Context& context) {
  TENON_TRY(check_context("empty", context));
  return make_result("empty", shape, dtype, context,
                     [](const Region&, cpu::Options) { return Status(); });
}

[[gnu::flatten]] Status fill(const MutableView& out, const Scalar& value, const Context& context) {
  TENON_TRY(check_context("fill", context));
  TENON_TRY(check_output("fill", "out", out.raw(), context.device));
  Pattern pattern;
  TENON_TRY(to_pattern("fill", "value", value, out.dtype(), pattern));
  return run_fill("fill", out.raw(), value, pattern, context, {context.executor});
}

Result<Tensor> full(const Shape& shape, const Scalar& value, DType dtype, const Context& context) {
  TENON_TRY(check_context("full", context));
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, "full: ");
  Pattern pattern;
  TENON_TRY(to_pattern("full", "value", value, dtype, pattern));
  return make_result("full", shape, dtype, context, [&](const Region& out, cpu::Options options) {
    return run_fill("full", out, value, pattern, context, options);
  });
}

Result<Tensor> full(const View& dims, const View& value, const Context& context) {
  Shape shape;
  TENON_TRY(check_graph_inputs(dims.raw(), value.raw(), context, shape));
  return make_result("full", shape, value.dtype(), context,
                     [&](const Region& out, cpu::Options options) {
                       return spread(out, value.raw(), context, options);
                     });
}

[[gnu::flatten]] Status full_into(const MutableView& out, const View& dims, const View& value,
                                  const Context& context) {
  Shape shape;
  TENON_TRY(check_graph_inputs(dims.raw(), value.raw(), context, shape));
  TENON_TRY(check_output("full", "out", out.raw(), context.device));
  TENON_TRY(check_result("full", out.raw(), value.dtype(), shape.raw()));
  TENON_TRY(check_apart("full", out.raw(), "dims", dims.raw()));
  const bool in_place = out.data() == value.data() && shape.numel() == 1;
  if (!in_place) TENON_TRY(check_apart("full", out.raw(), "value", value.raw()));
  return spread(out.raw(), value.raw(), context, {context.executor});
}

}  // namespace tenon
