#include "tenon/ops/crc32c.h"

#include <cstring>

#include "cpu/cpu.h"
#include "cpu/kernels/crc.h"
#include "ops/checks.h"
#include "plan/backend.h"

namespace tenon {

using namespace detail;

uint32_t crc32c(const void* data, size_t bytes) { return cpu::crc_extend(0, data, bytes); }

uint32_t crc32c_extend(uint32_t crc, const void* data, size_t bytes) {
  return cpu::crc_extend(crc, data, bytes);
}

Result<uint32_t> crc32c(const View& input, const Context& context) {
  TENON_TRY(check_context("crc32c", context));
  TENON_TRY(check_view("crc32c", "input", input.raw(), context.device));
  const ScanPlan plan(input.raw());
  if (context.backend != nullptr) return context.backend->crc32c(plan, context);
  if (input.dtype() == DType::kString) return cpu::crc32c_of_strings(plan);
  return cpu::crc32c(plan, context.executor);
}

Status crc32c_into(const MutableView& out, const View& input, const Context& context) {
  TENON_TRY(check_context("crc32c", context));
  TENON_TRY(check_view("crc32c", "input", input.raw(), context.device));
  TENON_TRY(check_output("crc32c", "out", out.raw(), context.device));
  TENON_TRY(check_result("crc32c", out.raw(), DType::kUInt32, Dims()));
  TENON_TRY(check_apart("crc32c", out.raw(), "input", input.raw()));
  if (context.backend != nullptr) {
    return context.backend->crc32c_into(out.raw().data, ScanPlan(input.raw()), context);
  }
  const Result<uint32_t> crc = crc32c(input, context);
  TENON_TRY(crc);
  std::memcpy(out.data(), &*crc, sizeof(uint32_t));
  return {};
}

}  // namespace tenon
