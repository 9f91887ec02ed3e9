// Checks each GPU case against the CPU, times it, and prints one JSON object a line for report.py.
//
//   tenon_cuda_bench           needs a GPU
//   tenon_cuda_bench --list    runs each case once on the CPU, and prints it without times
#include <iomanip>
#include <iostream>
#include <string_view>
#include <thread>

#include "bench/cuda/nvcomp.h"
#include "bench/cuda/operands.h"
#include "bench/cuda/timing.h"
#include "tenon/cuda.h"

namespace tenon::bench {
namespace {

/// The yardstick: a copy that moves as many bytes, counting reads and writes alike.
double copy_microseconds(size_t traffic, const Context& gpu) {
  auto* const stream = static_cast<cudaStream_t>(gpu.stream);
  const size_t half = (traffic + 511) / 512 * 256;
  Tensor scratch = empty(2 * half, DType::kUInt8, gpu).value();
  auto* const first = static_cast<std::byte*>(scratch.data());
  return device_microseconds(stream, [&] {
    check(cudaMemcpyAsync(first, first + half, half, cudaMemcpyDeviceToDevice, stream));
  });
}

/// A member of a JSON object, or nothing. A peer's failure must not cost the other cases.
std::string nvcomp_time_of(const GpuCase& test, const Operands& operands, const Context& gpu) try {
  if (test.op != "crc32c") return "";
  const std::optional<double> time = nvcomp_microseconds(operands.first_input(), gpu);
  return time.has_value() ? R"(, "nvcomp": )" + std::to_string(*time) : "";
} catch (const Error& error) {
  std::cerr << test.name << ": " << error.what() << '\n';
  return "";
}

/// As members of a JSON object.
std::string times_of(const GpuCase& test, uint32_t expected, const Context& gpu) {
  const Operands operands(test, gpu);
  operands.call();
  if (operands.checksum() != expected) {
    throw Error({Code::kDeviceError, test.name + " differs from the CPU"});
  }
  auto* const stream = static_cast<cudaStream_t>(gpu.stream);
  const double time = device_microseconds(stream, [&] { operands.call(); });
  return R"(, "tenon": )" + std::to_string(time) + R"(, "copy": )" +
         std::to_string(copy_microseconds(operands.traffic(), gpu)) +
         nvcomp_time_of(test, operands, gpu);
}

void print_host_times(const Context& gpu) {
  auto* const stream = static_cast<cudaStream_t>(gpu.stream);
  Tensor tiny = full(64, 1, DType::kFloat32, gpu).value();
  const auto print = [&](const char* name, const std::function<void()>& call) {
    const double time = host_microseconds(stream, call);
    std::cout << R"({"name": )" << std::quoted(name) << R"(, "host": )" << time << "}\n";
  };
  print("an empty launch", [&] { launch_empty_kernel(stream); });
  print("fill", [&] { fill(tiny, 1, gpu).value(); });
  print("pow_into", [&] { pow_into(tiny, tiny, 2.2, gpu).value(); });
  print("pow, allocating", [&] { pow(tiny, 2.2, gpu).value(); });
  print("crc32c as a number", [&] { crc32c(tiny, gpu).value(); });
}

Context open_gpu() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return cuda::context(stream).value();
}

void run(const std::optional<Context>& gpu) {
  ThreadPool pool(static_cast<int>(std::thread::hardware_concurrency()));
  for (const GpuCase& test : gpu_cases()) {
    const Operands on_cpu(test, {.executor = &pool});
    on_cpu.call();
    const std::string times = gpu.has_value() ? times_of(test, on_cpu.checksum(), *gpu) : "";
    on_cpu.describe(std::cout << '{');
    std::cout << times << "}\n" << std::flush;
  }
  if (gpu.has_value()) print_host_times(*gpu);
}

}  // namespace
}  // namespace tenon::bench

int main(int count, char** arguments) try {
  const bool only_list = count == 2 && std::string_view(arguments[1]) == "--list";
  if (count > 1 && !only_list) {
    std::cerr << "usage: tenon_cuda_bench [--list]\n";
    return 2;
  }
  tenon::bench::run(only_list ? std::nullopt : std::optional(tenon::bench::open_gpu()));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
