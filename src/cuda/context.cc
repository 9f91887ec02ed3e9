// The functions of tenon/cuda.h, and the only calls that tenon makes to the CUDA runtime.
#include "tenon/cuda.h"

#include <cuda_runtime_api.h>

#include <new>

#include "cuda/backend/runtime.h"
#include "cuda/driver.h"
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
    alignas(CudaRuntime) static std::byte room[sizeof(CudaRuntime)];
    static auto* const runtime = new (room) CudaRuntime();
    return *runtime;
  }

  Result<int> current_device() override {
    int device = 0;
    TENON_TRY(TENON_CUDA_CALL(cudaGetDevice, &device));
    return device;
  }

  // cudaSetDevice could not undo itself without starting CUDA on the caller's device.
  Status push_device(int device) override { return driver::push_primary_context(device); }
  void pop_device() override { driver::pop_context(); }

  Result<int> device_of(void* stream) override {
    Result<int> current = current_device();  // It also reports a missing driver or GPU.
    const bool is_default =
        stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
    return !current.ok() || is_default ? current : driver::device_of(stream);
  }

  Result<int> attribute(Attribute attribute, int device) override {
    const cudaDeviceAttr name =
        attribute == Attribute::kMultiprocessors ? cudaDevAttrMultiProcessorCount
        : attribute == Attribute::kMajorVersion  ? cudaDevAttrComputeCapabilityMajor
                                                 : cudaDevAttrMemoryPoolsSupported;
    int value = 0;
    TENON_TRY(TENON_CUDA_CALL(cudaDeviceGetAttribute, &value, name, device));
    return value;
  }

  Result<CaptureMode> exchange_capture_mode(CaptureMode mode) override {
    static_assert(static_cast<int>(CaptureMode::kRelaxed) == cudaStreamCaptureModeRelaxed);
    auto exchanged = static_cast<cudaStreamCaptureMode>(mode);
    TENON_TRY(TENON_CUDA_CALL(cudaThreadExchangeStreamCaptureMode, &exchanged));
    return static_cast<CaptureMode>(exchanged);
  }

  Result<Capture> capture_of(void* stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    TENON_TRY(TENON_CUDA_CALL(cudaStreamIsCapturing, native(stream), &status));
    if (status == cudaStreamCaptureStatusNone) return Capture();
    unsigned long long id = 0;
    cudaGraph_t graph = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaStreamGetCaptureInfo, native(stream), &status, &id, &graph));
    if (status == cudaStreamCaptureStatusActive) return Capture{graph, id};
    return check("cudaStreamGetCaptureInfo", cudaErrorStreamCaptureInvalidated);
  }

  Status when_graph_ends(void* graph, void (*callback)(void*), void* argument) override {
    cudaUserObject_t object = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaUserObjectCreate, &object, argument, callback, 1,
                              cudaUserObjectNoDestructorSync));
    return TENON_CUDA_CALL(cudaGraphRetainUserObject, static_cast<cudaGraph_t>(graph), object, 1,
                           cudaGraphUserObjectMove);
  }

  Result<void*> create_pool(int device) override {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    cudaMemPool_t pool = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaMemPoolCreate, &pool, &properties));
    return pool;
  }

  Status set_pool_limit(void* pool, uint64_t bytes) override {
    return TENON_CUDA_CALL(cudaMemPoolSetAttribute, static_cast<cudaMemPool_t>(pool),
                           cudaMemPoolAttrReleaseThreshold, &bytes);
  }

  Status empty_pool(void* pool) override {
    return TENON_CUDA_CALL(cudaMemPoolTrimTo, static_cast<cudaMemPool_t>(pool), 0);
  }

  Result<void*> allocate_plain(size_t bytes) override {
    void* memory = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaMalloc, &memory, bytes));
    return memory;
  }

  Status free_plain(void* memory) override { return TENON_CUDA_CALL(cudaFree, memory); }

  Result<std::byte*> mapped_address(const std::byte* host) override {
    cudaPointerAttributes attributes = {};
    TENON_TRY(TENON_CUDA_CALL(cudaPointerGetAttributes, &attributes, host));
    const bool pageable = attributes.type == cudaMemoryTypeUnregistered;
    return static_cast<std::byte*>(pageable ? nullptr : attributes.devicePointer);
  }

  Status synchronize_device() override {
    return check("cudaDeviceSynchronize", cudaDeviceSynchronize());
  }

  Result<void*> allocate_async(size_t bytes, void* pool, void* stream) override {
    void* memory = nullptr;
    TENON_TRY(TENON_CUDA_CALL(cudaMallocFromPoolAsync, &memory, bytes,
                              static_cast<cudaMemPool_t>(pool), native(stream)));
    return memory;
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
};

}  // namespace
}  // namespace tenon::detail::cuda

tenon::Result<tenon::Context> tenon::cuda::context(cudaStream_t stream) {
  return detail::cuda::CudaRuntime::instance().context(stream);
}

tenon::Status tenon::cuda::set_pool_limit(const Context& context, size_t bytes) {
  return detail::cuda::Memory::set_pool_limit(context, bytes);
}

tenon::Status tenon::cuda::release_memory(const Context& context) {
  return detail::cuda::Memory::release_memory(context);
}
