// CRC32C: the Castagnoli checksum of bytes and of tensors. crc32c_combine, crc32c_mask and
// crc32c_unmask come with it, from core/crc_polynomial.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenon/context.h"
#include "tenon/core/crc_polynomial.h"
#include "tenon/core/view.h"

namespace tenon {

/// The CRC of the elements' bytes in row-major order, whatever the strides. Strings follow
/// TensorFlow's checkpoints.
TENON_API Result<uint32_t> crc32c(const View& input, const Context& context = {});

/// The same, written to `out`, a uint32 scalar on the context's device. On CUDA it does not wait.
TENON_API Status crc32c_into(const MutableView& out, const View& input,
                             const Context& context = {});

/// The CRC of `bytes` bytes of host memory. It cannot fail.
TENON_API uint32_t crc32c(const void* data, size_t bytes);

/// The CRC of what gave `crc`, followed by `data`.
TENON_API uint32_t crc32c_extend(uint32_t crc, const void* data, size_t bytes);

}  // namespace tenon
