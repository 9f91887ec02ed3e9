#include <cstdlib>
#include <utility>

#include "cuda/host_runtime.h"
#include "cuda/targets.h"

namespace tenon::test {
namespace {

HostStream& stream() {
  static HostStream instance;
  return instance;
}

Result<Replay> capture(const std::function<void()>& work) {
  stream().capturing = true;
  work();
  stream().capturing = false;
  return Replay([graph = std::exchange(stream().graph, {})] {
    for (const auto& node : graph) TENON_TRY(node());
    return Status();
  });
}

}  // namespace

CudaTarget host_launcher_target() {
  const auto open = [] { return HostRuntime::instance().context(&stream()); };
  return {{"host_launcher", open, allocate_aligned, std::free, [] {}}, capture};
}

std::vector<Backend> cuda_backends() {
  return {host_launcher_target().backend, gpu_target().backend};
}

}  // namespace tenon::test
