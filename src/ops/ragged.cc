#include "tenon/ops/ragged.h"

#include "ops/dispatch.h"
#include "ops/ragged_rules.h"
#include "ops/scalars.h"

namespace tenon {
namespace {

using namespace detail;

/// Gives the number of rows.
Result<int64_t> check_start(const char* op, const Region& offsets, const Context& context) {
  TENON_TRY(check_context(op, context));
  TENON_TRY(check_view(op, "offsets", offsets, Device()));
  return ragged_rows_rule(op, offsets.dtype, offsets.shape.raw());
}

/// That a valid `padded`, of any width, is the padded form of `values` and has room for each row.
Status check_padded(const char* op, const char* name, const Region& padded, const Region& values,
                    const Region& offsets, int64_t rows) {
  const int64_t width = padded.rank() > 1 ? padded.size(1) : kUnknown;
  Dims shape;
  TENON_TRY(padded_shape_rule(op, values.shape.raw(), rows, width, shape));
  if (padded.dtype != values.dtype) {
    return wrong_dtype(op, name, padded.dtype, "values", values.dtype);
  }
  if (padded.shape.raw() != shape) {
    return invalid(op, ": ", name, " has shape ", padded.shape, ", but ", rows + 1,
                   " offsets into values of shape ", values.shape, " need ", shape);
  }
  return check_offsets(op, offsets, values.size(0), width);
}

}  // namespace

Result<Tensor> pad_ragged(const View& values, const View& offsets, const Scalar& padding, Side side,
                          const Context& context) {
  constexpr const char* kOp = "pad_ragged";
  const Result<int64_t> rows = check_start(kOp, offsets.raw(), context);
  TENON_TRY(rows);
  TENON_TRY(check_view(kOp, "values", values.raw(), context.device));
  Dims shape;
  TENON_TRY(padded_shape_rule(kOp, values.shape().raw(), *rows, kUnknown, shape));
  const Result<int64_t> longest = longest_row(kOp, offsets.raw(), values.shape()[0], INT64_MAX);
  TENON_TRY(longest);
  shape[1] = *longest;
  Pattern pattern;
  TENON_TRY(to_pattern(kOp, "padding", padding, values.dtype(), pattern));
  return make_result(kOp, Shape(shape.span()), values.dtype(), context,
                     [&](const Region& out, const Dispatcher& dispatcher) {
                       return dispatcher.ragged({RaggedPlan::kPad, out, &values.raw(),
                                                 Integers(offsets.raw()), side, pattern},
                                                padding);
                     });
}

Status pad_ragged_into(const MutableView& out, const View& values, const View& offsets,
                       const Scalar& padding, Side side, const Context& context) {
  constexpr const char* kOp = "pad_ragged";
  const Result<int64_t> rows = check_start(kOp, offsets.raw(), context);
  TENON_TRY(rows);
  TENON_TRY(check_view(kOp, "values", values.raw(), context.device));
  TENON_TRY(check_output(kOp, "out", out.raw(), context.device));
  TENON_TRY(check_padded(kOp, "out", out.raw(), values.raw(), offsets.raw(), *rows));
  TENON_TRY(check_apart(kOp, out.raw(), "values", values.raw()));
  TENON_TRY(check_apart(kOp, out.raw(), "offsets", offsets.raw()));
  RaggedPlan plan{RaggedPlan::kPad, out.raw(), &values.raw(), Integers(offsets.raw()), side};
  TENON_TRY(to_pattern(kOp, "padding", padding, values.dtype(), plan.padding));
  return Dispatcher(kOp, context).ragged(plan, padding);
}

Status unpad_ragged_into(const MutableView& values, const View& padded, const View& offsets,
                         Side side, const Context& context) {
  constexpr const char* kOp = "unpad_ragged";
  const Result<int64_t> rows = check_start(kOp, offsets.raw(), context);
  TENON_TRY(rows);
  TENON_TRY(check_view(kOp, "padded", padded.raw(), context.device));
  TENON_TRY(check_output(kOp, "values", values.raw(), context.device));
  TENON_TRY(check_padded(kOp, "padded", padded.raw(), values.raw(), offsets.raw(), *rows));
  TENON_TRY(check_apart(kOp, "values", values.raw(), "padded", padded.raw()));
  TENON_TRY(check_apart(kOp, "values", values.raw(), "offsets", offsets.raw()));
  return Dispatcher(kOp, context)
      .ragged({RaggedPlan::kUnpad, padded.raw(), &values.raw(), Integers(offsets.raw()), side});
}

Status ragged_mask_into(const MutableView& mask, const View& offsets, Side side,
                        const Context& context) {
  constexpr const char* kOp = "ragged_mask";
  const Result<int64_t> rows = check_start(kOp, offsets.raw(), context);
  TENON_TRY(rows);
  TENON_TRY(check_output(kOp, "mask", mask.raw(), context.device));
  if (mask.shape().rank() != 2 || mask.shape()[0] != *rows) {
    return invalid(kOp, ": mask has shape ", mask.shape(), ", but ", *rows + 1, " offsets need [",
                   *rows, ", width]");
  }
  TENON_TRY(check_offsets(kOp, offsets.raw(), INT64_MAX, mask.shape()[1]));
  TENON_TRY(check_apart(kOp, "mask", mask.raw(), "offsets", offsets.raw()));
  RaggedPlan plan{RaggedPlan::kMask, mask.raw(), nullptr, Integers(offsets.raw()), side};
  TENON_TRY(to_pattern(kOp, "the mask's", 0, mask.dtype(), plan.padding));
  TENON_TRY(to_pattern(kOp, "the mask's", 1, mask.dtype(), plan.one));
  return Dispatcher(kOp, context).ragged(plan);
}

}  // namespace tenon
