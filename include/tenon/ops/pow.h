// Pow: base^exponent, element by element, with NumPy's broadcasting.
//
// Floats are within 1 ULP and follow C's special cases. Integers wrap on overflow, and a negative
// exponent is an error. A result depends on its base and exponent alone, on every machine.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/tensor.h"

namespace tenon {

TENON_API Result<Tensor> pow(const View& base, const View& exponent, const Context& context = {});
TENON_API Result<Tensor> pow(const View& base, const Scalar& exponent, const Context& context = {});
TENON_API Result<Tensor> pow(const Scalar& base, const View& exponent, const Context& context = {});

/// `out` may be `base` or `exponent` itself.
TENON_API Status pow_into(const MutableView& out, const View& base, const View& exponent,
                          const Context& context = {});
TENON_API Status pow_into(const MutableView& out, const View& base, const Scalar& exponent,
                          const Context& context = {});
TENON_API Status pow_into(const MutableView& out, const Scalar& base, const View& exponent,
                          const Context& context = {});

}  // namespace tenon
