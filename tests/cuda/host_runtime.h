// The host launcher: stands in for the CUDA runtime, so that the real backend runs on the CPU.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "cuda/backend/runtime.h"
#include "cuda/kernels/all.h"
#include "cuda/targets.h"

namespace tenon::test {

struct HostGraph;

/// What a context's `stream` points to. Work is done at once, or recorded during a capture.
struct HostStream {
  template <class Kernel>
  int launches_of() const {
    return launches_by_kernel[detail::cuda::AllKernels::index_of<Kernel>()];
  }

  int device = 0;
  /// Lets a test run just the two ends of a huge grid.
  uint64_t most_blocks = ~uint64_t{0};
  /// Like the default stream, it cannot be used while the thread captures another.
  bool is_legacy = false;
  HostGraph* graph = nullptr;

  std::atomic<int> launches = 0;
  std::array<std::atomic<int>, detail::cuda::AllKernels::kCount> launches_by_kernel = {};
  std::atomic<int> waits = 0;
  /// If not negative, this many calls on the stream succeed, and the next one fails.
  std::atomic<int> calls_until_failure = -1;
};

/// It follows these rules of CUDA's:
/// - A stream works only while its device is current, and any call starts CUDA on that device.
/// - A thread that allocates, frees or waits while it captures ruins the capture, unless relaxed.
/// - A graph cannot free older memory, and cannot run twice if it allocates and does not free.
/// - At each wait, a pool returns to the driver what it has beyond its limit, which starts at 0.
class HostRuntime final : public detail::cuda::Runtime {
 public:
  using Attribute = detail::cuda::Attribute;
  using CaptureMode = detail::cuda::CaptureMode;

  /// Calls `work` while `stream` is being captured. The graph lives as long as the Replay.
  static Result<Replay> capture(HostStream& stream, const std::function<void()>& work);

  Result<int> current_device() override;
  Status push_device(int device) override;
  void pop_device() override;
  Result<int> device_of(void* stream) override;
  Result<int> attribute(Attribute attribute, int device) override;
  Result<CaptureMode> exchange_capture_mode(CaptureMode mode) override;
  Result<detail::cuda::Capture> capture_of(void* stream) override;
  Status when_graph_ends(void* graph, void (*callback)(void*), void* argument) override;
  Result<void*> create_pool(int device) override;
  Status set_pool_limit(void* pool, uint64_t bytes) override;
  Status empty_pool(void* pool) override;
  Result<void*> allocate_plain(size_t bytes) override;
  Status free_plain(void* memory) override;
  Result<std::byte*> mapped_address(const std::byte* host) override;
  Status synchronize_device() override;
  Result<void*> allocate_async(size_t bytes, void* pool, void* stream) override;
  Status free_async(void* memory, void* stream) override;
  Status copy_async(void* to, const void* from, size_t bytes, detail::Transfer direction,
                    void* stream) override;
  Status launch(const detail::cuda::Launch& launch, void* stream) override;
  Status synchronize(void* stream) override;

  int live_allocations() const;
  uint64_t bytes_kept_in_pools() const;

  // What a test may set.
  bool has_pools = true;
  int major_version = 9;
  std::span<const std::byte> pinned;

  // What it may read.
  std::atomic<int> driver_allocations = 0;    // Those that no pool could serve, which are slow.
  std::atomic<unsigned> started_devices = 0;  // One bit for each.

 private:
  struct Pool {
    uint64_t limit = 0;
    uint64_t kept = 0;
  };

  struct Block {
    size_t bytes;
    Pool* pool;
  };

  Status enter();
  Status enter(void* stream);
  Result<void*> allocate(size_t bytes, Pool* pool);
  Status free(void* memory, bool to_pool);

  mutable std::mutex mutex_;
  std::deque<Pool> pools_;
  std::map<void*, Block> blocks_;
};

/// Aligned as CUDA's allocations are, and freed with std::free. Null if there is no room.
void* allocate_aligned(size_t bytes);

}  // namespace tenon::test
