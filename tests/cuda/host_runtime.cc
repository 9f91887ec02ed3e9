#include "cuda/host_runtime.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "cuda/host_block.h"
#include "cuda/kernels/all.h"

namespace tenon::test {
namespace {

thread_local int current = 0;

template <class... Kernel>
constexpr auto host_kernels(detail::cuda::KernelList<Kernel...> /*list*/) {
  return std::array{HostKernel::of<Kernel>()...};
}

constexpr auto kKernels = host_kernels(detail::cuda::AllKernels());

HostStream& state_of(void* stream) { return *static_cast<HostStream*>(stream); }

Status fault(const char* message) {
  return detail::failure(Code::kDeviceError, "host launcher: ", message);
}

Status admit(void* stream) {
  HostStream& state = state_of(stream);
  if (state.device != current) return fault("the stream's device is not current");
  if (state.calls_until_failure >= 0 && state.calls_until_failure-- == 0) {
    return fault("planted failure");
  }
  return {};
}

}  // namespace

void* allocate_aligned(size_t bytes) {
  // The sanitizers abort on a request much larger than this, rather than return null.
  constexpr size_t kCapacity = size_t{1} << 36;
  void* memory = nullptr;
  return bytes <= kCapacity && posix_memalign(&memory, 256, bytes) == 0 ? memory : nullptr;
}

HostRuntime::HostRuntime()
    : Runtime([](const MutableView& elements, void* stream) {
        instance().free_tensor(elements, stream);
      }) {}

HostRuntime& HostRuntime::instance() {
  static HostRuntime runtime;
  return runtime;
}

Result<int> HostRuntime::current_device() { return current; }

Status HostRuntime::set_device(int device) {
  current = device;
  return {};
}

Result<int> HostRuntime::device_of(void* stream) { return state_of(stream).device; }

// Few, so that small inputs already make the looping kernels go round several times.
Result<int> HostRuntime::multiprocessors(int /*device*/) { return 3; }

Result<bool> HostRuntime::is_capturing(void* stream) {
  TENON_TRY(admit(stream));
  return state_of(stream).capturing;
}

Result<std::byte*> HostRuntime::allocate_async(size_t bytes, void* stream) {
  TENON_TRY(admit(stream));
  void* const memory = allocate_aligned(bytes);
  if (memory == nullptr) return fault("out of memory");
  ++state_of(stream).live_allocations;
  return static_cast<std::byte*>(memory);
}

Status HostRuntime::free_async(void* memory, void* stream) {
  HostStream& state = state_of(stream);
  if (state.device != current) return fault("the stream's device is not current");
  --state.live_allocations;
  if (state.capturing) {
    // The graph owns what was allocated during its capture.
    state.graph.emplace_back(
        [kept = std::shared_ptr<void>(memory, std::free)] { return Status(); });
  } else {
    std::free(memory);
  }
  return {};
}

Status HostRuntime::copy_async(void* to, const void* from, size_t bytes,
                               detail::Transfer /*direction*/, void* stream) {
  TENON_TRY(admit(stream));
  if (state_of(stream).capturing) return fault("a copy of pageable memory was captured");
  memcpy(to, from, bytes);
  return {};
}

Status HostRuntime::launch(const detail::cuda::Launch& launch, void* stream) {
  TENON_TRY(admit(stream));
  HostStream& state = state_of(stream);
  ++state.launches;
  const HostKernel& kernel = kKernels.at(launch.kernel);
  if (!state.capturing) return kernel.run(launch.parameters, launch.blocks, state.most_blocks);

  const auto* const first = static_cast<const std::byte*>(launch.parameters);
  state.graph.emplace_back([&kernel, blocks = launch.blocks,
                            copied = std::vector(first, first + kernel.parameter_bytes)] {
    return kernel.run(copied.data(), blocks);
  });
  return {};
}

Status HostRuntime::synchronize(void* stream) {
  TENON_TRY(admit(stream));
  ++state_of(stream).waits;
  return state_of(stream).capturing ? fault("waited during a capture") : Status();
}

}  // namespace tenon::test
