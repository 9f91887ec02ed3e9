// The C API's checksums of bytes. They have a file to themselves, so that a static program that
// needs no more stays small.
#include "tenon/c_api.h"
#include "tenon/ops/crc32c.h"

uint32_t tenon_crc32c(const void* data, size_t bytes) { return tenon::crc32c(data, bytes); }

uint32_t tenon_crc32c_extend(uint32_t crc, const void* data, size_t bytes) {
  return tenon::crc32c_extend(crc, data, bytes);
}

uint32_t tenon_crc32c_combine(uint32_t first, uint32_t second, uint64_t second_bytes) {
  return tenon::crc32c_combine(first, second, second_bytes);
}

uint32_t tenon_crc32c_mask(uint32_t crc) { return tenon::crc32c_mask(crc); }

uint32_t tenon_crc32c_unmask(uint32_t masked) { return tenon::crc32c_unmask(masked); }
