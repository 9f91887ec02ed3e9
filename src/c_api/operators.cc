// The C API's operators. Each names its arguments, and calls the C++ function.
#include "c_api/arguments.h"
#include "tenon/tenon.h"

using namespace tenon::detail::c_api;

// An overloaded function cannot be an argument by its name alone.
#define TENON_OVERLOADS(function) \
  [](const auto&... arguments) { return tenon::function(arguments...); }

tenon_code tenon_fill(const tenon_tensor* out, tenon_scalar value, const tenon_context* context,
                      tenon_error* error) {
  return call("fill", TENON_OVERLOADS(fill), context, error, OutputArgument{"out", out},
              ScalarArgument{"value", value});
}

tenon_code tenon_full_into(const tenon_tensor* out, const tenon_tensor* dims,
                           const tenon_tensor* value, const tenon_context* context,
                           tenon_error* error) {
  return call("full", TENON_OVERLOADS(full_into), context, error, OutputArgument{"out", out},
              InputArgument{"dims", dims}, InputArgument{"value", value});
}

tenon_code tenon_pow_into(const tenon_tensor* out, const tenon_tensor* base,
                          const tenon_tensor* exponent, const tenon_context* context,
                          tenon_error* error) {
  return call("pow", TENON_OVERLOADS(pow_into), context, error, OutputArgument{"out", out},
              InputArgument{"base", base}, InputArgument{"exponent", exponent});
}

tenon_code tenon_pow_scalar_exponent_into(const tenon_tensor* out, const tenon_tensor* base,
                                          tenon_scalar exponent, const tenon_context* context,
                                          tenon_error* error) {
  return call("pow", TENON_OVERLOADS(pow_into), context, error, OutputArgument{"out", out},
              InputArgument{"base", base}, ScalarArgument{"exponent", exponent});
}

tenon_code tenon_pow_scalar_base_into(const tenon_tensor* out, tenon_scalar base,
                                      const tenon_tensor* exponent, const tenon_context* context,
                                      tenon_error* error) {
  return call("pow", TENON_OVERLOADS(pow_into), context, error, OutputArgument{"out", out},
              ScalarArgument{"base", base}, InputArgument{"exponent", exponent});
}

tenon_code tenon_copy_into(const tenon_tensor* out, const tenon_tensor* input,
                           const tenon_context* context, tenon_error* error) {
  return call("copy", TENON_OVERLOADS(copy_into), context, error, OutputArgument{"out", out},
              InputArgument{"input", input});
}

tenon_code tenon_copy_async_into(const tenon_tensor* out, const tenon_tensor* input,
                                 const tenon_context* context, tenon_error* error) {
  return call("copy_async", TENON_OVERLOADS(copy_async_into), context, error,
              OutputArgument{"out", out}, InputArgument{"input", input});
}

tenon_code tenon_convert_into(const tenon_tensor* out, const tenon_tensor* input,
                              const tenon_context* context, tenon_error* error) {
  return call("convert", TENON_OVERLOADS(convert_into), context, error, OutputArgument{"out", out},
              InputArgument{"input", input});
}

tenon_code tenon_convert_scaled_into(const tenon_tensor* out, const tenon_tensor* input,
                                     const tenon_tensor* scale, const tenon_tensor* shift,
                                     const tenon_context* context, tenon_error* error) {
  return call("convert", TENON_OVERLOADS(convert_into), context, error, OutputArgument{"out", out},
              InputArgument{"input", input}, InputArgument{"scale", scale},
              InputArgument{"shift", shift});
}

tenon_code tenon_convert_scalar_scaled_into(const tenon_tensor* out, const tenon_tensor* input,
                                            tenon_scalar scale, tenon_scalar shift,
                                            const tenon_context* context, tenon_error* error) {
  return call("convert", TENON_OVERLOADS(convert_into), context, error, OutputArgument{"out", out},
              InputArgument{"input", input}, ScalarArgument{"scale", scale},
              ScalarArgument{"shift", shift});
}

tenon_code tenon_pack_into(const tenon_tensor* out, const tenon_tensor* inputs, size_t count,
                           int32_t axis, const tenon_context* context, tenon_error* error) {
  return call("pack", TENON_OVERLOADS(pack_into), context, error, OutputArgument{"out", out},
              TensorsArgument("inputs", inputs, count), AxisArgument{axis});
}

