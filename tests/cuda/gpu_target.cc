#include <cuda_runtime_api.h>

#include <memory>

#include "cuda/targets.h"
#include "tenon/cuda.h"

namespace tenon::test {
namespace {

Status check(cudaError_t error) {
  return error == cudaSuccess ? Status() : Status(Code::kDeviceError, cudaGetErrorString(error));
}

/// Not the default stream, which cannot be captured and would hide work put on the wrong one.
template <int kNumber = 0>
cudaStream_t stream() {
  static CUstream_st* const kept = [] {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking)).value();
    return made;
  }();
  return kept;
}

template <int kStream>
Result<Context> open() {
  static const Result<Context> any_gpu = cuda::context();
  TENON_TRY(any_gpu);
  return cuda::context(stream<kStream>());
}

void* allocate(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocManaged(&memory, bytes == 0 ? 1 : bytes)).value();
  return memory;
}

std::shared_ptr<void> allocate_pinned(size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes)).value();
  return {memory, cudaFreeHost};
}

void release(void* memory) { check(cudaFree(memory)).value(); }
void synchronize() { check(cudaStreamSynchronize(stream())).value(); }

Result<Replay> capture(const std::function<void()>& work) {
  TENON_TRY(check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal)));
  work();
  cudaGraph_t graph = nullptr;
  TENON_TRY(check(cudaStreamEndCapture(stream(), &graph)));
  cudaGraphExec_t executable = nullptr;
  TENON_TRY(check(cudaGraphInstantiate(&executable, graph, 0)));
  TENON_TRY(check(cudaGraphDestroy(graph)));
  return Replay([kept = std::shared_ptr<CUgraphExec_st>(executable, cudaGraphExecDestroy)] {
    TENON_TRY(check(cudaGraphLaunch(kept.get(), stream())));
    return check(cudaStreamSynchronize(stream()));
  });
}

}  // namespace

CudaTarget gpu_target() {
  return {{"gpu", open<0>, allocate, release, synchronize}, capture, open<1>, allocate_pinned};
}

}  // namespace tenon::test
