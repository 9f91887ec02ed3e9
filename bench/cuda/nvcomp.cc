#include "bench/cuda/nvcomp.h"

#include "bench/cuda/timing.h"

#if defined(TENON_HAVE_NVCOMP)

#include <nvcomp/crc32.h>

namespace tenon::bench {
namespace {

void check_nvcomp(nvcompStatus_t status) {
  if (status != nvcompSuccess)
    throw Error({Code::kDeviceError, "nvCOMP failed with " + std::to_string(status)});
}

}  // namespace

std::optional<double> nvcomp_microseconds(const View& input, const Context& gpu) {
  if (!input.is_dense()) return std::nullopt;
  auto* const stream = static_cast<cudaStream_t>(gpu.stream);
  // It takes a list of one address and one size, in device memory.
  const auto on_device = [&](uint64_t word) { return full(1, word, DType::kUInt64, gpu).value(); };
  const Tensor address = on_device(reinterpret_cast<uintptr_t>(input.data()));
  const Tensor size = on_device(input.size_bytes());
  Tensor result = empty(Shape(), DType::kUInt32, gpu).value();
  const auto* const addresses = static_cast<const void* const*>(address.data());
  const auto* const sizes = static_cast<const size_t*>(size.data());
  auto* const crc = static_cast<uint32_t*>(result.data());

  nvcompBatchedCRC32Opts_t options = {};
  options.spec = nvcompCRC32_C;
  check_nvcomp(nvcompBatchedCRC32SearchConf(addresses, sizes, 1, crc, options.spec,
                                            &options.kernel_conf, stream));
  const double time = device_microseconds(stream, [&] {
    check_nvcomp(nvcompBatchedCRC32Async(addresses, sizes, 1, crc, options, nvcompCRC32OnlySegment,
                                         nullptr, stream));
  });
  uint32_t theirs = 0;
  check(cudaMemcpy(&theirs, crc, sizeof theirs, cudaMemcpyDeviceToHost));
  if (theirs != crc32c(input, gpu).value())
    throw Error({Code::kDeviceError, "nvCOMP's CRC differs"});
  return time;
}

}  // namespace tenon::bench

#else

std::optional<double> tenon::bench::nvcomp_microseconds(const View& /*input*/,
                                                        const Context& /*gpu*/) {
  return std::nullopt;
}

#endif
