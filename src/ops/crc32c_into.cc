// The checksums that are written to memory: of one tensor, of many, and of copies.
#include <optional>

#include "ops/checks.h"
#include "ops/dispatch.h"
#include "plan/list_overlap.h"
#include "tenon/ops/crc32c.h"

namespace tenon {
namespace {

using namespace detail;

Status check_crcs(const char* op, const char* name, const Region& crcs, size_t count,
                  const Context& context) {
  TENON_TRY(check_context(op, context));
  TENON_TRY(check_output(op, name, crcs, context.device));
  if (crcs.dtype == DType::kUInt32 && crcs.shape == Shape(count)) return {};
  return invalid(op, ": ", name, " is ", crcs.dtype, " of shape ", crcs.shape, ", but ", count,
                 " inputs need uint32 of shape ", Shape(count));
}

Status check_pair(const char* op, size_t i, const Region& out, const Region& input,
                  const Context& context) {
  TENON_TRY(check_copy_sides(op, {"outs", i}, out, {"inputs", i}, input, context.device));
  if (out.dtype != input.dtype) {
    return wrong_dtype(op, {"outs", i}, out.dtype, {"inputs", i}, input.dtype);
  }
  if (out.shape == input.shape) return {};
  return invalid(op, ": outs[", i, "] has shape ", out.shape, ", but inputs[", i, "] has ",
                 input.shape);
}

Status check_lists_apart(const char* op, RegionList outs, RegionList inputs) {
  std::optional<OverlappingPair> among_outs;
  std::optional<OutputAndInput> between;
  TENON_TRY(catch_bad_alloc(op, [&] {
    among_outs = find_overlap(outs, -1);
    between = find_overwritten_input(outs, inputs);
  }));
  if (among_outs) {
    return overlapping(op, {"outs", among_outs->later}, {"outs", among_outs->earlier});
  }
  return between ? overlapping(op, {"outs", between->out}, {"inputs", between->input}) : Status();
}

}  // namespace

Status crc32c_into(const MutableView& out, const View& input, const Context& context) {
  TENON_TRY(check_context("crc32c", context));
  TENON_TRY(check_view("crc32c", "input", input.raw(), context.device));
  TENON_TRY(check_output("crc32c", "out", out.raw(), context.device));
  TENON_TRY(check_result("crc32c", out.raw(), DType::kUInt32, Dims()));
  TENON_TRY(check_apart("crc32c", out.raw(), "input", input.raw()));
  return Dispatcher("crc32c", context).crc32c_into(out.raw(), input.raw());
}

Status crc32c_each_into(const MutableView& out, ViewList inputs, const Context& context) {
  constexpr const char* kOp = "crc32c_each";
  TENON_TRY(check_crcs(kOp, "out", out.raw(), inputs.size(), context));
  for (size_t i = 0; i < inputs.size(); ++i) {
    TENON_TRY(check_view(kOp, {"inputs", i}, inputs.raw()[i], context.device));
    TENON_TRY(check_apart(kOp, out.raw(), {"inputs", i}, inputs.raw()[i]));
  }
  return Dispatcher(kOp, context).checksum({{}, inputs.raw(), out.raw()});
}

Status copy_with_crc32c(MutableViewList outs, ViewList inputs, const MutableView& crcs,
                        const Context& context) {
  constexpr const char* kOp = "copy_with_crc32c";
  if (outs.size() != inputs.size()) {
    const bool lacks_out = outs.size() < inputs.size();
    return invalid(kOp, ": there are ", outs.size(), " outs for ", inputs.size(), " inputs, so ",
                   lacks_out ? Argument("inputs", outs.size()) : Argument("outs", inputs.size()),
                   " has no partner");
  }
  TENON_TRY(check_crcs(kOp, "crcs", crcs.raw(), inputs.size(), context));
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Region& out = outs.raw()[i];
    const Region& input = inputs.raw()[i];
    TENON_TRY(check_pair(kOp, i, out, input, context));
    TENON_TRY(check_apart(kOp, "crcs", crcs.raw(), {"outs", i}, out));
    TENON_TRY(check_apart(kOp, "crcs", crcs.raw(), {"inputs", i}, input));
  }
  TENON_TRY(check_lists_apart(kOp, outs.raw(), inputs.raw()));
  return Dispatcher(kOp, context).checksum({outs.raw(), inputs.raw(), crcs.raw()});
}

}  // namespace tenon
