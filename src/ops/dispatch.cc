#include "ops/dispatch.h"

#include <exception>
#include <new>

namespace tenon::detail {

Status check_unusual_context(const char* op, const Context& context) {
  if (context.device == Device()) return cpu::choose_isa(op);
  return invalid(op, ": the context names ", context.device,
                 " but has no backend; make it with cuda::context");
}

Status status_of_exception(const char* op) {
  // A cancelled thread unwinds with something that is no C++ exception, and must not be stopped.
  if (std::current_exception() == nullptr) throw;
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return failure(Code::kOutOfMemory, op, ": out of memory");
  } catch (const std::exception& error) {
    return failure(Code::kDeviceError, op, ": the executor threw an exception: ", error.what());
  } catch (...) {
    return failure(Code::kDeviceError, op, ": the executor threw an exception");
  }
}

Result<Tensor> allocate_elsewhere(const char* op, const Shape& shape, DType dtype,
                                  const Context& context) {
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, op, ": the result's ");
  if (dtype == DType::kString) return unsupported(op, ": only the CPU supports strings");
  return context.backend->allocate(shape, dtype, context);
}

Status no_memory_for(const char* op, const Shape& shape, DType dtype) {
  return failure(Code::kOutOfMemory, op, ": out of memory for shape ", shape, " of ", dtype, " (",
                 *byte_size(shape, dtype), " bytes)");
}

}  // namespace tenon::detail
