// Allocates an operator's result, on the context's device.
#pragma once

#include "cpu/cpu.h"
#include "plan/backend.h"
#include "runtime/allocate.h"

namespace tenon::detail {

inline Result<Tensor> allocate_result(const char* op, const Shape& shape, DType dtype,
                                      const Context& context) {
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, op, ": the result's ");
  if (context.backend == nullptr) return allocate_on_host(shape, dtype, context.memory);
  if (dtype == DType::kString) return unsupported(op, ": only the CPU supports strings");
  return context.backend->allocate(shape, dtype, context);
}

/// Allocates a result, and has write(const Region&, cpu::Options) fill it.
template <class Write>
Result<Tensor> make_result(const char* op, const Shape& shape, DType dtype, const Context& context,
                           Write write) {
  Result<Tensor> result = allocate_result(op, shape, dtype, context);
  if (result.ok()) {
    const cpu::Options options{context.executor, context.memory == nullptr};
    if (Status status = write(result->raw(), options); !status.ok()) result = std::move(status);
  } else if (result.status().code() == Code::kOutOfMemory) {
    result = failure(Code::kOutOfMemory, op, ": out of memory for shape ", shape, " of ", dtype,
                     " (", *byte_size(shape, dtype), " bytes)");
  }
  return result;
}

}  // namespace tenon::detail
