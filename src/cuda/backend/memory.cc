#include "cuda/backend/memory.h"

#include <iterator>
#include <new>
#include <utility>

#include "cuda/backend/stream.h"

namespace tenon::detail::cuda {
namespace {

Result<void*> allocate_from_application(const Context& context, size_t bytes) {
  void* data = nullptr;
  try {
    data = context.device_memory->allocate(bytes, context.stream);
  } catch (...) {
    data = nullptr;
  }
  if (data == nullptr) {
    return failure(Code::kOutOfMemory, "allocate: device_memory has no room for ", bytes, " bytes");
  }
  if (reinterpret_cast<uintptr_t>(data) % Tensor::kAlignment == 0) return data;
  context.device_memory->deallocate(data, bytes, context.stream);
  return invalid("allocate: device_memory gave an address that is not a multiple of ",
                 Tensor::kAlignment);
}

Status check_is_cuda(const char* call, const Context& context) {
  if (context.backend != nullptr) return {};
  return invalid(call, ": the context must come from cuda::context");
}

}  // namespace

Result<Tensor> Memory::allocate(const Stream& stream, const Shape& shape, DType dtype,
                                DeviceMemory* allocator) {
  const Device device = stream.context().device;
  if (shape.numel() == 0) return Tensor(nullptr, dtype, shape, device, nullptr, nullptr);
  if (!stream.capture().active()) free_queued(stream);

  // A pool's allocation would become a node of the graph, and fail when that ran a second time.
  const Source own = stream.capture().active() ? Source::kPlain : Source::kPool;
  Allocation fresh{stream.context(), allocator != nullptr ? Source::kApplication : own,
                   static_cast<size_t>(shape.numel()) * size_of(dtype)};
  TENON_TRY(acquire(stream, fresh));

  Allocation* allocation = nullptr;
  try {
    const std::lock_guard lock(mutex_);
    allocation = &held_.emplace(fresh.data, fresh)->second;
  } catch (const std::bad_alloc&) {
    free(fresh, fresh.context.stream);
    return failure(Code::kOutOfMemory, "allocate: out of host memory");
  }
  Tensor tensor(fresh.data, dtype, shape, device, on_tensor_end, allocation);
  if (stream.capture().active()) TENON_TRY(hold(stream.capture(), *allocation));
  return tensor;
}

Status Memory::keep_for_graph(const Stream& stream, const std::byte* address) {
  Allocation* allocation = nullptr;
  {
    const std::lock_guard lock(mutex_);
    const auto next = held_.upper_bound(address);
    if (next == held_.begin()) return {};
    allocation = &std::prev(next)->second;
    if (address >= allocation->data + allocation->bytes) return {};
  }
  return hold(stream.capture(), *allocation);
}

void Memory::free_queued(const Stream& stream) {
  if (!has_queued_.load(std::memory_order_relaxed)) return;
  // Work on an allocation's own stream may still be using it, and that stream may be gone, so only
  // a call on the same stream can free it in order. Freeing plain memory waits for all streams.
  const Allocations safe = take_queued(stream, [&](const Allocation& allocation) {
    return allocation.source == Source::kPlain ||
           allocation.context.stream == stream.context().stream;
  });
  for (const auto& [data, allocation] : safe) free(allocation, stream.context().stream);
}

Status Memory::set_pool_limit(const Context& context, uint64_t bytes) {
  TENON_TRY(check_is_cuda("cuda::set_pool_limit", context));
  const Stream stream(context);
  TENON_TRY(stream.status());
  const Result<void*> pool = stream.memory().pool_of(stream);
  TENON_TRY(pool);
  return *pool == nullptr ? Status() : stream.runtime().set_pool_limit(*pool, bytes);
}

Status Memory::release_memory(const Context& context) {
  TENON_TRY(check_is_cuda("cuda::release_memory", context));
  const Stream stream(context);
  TENON_TRY(stream.status());
  TENON_TRY(stream.check_can_wait("cuda::release_memory", "call it after the capture"));
  Memory& memory = stream.memory();

  // What another thread queues during the wait may still be in use, so it is left for later.
  const Allocations idle = memory.take_queued(stream, [](const Allocation&) { return true; });
  const Status waited = stream.runtime().synchronize_device();
  for (const auto& [data, allocation] : idle) memory.free(allocation, context.stream);
  TENON_TRY(waited);

  const Result<void*> pool = memory.pool_of(stream);
  TENON_TRY(pool);
  TENON_TRY(stream.wait());
  return *pool == nullptr ? Status() : stream.runtime().empty_pool(*pool);
}

Result<void*> Memory::pool_of(const Stream& stream) {
  const int device = stream.context().device.index;
  const std::lock_guard lock(pools_mutex_);
  if (const auto known = pools_.find(device); known != pools_.end()) return known->second;

  const Result<int> has_pools = stream.attribute(Attribute::kHasPools);
  TENON_TRY(has_pools);
  Result<void*> pool = *has_pools != 0 ? runtime_.create_pool(device) : Result<void*>(nullptr);
  TENON_TRY(pool);
  if (*pool != nullptr) TENON_TRY(runtime_.set_pool_limit(*pool, kDefaultPoolLimit));
  TENON_TRY(catch_bad_alloc("allocate", [&] { pools_.emplace(device, *pool); }));
  return pool;
}

Status Memory::acquire(const Stream& stream, Allocation& allocation) {
  const Result<void*> data = [&]() -> Result<void*> {
    if (allocation.source == Source::kApplication) {
      return allocate_from_application(allocation.context, allocation.bytes);
    }
    if (allocation.source == Source::kPool) {
      const Result<void*> pool = pool_of(stream);
      TENON_TRY(pool);
      if (*pool != nullptr) {
        return runtime_.allocate_async(allocation.bytes, *pool, allocation.context.stream);
      }
      allocation.source = Source::kPlain;
    }
    return runtime_.allocate_plain(allocation.bytes);
  }();
  TENON_TRY(data);
  allocation.data = static_cast<std::byte*>(*data);
  return {};
}

// A destructor has nobody to report to. If the device has failed, the next call says so.
void Memory::free(const Allocation& allocation, void* stream) {
  switch (allocation.source) {
    case Source::kPool:
      return static_cast<void>(runtime_.free_async(allocation.data, stream));
    case Source::kPlain:
      return static_cast<void>(runtime_.free_plain(allocation.data));
    case Source::kApplication:
      return allocation.context.device_memory->deallocate(allocation.data, allocation.bytes,
                                                          stream);
  }
}

template <class Condition>
Memory::Allocations Memory::take_queued(const Stream& stream, Condition is_wanted) {
  Allocations taken;
  const std::lock_guard lock(mutex_);
  for (auto next = queued_.begin(); next != queued_.end();) {
    const auto entry = next++;
    if (entry->second.context.device == stream.context().device && is_wanted(entry->second)) {
      taken.insert(queued_.extract(entry));
    }
  }
  has_queued_ = !queued_.empty();
  return taken;
}

Status Memory::hold(const Capture& capture, Allocation& allocation) {
  {
    const std::lock_guard lock(mutex_);
    if (allocation.last_capture == capture.id) return {};
    allocation.last_capture = capture.id;
    ++allocation.holders;
  }
  // If this fails the memory is never freed, which is safer than freeing what a graph may use.
  return runtime_.when_graph_ends(capture.graph, on_graph_end, &allocation);
}

void Memory::let_go(Allocation& allocation, bool can_free) {
  std::unique_lock lock(mutex_);
  if (--allocation.holders > 0) return;
  auto entry = held_.lower_bound(allocation.data);
  while (&entry->second != &allocation) ++entry;
  auto node = held_.extract(entry);
  if (can_free) {
    lock.unlock();
    return free(allocation, allocation.context.stream);
  }
  queued_.insert(std::move(node));
  has_queued_ = true;
}

void Memory::on_tensor_end(const MutableView& /*elements*/, void* owner) {
  Allocation& allocation = *static_cast<Allocation*>(owner);
  const Stream stream(allocation.context);
  // The application's own kernels may have used it in this capture, unseen by tenon.
  if (stream.capture().active()) {
    static_cast<void>(stream.memory().hold(stream.capture(), allocation));
  }
  stream.memory().let_go(allocation, stream.status().ok() && !stream.capture().active());
}

void Memory::on_graph_end(void* owner) {
  Allocation& allocation = *static_cast<Allocation*>(owner);
  Runtime::of(allocation.context).memory().let_go(allocation, false);
}

}  // namespace tenon::detail::cuda
