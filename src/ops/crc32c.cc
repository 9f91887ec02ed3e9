// The checksums that are returned as numbers.
#include "tenon/ops/crc32c.h"

#include "ops/checks.h"
#include "ops/dispatch.h"

namespace tenon {

using namespace detail;

uint32_t crc32c(const void* data, size_t bytes) { return extend_crc_on_host(0, data, bytes); }

uint32_t crc32c_extend(uint32_t crc, const void* data, size_t bytes) {
  return extend_crc_on_host(crc, data, bytes);
}

Result<uint32_t> crc32c(const View& input, const Context& context) {
  TENON_TRY(check_context("crc32c", context));
  TENON_TRY(check_view("crc32c", "input", input.raw(), context.device));
  return Dispatcher("crc32c", context).crc32c(input.raw());
}

Result<uint32_t> crc32c_extend(uint32_t crc, const View& input, const Context& context) {
  TENON_TRY(check_context("crc32c_extend", context));
  TENON_TRY(check_view("crc32c_extend", "input", input.raw(), context.device));
  if (input.dtype() == DType::kString) {
    return unsupported("crc32c_extend: input holds strings, whose CRC is not one of plain bytes");
  }
  return Dispatcher("crc32c_extend", context).crc32c(input.raw(), crc);
}

}  // namespace tenon
