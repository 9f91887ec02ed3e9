// Fill: makes tensors and sets every element to one value.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// A tensor on the context's device. Numbers are left uninitialised, and strings are empty.
TENON_API Result<Tensor> empty(const Shape& shape, DType dtype, const Context& context = {});

/// Sets every element of `out` to `value`.
/// A float dtype rounds `value` to nearest even. A value that the dtype cannot hold is refused.
TENON_API Status fill(const MutableView& out, const Scalar& value, const Context& context = {});

/// A new tensor whose every element is `value`, converted as `fill` does.
TENON_API Result<Tensor> full(const Shape& shape, const Scalar& value, DType dtype,
                              const Context& context = {});

/// The Fill graph operator. `dims` is an int32 or int64 vector in host memory, and `value` is a
/// scalar that sets the dtype.
TENON_API Result<Tensor> full(const View& dims, const View& value, const Context& context = {});

/// The Fill graph operator, into `out`, which must have the shape that `dims` holds.
TENON_API Status full_into(const MutableView& out, const View& dims, const View& value,
                           const Context& context = {});

}  // namespace tenon
