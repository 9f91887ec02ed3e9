#include "tenon/ops/fill.h"

#include "ops/dispatch.h"
#include "ops/rules.h"
#include "ops/scalars.h"

namespace tenon {
namespace {

using namespace detail;

Status check_graph_inputs(const Region& dims, const Region& value, const Context& context,
                          Shape& shape) {
  TENON_TRY(check_context("full", context));
  TENON_TRY(check_view("full", "value", value, context.device));
  return read_fill_shape(dims, value, shape);
}

}  // namespace

Result<Tensor> empty(const Shape& shape, DType dtype, const Context& context) {
  TENON_TRY(check_context("empty", context));
  return allocate_result("empty", shape, dtype, Contents::kUninitialised, context);
}

[[gnu::flatten]] Status fill(const MutableView& out, const Scalar& value, const Context& context) {
  TENON_TRY(check_context("fill", context));
  TENON_TRY(check_output("fill", "out", out.raw(), context.device));
  Pattern pattern;
  TENON_TRY(to_pattern("fill", "value", value, out.dtype(), pattern));
  return Dispatcher("fill", context).fill(out.raw(), value, pattern);
}

Result<Tensor> full(const Shape& shape, const Scalar& value, DType dtype, const Context& context) {
  TENON_TRY(check_context("full", context));
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, "full: ");
  Pattern pattern;
  TENON_TRY(to_pattern("full", "value", value, dtype, pattern));
  return make_result("full", shape, dtype, context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.fill(out, value, pattern);
                     });
}

Result<Tensor> full(const View& dims, const View& value, const Context& context) {
  Shape shape;
  TENON_TRY(check_graph_inputs(dims.raw(), value.raw(), context, shape));
  return make_result("full", shape, value.dtype(), context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.fill(out, value.raw());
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
  return Dispatcher("full", context).fill(out.raw(), value.raw());
}

}  // namespace tenon
