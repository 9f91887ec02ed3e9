// Memory: where a Tensor's device memory comes from, and when it may go back.
//
// An allocation is held by its Tensor, and by each graph that has captured a use of it. If the
// Tensor lets go last, the memory is freed in order on its stream. A graph lets go on a thread that
// may not call CUDA, so then the memory is queued, and a later allocation frees it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

#include "tenon/context.h"
#include "tenon/core/tensor.h"

namespace tenon::detail::cuda {

class Runtime;
class Stream;
struct Capture;

/// Any thread may call any member.
class Memory {
 public:
  /// How much free memory a device's pool keeps, unless the application says otherwise.
  static constexpr uint64_t kDefaultPoolLimit = uint64_t{256} << 20;

  explicit Memory(Runtime& runtime) : runtime_(runtime) {}

  /// From `allocator`, or if that is null from tenon's own memory.
  Result<Tensor> allocate(const Stream& stream, const Shape& shape, DType dtype,
                          DeviceMemory* allocator);

  /// Has the stream's capture hold the allocation that `address` lies in, if there is one.
  Status keep_for_graph(const Stream& stream, const std::byte* address);

  // These two are the public functions of the same names.
  static Status set_pool_limit(const Context& context, uint64_t bytes);
  static Status release_memory(const Context& context);

 private:
  enum class Source { kPool, kPlain, kApplication };

  struct Allocation;
  // An application's allocator may carve up another Tensor, so two can start at one address.
  using Allocations = std::multimap<const std::byte*, Allocation>;

  struct Allocation {
    Context context;  // The one that it was made with.
    Source source;
    size_t bytes;
    std::byte* data = nullptr;
    int holders = 1;
    uint64_t last_capture = ~uint64_t{0};  // The last whose graph took hold of it.
  };

  /// Null if the device has no pools.
  Result<void*> pool_of(const Stream& stream);
  Status acquire(const Stream& stream, Allocation& allocation);
  void free(const Allocation& allocation, void* stream);

  /// Frees the queued allocations that this stream, which is not being captured, safely can.
  void free_queued(const Stream& stream);

  /// Removes from the queue those on the stream's device that are wanted.
  template <class Condition>
  Allocations take_queued(const Stream& stream, Condition is_wanted);

  Status hold(const Capture& capture, Allocation& allocation);
  /// If that was the last holder, frees the allocation on its own stream, or else queues it.
  void let_go(Allocation& allocation, bool can_free);
  static void on_tensor_end(const MutableView& elements, void* owner);
  static void on_graph_end(void* owner);

  Runtime& runtime_;
  std::mutex pools_mutex_;
  std::map<int, void*> pools_;  // By device.
  std::mutex mutex_;            // For what follows. It is never held during a call to CUDA.
  Allocations held_;
  Allocations queued_;
  std::atomic<bool> has_queued_ = false;  // Spares most calls the lock.
};

}  // namespace tenon::detail::cuda
