// The host launcher: stands in for the CUDA runtime, so that the real backend runs on the CPU.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <vector>

#include "cuda/backend/runtime.h"

namespace tenon::test {

/// What a context's `stream` points to. Work is done at once, or recorded during a capture.
struct HostStream {
  int device = 0;
  /// Lets a test run just the two ends of a huge grid.
  uint64_t most_blocks = ~uint64_t{0};
  bool capturing = false;
  std::vector<std::function<Status()>> graph;

  std::atomic<int> launches = 0;
  std::atomic<int> waits = 0;
  std::atomic<int> live_allocations = 0;
  /// If not negative, this many calls on the stream succeed, and the next one fails.
  std::atomic<int> calls_until_failure = -1;
};

/// As in CUDA, each thread has a current device, and a stream works only while its own is current.
class HostRuntime final : public detail::cuda::Runtime {
 public:
  static HostRuntime& instance();

  Result<int> current_device() override;
  Status set_device(int device) override;
  Result<int> device_of(void* stream) override;
  Result<int> multiprocessors(int device) override;
  Result<bool> is_capturing(void* stream) override;
  Result<std::byte*> allocate_async(size_t bytes, void* stream) override;
  Status free_async(void* memory, void* stream) override;
  Status copy_async(void* to, const void* from, size_t bytes, detail::Transfer direction,
                    void* stream) override;
  Status launch(const detail::cuda::Launch& launch, void* stream) override;
  Status synchronize(void* stream) override;

 private:
  HostRuntime();
};

/// Aligned as CUDA's allocations are, and freed with std::free. Null if there is no room.
void* allocate_aligned(size_t bytes);

}  // namespace tenon::test
