// Registers each GPU case as "cuda/<name>". It is checked against the CPU, and then timed with
// events beside cudaMemcpyAsync and cudaMemsetAsync.
#include <benchmark/benchmark.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <random>

#include "bench/cuda/cases.h"
#include "tenon/cuda.h"

namespace tenon::bench {
namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw Error({Code::kDeviceError, cudaGetErrorString(error)});
}

auto make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return std::shared_ptr<CUevent_st>(event, cudaEventDestroy);
}

/// Calls are queued back to back on the default stream, so the host's time counts only where the
/// GPU has to wait for it.
double best_seconds(const std::function<void()>& call) {
  constexpr int kRounds = 7;
  constexpr int kCalls = 20;
  const auto start = make_event();
  const auto stop = make_event();
  float best = std::numeric_limits<float>::infinity();
  for (int round = 0; round < kRounds; ++round) {
    check(cudaEventRecord(start.get()));
    for (int i = 0; i < kCalls; ++i) call();
    check(cudaEventRecord(stop.get()));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    best = std::min(best, milliseconds);
  }
  return static_cast<double>(best) / 1e3 / kCalls;
}

size_t bytes_of(const View& tensor) { return byte_size(tensor.shape(), tensor.dtype()).value(); }

/// Repeats a few thousand random values, which is quicker than drawing them all.
Tensor random_input(const Shape& shape, DType dtype, std::mt19937& random) {
  constexpr int64_t kPeriod = 4099;
  const bool whole = dtype == DType::kUInt8 || dtype == DType::kInt64;
  Tensor values = empty(kPeriod, dtype).value();
  for (int64_t i = 0; i < std::min(kPeriod, shape.numel()); ++i) {
    const auto drawn = static_cast<double>(random() % 256);
    fill(*values.select(0, i), whole ? drawn : 0.5 + drawn / 171).value();
  }
  const Tensor rows = copy(*values.broadcast_to({shape.numel() / kPeriod + 1, kPeriod})).value();
  return copy(*rows.reshape(rows.shape().numel()).slice(0, 0, shape.numel()).reshape(shape))
      .value();
}

void measure(const GpuCase& test, const Context& gpu, benchmark::State& state) {
  std::mt19937 random;
  std::vector<Tensor> on_host;
  std::vector<Tensor> on_device;
  Tensor out = empty(test.out, test.out_dtype, gpu).value();
  size_t traffic = bytes_of(out);
  for (const Shape& shape : test.inputs) {
    on_host.push_back(random_input(shape, test.dtype, random));
    on_device.push_back(copy(on_host.back(), gpu).value());
    traffic += bytes_of(on_host.back());
  }
  const std::vector<View> inputs(on_device.begin(), on_device.end());
  const MutableView target = out;

  Tensor expected = empty(test.out, test.out_dtype).value();
  Tensor actual = empty(test.out, test.out_dtype).value();
  test.call(expected, {on_host.begin(), on_host.end()}, {}).value();
  test.call(target, inputs, gpu).value();
  copy_into(actual, out, gpu).value();
  if (*crc32c(actual) != *crc32c(expected)) {
    throw Error({Code::kDeviceError, "differs from the CPU"});
  }

  // The yardsticks move as many bytes as the case does, counting reads and writes alike.
  Tensor scratch = empty(traffic, DType::kUInt8, gpu).value();
  auto* const first = static_cast<std::byte*>(scratch.data());
  const size_t half = traffic / 512 * 256;
  const double copying = best_seconds(
      [&] { check(cudaMemcpyAsync(first, first + half, half, cudaMemcpyDeviceToDevice)); });
  const double setting = best_seconds([&] { check(cudaMemsetAsync(first, 0, traffic)); });
  while (state.KeepRunning()) {
    const double seconds = best_seconds([&] { test.call(target, inputs, gpu).value(); });
    state.SetIterationTime(seconds);
    state.counters["GB/s"] = static_cast<double>(traffic) / seconds / 1e9;
    state.counters["%memcpy"] = 100 * copying / seconds;
    state.counters["%memset"] = 100 * setting / seconds;
  }
}

void run(benchmark::State& state, const GpuCase& test) try {
  const Result<Context> gpu = cuda::context();
  if (gpu.ok()) return measure(test, *gpu, state);
  state.SkipWithError(("skipped, no GPU: " + std::string(gpu.status().message())).c_str());
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

[[maybe_unused]] bool registered = [] {
  for (const GpuCase& test : gpu_cases()) {
    benchmark::RegisterBenchmark(("cuda/" + test.name).c_str(), run, test)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  return true;
}();

}  // namespace
}  // namespace tenon::bench
