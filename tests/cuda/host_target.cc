#include <cstdlib>

#include "cuda/host_runtime.h"
#include "cuda/targets.h"

namespace tenon::test {
namespace {

HostRuntime& runtime() {
  static auto* const instance = new HostRuntime();
  return *instance;
}

template <int kNumber>
HostStream& stream() {
  static HostStream instance;
  return instance;
}

template <int kStream>
Result<Context> open() {
  return runtime().context(&stream<kStream>());
}

Result<Replay> capture(const std::function<void()>& work) {
  return HostRuntime::capture(stream<0>(), work);
}

std::shared_ptr<void> allocate_pinned(size_t bytes) {
  void* const memory = allocate_aligned(bytes);
  runtime().pinned = {static_cast<std::byte*>(memory), bytes};
  return {memory, [](void* unpinned) {
            runtime().pinned = {};
            std::free(unpinned);
          }};
}

}  // namespace

CudaTarget host_launcher_target() {
  return {{"host_launcher", open<0>, allocate_aligned, std::free, [] {}},
          capture,
          open<1>,
          allocate_pinned};
}

std::vector<Backend> cuda_backends() {
  return {host_launcher_target().backend, gpu_target().backend};
}

}  // namespace tenon::test
