// Copy: moves elements between layouts and devices. It never converts or broadcasts.
#pragma once

#include "tenon/context.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// A dense copy on the context's device. With a CUDA context, `input` may be host memory.
TENON_API Result<Tensor> copy(const View& input, const Context& context = {});

/// With a CUDA context, either `out` or `input` may be host memory. Two slices of one tensor that
/// have the same strides may overlap, as the arguments of memmove may.
TENON_API Status copy_into(const MutableView& out, const View& input, const Context& context = {});

/// Like copy_into, but it never waits for the stream, so it can be captured in a graph. Host memory
/// must be pinned, and left alone until the stream has done the copy. On the CPU it is copy_into.
TENON_API Status copy_async_into(const MutableView& out, const View& input,
                                 const Context& context = {});

}  // namespace tenon
