// Convert: changes the dtype of numbers, and may scale and shift them on the way.
//
// The source is bool, any integer or any real float, and the result float16, bfloat16, float32 or
// float64. It is rounded to nearest even, what is too large becomes infinity, and every NaN becomes
// the positive quiet one. The bits are the same on every machine, and in every floating-point mode.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// Each element of `input`, rounded once to `dtype`: float16, bfloat16, float32 or float64.
TENON_API Result<Tensor> convert(const View& input, DType dtype, const Context& context = {});

/// Each element of `input`, rounded once to the dtype of `out`, which has the same shape.
TENON_API Status convert_into(const MutableView& out, const View& input,
                              const Context& context = {});

/// fma(input, scale, shift) in float32, or in float64 if `out` or `input` is, and then rounded to
/// the dtype of `out`. `scale` and `shift` have that arithmetic dtype, and broadcast to `out`.
TENON_API Status convert_into(const MutableView& out, const View& input, const View& scale,
                              const View& shift, const Context& context = {});

/// The same with one scale and one shift, which are rounded to the arithmetic dtype.
TENON_API Status convert_into(const MutableView& out, const View& input, const Scalar& scale,
                              const Scalar& shift, const Context& context = {});

}  // namespace tenon