tenon_code tenon_concat_into(const tenon_tensor* out, const tenon_tensor* inputs, size_t count,
                             int32_t axis, const tenon_context* context, tenon_error* error) {
  return call("concat", TENON_OVERLOADS(concat_into), context, error, OutputArgument{"out", out},
              TensorsArgument("inputs", inputs, count), AxisArgument{axis});
}

tenon_code tenon_unpack_into(const tenon_tensor* outs, size_t count, const tenon_tensor* input,
                             int32_t axis, const tenon_context* context, tenon_error* error) {
  return call("unpack", TENON_OVERLOADS(unpack_into), context, error,
              TensorsArgument("outs", outs, count), InputArgument{"input", input},
              AxisArgument{axis});
}

tenon_code tenon_split_into(const tenon_tensor* outs, size_t count, const tenon_tensor* input,
                            int32_t axis, const tenon_context* context, tenon_error* error) {
  return call("split", TENON_OVERLOADS(split_into), context, error,
              TensorsArgument("outs", outs, count), InputArgument{"input", input},
              AxisArgument{axis});
}

tenon_code tenon_pack_padded_into(const tenon_tensor* out, const tenon_tensor* inputs, size_t count,
                                  tenon_scalar padding, tenon_side side,
                                  const tenon_context* context, tenon_error* error) {
  return call("pack_padded", TENON_OVERLOADS(pack_padded_into), context, error,
              OutputArgument{"out", out}, TensorsArgument("inputs", inputs, count),
              ScalarArgument{"padding", padding}, SideArgument{side});
}

tenon_code tenon_pad_ragged_into(const tenon_tensor* out, const tenon_tensor* values,
                                 const tenon_tensor* offsets, tenon_scalar padding, tenon_side side,
                                 const tenon_context* context, tenon_error* error) {
  return call("pad_ragged", TENON_OVERLOADS(pad_ragged_into), context, error,
              OutputArgument{"out", out}, InputArgument{"values", values},
              InputArgument{"offsets", offsets}, ScalarArgument{"padding", padding},
              SideArgument{side});
}

tenon_code tenon_unpad_ragged_into(const tenon_tensor* values, const tenon_tensor* padded,
                                   const tenon_tensor* offsets, tenon_side side,
                                   const tenon_context* context, tenon_error* error) {
  return call("unpad_ragged", TENON_OVERLOADS(unpad_ragged_into), context, error,
              OutputArgument{"values", values}, InputArgument{"padded", padded},
              InputArgument{"offsets", offsets}, SideArgument{side});
}

tenon_code tenon_ragged_mask_into(const tenon_tensor* mask, const tenon_tensor* offsets,
                                  tenon_side side, const tenon_context* context,
                                  tenon_error* error) {
  return call("ragged_mask", TENON_OVERLOADS(ragged_mask_into), context, error,
              OutputArgument{"mask", mask}, InputArgument{"offsets", offsets}, SideArgument{side});
}

tenon_code tenon_crc32c_into(const tenon_tensor* out, const tenon_tensor* input,
                             const tenon_context* context, tenon_error* error) {
  return call("crc32c", TENON_OVERLOADS(crc32c_into), context, error, OutputArgument{"out", out},
              InputArgument{"input", input});
}

tenon_code tenon_crc32c_each_into(const tenon_tensor* out, const tenon_tensor* inputs, size_t count,
                                  const tenon_context* context, tenon_error* error) {
  return call("crc32c_each", TENON_OVERLOADS(crc32c_each_into), context, error,
              OutputArgument{"out", out}, TensorsArgument("inputs", inputs, count));
}

tenon_code tenon_copy_with_crc32c(const tenon_tensor* outs, const tenon_tensor* inputs,
                                  size_t count, const tenon_tensor* crcs,
                                  const tenon_context* context, tenon_error* error) {
  return call("copy_with_crc32c", TENON_OVERLOADS(copy_with_crc32c), context, error,
              TensorsArgument("outs", outs, count), TensorsArgument("inputs", inputs, count),
              OutputArgument{"crcs", crcs});
}
