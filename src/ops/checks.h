// The checks that every operator makes of its views. Each is a quick test inline, with
// its message out of line.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plan/overlap.h"
#include "tenon/core/region.h"

namespace tenon::detail {

/// Names an argument in a message: "base", or "inputs[2]".
struct Argument {
  Argument(const char* argument) : name(argument) {}
  Argument(const char* list, size_t i) : name(list), index(static_cast<int64_t>(i)) {}

  const char* name;
  int64_t index = -1;
};

void print(Text& text, Argument argument);

TENON_COLD Status check_unusual_view(const char* op, Argument argument, const Region& view,
                                     Device device);
TENON_COLD Status wrong_dtype(const char* op, Argument argument, DType dtype, Argument other,
                              DType expected);
TENON_COLD Status wrong_result(const char* op, const Region& out, DType dtype, const Dims& shape);
TENON_COLD Status overlapping(const char* op, Argument out, Argument other);
TENON_COLD Status overlapping_itself(const char* op, Argument argument, const Region& out);

inline Status check_view(const char* op, Argument argument, const Region& view, Device device) {
  if (view.valid && view.device == device && view.dtype != DType::kString) [[likely]]
    return {};
  return check_unusual_view(op, argument, view, device);
}

inline Status check_output(const char* op, Argument argument, const Region& out, Device device) {
  TENON_TRY(check_view(op, argument, out, device));
  if (!out.dense && may_overlap_itself(out)) return overlapping_itself(op, argument, out);
  return {};
}

/// `out` must have exactly the result's dtype and shape.
inline Status check_result(const char* op, const Region& out, DType dtype, const Dims& shape) {
  if (out.dtype == dtype && out.shape.raw() == shape) [[likely]]
    return {};
  return wrong_result(op, out, dtype, shape);
}

/// On a device, one side of a copy may be on the host, but not both.
inline Status check_copy_sides(const char* op, Argument out_name, const Region& out,
                               Argument input_name, const Region& input, Device device) {
  const bool uploading = input.device == Device();
  const bool downloading = !uploading && out.device == Device();
  TENON_TRY(check_view(op, input_name, input, uploading ? Device() : device));
  return check_output(op, out_name, out, downloading ? Device() : device);
}

inline Status check_apart(const char* op, Argument out_name, const Region& out, Argument argument,
                          const Region& input) {
  if (may_overlap(out, input) &&
      (out.device.is_usable_from(input.device) || input.device.is_usable_from(out.device))) {
    return overlapping(op, out_name, argument);
  }
  return {};
}

inline Status check_apart(const char* op, const Region& out, Argument argument,
                          const Region& input) {
  return check_apart(op, "out", out, argument, input);
}

/// For an operator that reads each element just before it writes that of `out`.
inline Status check_apart_or_in_place(const char* op, const Region& out, Argument argument,
                                      const Region& input) {
  return is_in_place(out, input) ? Status() : check_apart(op, out, argument, input);
}

}  // namespace tenon::detail
