// Copy: moves elements between layouts and devices. It never converts or broadcasts.
#pragma once

#include "tenon/context.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// A dense copy on the context's device. With a CUDA context, `input` may be host memory.
TENON_API Result<Tensor> copy(const View& input, const Context& context = {});

/// With a CUDA context, either `out` or `input` may be host memory.
TENON_API Status copy_into(const MutableView& out, const View& input, const Context& context = {});

}  // namespace tenon
