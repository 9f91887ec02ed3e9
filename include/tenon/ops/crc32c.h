// CRC32C: the Castagnoli checksum of bytes and of tensors.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "tenon/context.h"
#include "tenon/core/crc_polynomial.h"
#include "tenon/core/view.h"

namespace tenon {

/// The CRC of the elements' bytes in row-major order, whatever the strides. Strings follow
/// TensorFlow's checkpoints.
TENON_API Result<uint32_t> crc32c(const View& input, const Context& context = {});

/// `out` is a uint32 scalar.
TENON_API Status crc32c_into(const MutableView& out, const View& input,
                             const Context& context = {});

TENON_API uint32_t crc32c(const void* data, size_t bytes);

/// The CRC of what gave `crc`, followed by `data`.
TENON_API uint32_t crc32c_extend(uint32_t crc, const void* data, size_t bytes);

/// The CRC of two pieces end to end, from the CRC of each.
constexpr uint32_t crc32c_combine(uint32_t first, uint32_t second, uint64_t second_bytes) {
  return detail::crc_advance(first, second_bytes) ^ second;
}

namespace detail {
inline constexpr uint32_t kCrcMaskDelta = 0xa282ead8;
}

/// As TFRecord and LevelDB store it.
constexpr uint32_t crc32c_mask(uint32_t crc) { return std::rotr(crc, 15) + detail::kCrcMaskDelta; }

constexpr uint32_t crc32c_unmask(uint32_t masked) {
  return std::rotl(masked - detail::kCrcMaskDelta, 15);
}

}  // namespace tenon
