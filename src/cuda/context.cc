// cuda::context, and the only calls that tenon makes to the CUDA runtime.
#include "tenon/cuda.h"

#include <cuda_runtime_api.h>

#include "cuda/backend/runtime.h"
#include "cuda/entry_points.h"
#include "cuda/kernels/device.h"

namespace tenon::detail::cuda {
namespace {

Status check(const char* call, cudaError_t error) {
  if (error == cudaSuccess) return {};
  // The Status reports it, so it must not resurface in the caller's own cudaGetLastError.
  cudaGetLastError();
  return failure(Code::kDeviceError, call, ": ", cudaGetErrorString(error), " (",
                 cudaGetErrorName(error), ")");
}

#define TENON_CUDA_CALL(function, ...) check(#function, function(__VA_ARGS__))

cudaStream_t native(void* stream) { return static_cast<cudaStream_t>(stream); }

class CudaRuntime final : public Runtime {
 public:
  static CudaRuntime& instance() {
    static CudaRuntime runtime;
    return runtime;
  }

  Result<int> current_device() override {
    int device = 0;
    TENON_TRY(TENON_CUDA_CALL(cudaGetDevice, &device));
    return device;
  }

  Status set_device(int device) override { return TENON_CUDA_CALL(cudaSetDevice, device); }

  Result<int> device_of(void* stream) override {
    const Result<bool> capturing = is_capturing(stream);
    TENON_TRY(capturing);
    // Asking a stream for its device during a capture fails, and ruins the capture.
    if (*capturing) return current_device();
    int device = 0;
    TENON_TRY(TENON_CUDA_CALL(cudaStreamGetDevice, native(stream), &device));
    return device;
  }

  Result<int> multiprocessors(int device) override {
    int count = 0;
    TENON_TRY(
        TENON_CUDA_CALL(cudaDeviceGetAttribute, &count, cudaDevAttrMultiProcessorCount, device));
    return count;
  }

  Result<bool> is_capturing(void* stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    TENON_TRY(TENON_CUDA_CALL(cudaStreamIsCapturing, native(stream), &status));
    return status != cudaStreamCaptureStatusNone;
  }

  Result<std::byte*> allocate_async(size_t bytes, void* stream) override {
    void* memory = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaMallocAsync, &memory, bytes, native(stream)));
    return static_cast<std::byte*>(memory);
  }

  Status free_async(void* memory, void* stream) override {
    return TENON_CUDA_CALL(cudaFreeAsync, memory, native(stream));
  }

  Status copy_async(void* to, const void* from, size_t bytes, Transfer direction,
                    void* stream) override {
    const cudaMemcpyKind kind =
        direction == Transfer::kUpload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    return TENON_CUDA_CALL(cudaMemcpyAsync, to, from, bytes, kind, native(stream));
  }

  Status launch(const Launch& launch, void* stream) override {
    void* parameters = const_cast<void*>(launch.parameters);
    return TENON_CUDA_CALL(cudaLaunchKernel, entry_point(launch.kernel), dim3(launch.blocks),
                           dim3(kThreads), &parameters, 0, native(stream));
  }

  Status synchronize(void* stream) override {
    return TENON_CUDA_CALL(cudaStreamSynchronize, native(stream));
  }

 private:
  CudaRuntime()
      : Runtime([](const MutableView& elements, void* stream) {
          instance().free_tensor(elements, stream);
        }) {}
};

}  // namespace
}  // namespace tenon::detail::cuda

tenon::Result<tenon::Context> tenon::cuda::context(cudaStream_t stream) {
  return detail::cuda::CudaRuntime::instance().context(stream);
}
