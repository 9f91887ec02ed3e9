#include "ops/checks.h"

#include <string>

namespace tenon::detail {

void print(Text& text, Argument argument) {
  text.append(argument.name);
  if (argument.index >= 0) text.append("[", argument.index, "]");
}

Status check_unusual_view(const char* op, Argument argument, const Region& view, Device device) {
  if (!view.valid) return view.refusal(op, ": ", argument, ": ");
  if (view.dtype == DType::kString && device != Device()) {
    return unsupported(op, ": ", argument, " holds strings, which only the CPU supports");
  }
  if (!view.device.is_usable_from(device)) {
    return invalid(op, ": ", argument, " is on ", view.device, ", but must be on ", device);
  }
  if (view.dtype == DType::kString && !view.empty() &&
      reinterpret_cast<uintptr_t>(view.data) % alignof(std::string) != 0) {
    return invalid(op, ": ", argument, " is misaligned for ", view.dtype);
  }
  return {};
}

Status wrong_dtype(const char* op, Argument argument, DType dtype, Argument other, DType expected) {
  return invalid(op, ": ", argument, " has dtype ", dtype, ", but ", other, " has ", expected,
                 "; they must have the same dtype");
}

Status wrong_result(const char* op, const Region& out, DType dtype, const Dims& shape) {
  if (out.dtype != dtype) return wrong_dtype(op, "out", out.dtype, "the result", dtype);
  return invalid(op, ": out has shape ", out.shape, ", but the result has ", shape);
}

Status overlapping(const char* op, Argument out, Argument other) {
  return invalid(op, ": ", out, " overlaps ", other,
                 ", or cannot be shown not to; use separate memory");
}

Status overlapping_itself(const char* op, Argument argument, const Region& out) {
  Text strides;
  print_list(strides, out.stride_span());
  return invalid(op, ": ", argument, " overlaps itself, with shape ", out.shape, " and strides ",
                 strides.view());
}

}  // namespace tenon::detail
