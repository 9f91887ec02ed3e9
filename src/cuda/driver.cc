#include "cuda/driver.h"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <atomic>

namespace tenon::detail::cuda::driver {
namespace {

/// Null if there is no driver, or it lacks the function.
template <class Function>
Function* find(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(library, name));
}

template <class Function, class... Argument>
Status call(const char* name, Function* function, Argument... arguments) {
  if (function == nullptr) return failure(Code::kDeviceError, name, ": not in the CUDA driver");
  const CUresult error = function(arguments...);
  if (error == CUDA_SUCCESS) return {};
  const char* message = nullptr;
  if (auto* describe = find<decltype(cuGetErrorString)>("cuGetErrorString")) {
    describe(error, &message);
  }
  return failure(Code::kDeviceError, name, ": ", message != nullptr ? message : "unknown error");
}

#define TENON_DRIVER_CALL(function, ...)                            \
  [&] {                                                             \
    static auto* const found = find<decltype(function)>(#function); \
    return call(#function, found, __VA_ARGS__);                     \
  }()

Status push_context(CUcontext context) { return TENON_DRIVER_CALL(cuCtxPushCurrent_v2, context); }

}  // namespace

Status push_primary_context(int device) {
  // Each is retained once and for good, as the CUDA runtime does. Past these, at every call.
  static std::array<std::atomic<CUcontext>, 64> retained;
  const auto slot = static_cast<size_t>(device);
  CUcontext context = slot < retained.size() ? retained[slot].load() : nullptr;
  if (context == nullptr) {
    TENON_TRY(TENON_DRIVER_CALL(cuDevicePrimaryCtxRetain, &context, device));
    if (slot < retained.size()) retained[slot] = context;
  }
  return push_context(context);
}

void pop_context() {
  CUcontext popped = nullptr;
  static_cast<void>(TENON_DRIVER_CALL(cuCtxPopCurrent_v2, &popped));
}

Result<int> device_of(void* stream) {
  CUcontext context = nullptr;
  TENON_TRY(TENON_DRIVER_CALL(cuStreamGetCtx, static_cast<CUstream>(stream), &context));
  TENON_TRY(push_context(context));
  CUdevice device = 0;
  const Status asked = TENON_DRIVER_CALL(cuCtxGetDevice, &device);
  pop_context();
  TENON_TRY(asked);
  return device;
}

}  // namespace tenon::detail::cuda::driver
