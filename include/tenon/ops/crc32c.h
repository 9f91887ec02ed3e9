// CRC32C: the Castagnoli checksum of bytes and of tensors. crc32c_combine, crc32c_mask and
// crc32c_unmask come with it, from core/crc_polynomial.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenon/context.h"
#include "tenon/core/crc_polynomial.h"
#include "tenon/core/view_list.h"

namespace tenon {

/// The CRC of the elements' bytes in row-major order, whatever the strides. Strings follow
/// TensorFlow's checkpoints.
TENON_API Result<uint32_t> crc32c(const View& input, const Context& context = {});

/// The same, written to `out`, a uint32 scalar on the context's device. On CUDA it does not wait.
TENON_API Status crc32c_into(const MutableView& out, const View& input,
                             const Context& context = {});

/// The CRC of what gave `crc`, followed by the bytes of `input`. Strings are refused.
TENON_API Result<uint32_t> crc32c_extend(uint32_t crc, const View& input,
                                         const Context& context = {});

/// Sets out[i], of a uint32 vector, to the CRC of inputs[i]. Those may differ in dtype and shape.
TENON_API Status crc32c_each_into(const MutableView& out, ViewList inputs,
                                  const Context& context = {});

/// Copies inputs[i] to outs[i] and sets crcs[i], of a uint32 vector, to its CRC, reading it once.
/// With a CUDA context, `crcs` is on the device, and either list may be host memory.
TENON_API Status copy_with_crc32c(MutableViewList outs, ViewList inputs, const MutableView& crcs,
                                  const Context& context = {});

/// The CRC of `bytes` bytes of host memory. It cannot fail.
TENON_API uint32_t crc32c(const void* data, size_t bytes);

/// The CRC of what gave `crc`, followed by `data`.
TENON_API uint32_t crc32c_extend(uint32_t crc, const void* data, size_t bytes);

}  // namespace tenon
