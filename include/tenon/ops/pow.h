// Pow: base^exponent, element by element, with NumPy's broadcasting.
//
// Floats are within 1 ULP and follow C's special cases. Integers wrap on overflow, and a negative
// exponent is an error. A result depends on its base and exponent alone, on every machine.
//
// The result has the dtype of the base. A float base has the exponent rounded to the type that its
// arithmetic uses. An integer base with a float exponent that is fractional or negative is raised
// in float64 and truncated, and a power that is NaN or does not fit is an error.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// base^exponent for each pair of elements. They broadcast as in NumPy, and may differ in dtype.
TENON_API Result<Tensor> pow(const View& base, const View& exponent, const Context& context = {});

/// Each element of `base` to one exponent, which is rounded to the type that the arithmetic uses.
TENON_API Result<Tensor> pow(const View& base, const Scalar& exponent, const Context& context = {});

/// One base to each element of `exponent`. The result has the dtype of `exponent`.
TENON_API Result<Tensor> pow(const Scalar& base, const View& exponent, const Context& context = {});

/// base^exponent into `out`, which has the broadcast shape, and may be either input itself.
TENON_API Status pow_into(const MutableView& out, const View& base, const View& exponent,
                          const Context& context = {});

/// Each element of `base` to one exponent, into `out`, which may be `base` itself.
TENON_API Status pow_into(const MutableView& out, const View& base, const Scalar& exponent,
                          const Context& context = {});

/// One base to each element of `exponent`, into `out`, which may be `exponent` itself.
TENON_API Status pow_into(const MutableView& out, const Scalar& base, const View& exponent,
                          const Context& context = {});

}  // namespace tenon
