#include "bench/cuda/timing.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>

#include "tenon/core/status.h"

namespace tenon::bench {
namespace {

double median(const std::function<double()>& measure) {
  std::array<double, 9> times = {};
  std::ranges::generate(times, measure);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

auto make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
}

}  // namespace

void check(cudaError_t error) {
  if (error != cudaSuccess) throw Error({Code::kDeviceError, cudaGetErrorString(error)});
}

double device_microseconds(cudaStream_t stream, const std::function<void()>& call) {
  constexpr int kCalls = 10;  // As in report.py.
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaGraph_t graph = nullptr;
  try {
    for (int i = 0; i < kCalls; ++i) call();
  } catch (...) {
    // Leaves the stream fit for the next case.
    cudaStreamEndCapture(stream, &graph);
    cudaGetLastError();
    throw;
  }
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph, 0));
  check(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> owner(executable, cudaGraphExecDestroy);

  const auto start = make_event();
  const auto stop = make_event();
  return median([&] {
    check(cudaEventRecord(start.get(), stream));
    check(cudaGraphLaunch(executable, stream));
    check(cudaEventRecord(stop.get(), stream));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return static_cast<double>(milliseconds) * 1e3 / kCalls;
  });
}

double host_microseconds(cudaStream_t stream, const std::function<void()>& call) {
  constexpr int kCalls = 200;  // Too few to fill the stream's queue.
  return median([&] {
    check(cudaStreamSynchronize(stream));
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kCalls; ++i) call();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    return time.count() / kCalls;
  });
}

}  // namespace tenon::bench
