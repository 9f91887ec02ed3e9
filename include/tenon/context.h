// Context: where a call runs, on which threads, and where its result is allocated.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "tenon/core/device.h"
#include "tenon/core/status.h"

namespace tenon {

/// Runs the tasks of a call. Use ThreadPool, or implement it to run on the application's own
/// threads.
class TENON_API Executor {
 public:
  virtual ~Executor() = default;

  /// How many tasks can run at once.
  virtual int concurrency() const = 0;

  /// Whether to split work that takes as long as copying `bytes`. Less than 256 KiB never is.
  virtual bool is_worth_splitting(size_t bytes) { return bytes >= size_t{1} << 20; }

  /// Calls task(state, i) once for each i below count, and returns when all have finished.
  /// If it throws, no task may still be running; the operator then returns a failed Status.
  virtual void run(size_t count, void (*task)(void* state, size_t i), void* state) = 0;
};

/// Implement it to choose where results on a device are allocated. `stream` is a cudaStream_t, and
/// its device is current. It must outlive its tensors; docs/cuda.md says how graphs prolong that.
class TENON_API DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  /// Memory aligned to 64 bytes that later work on `stream` can use, or null if there is none.
  virtual void* allocate(size_t bytes, void* stream) = 0;

  /// Work that is already on `stream` may still use the memory.
  virtual void deallocate(void* data, size_t bytes, void* stream) noexcept = 0;
};

namespace detail {
struct Backend;
}

/// Where a call runs, and where its result is allocated.
/// The default runs on the CPU, on the calling thread.
struct Context {
  bool operator==(const Context&) const = default;

  Executor* executor = nullptr;
  std::pmr::memory_resource* memory = nullptr;  ///< For results in host memory.

  // cuda::context() fills these in.
  Device device = {};
  void* stream = nullptr;
  const detail::Backend* backend = nullptr;

  DeviceMemory* device_memory = nullptr;  ///< For results on a device. Null is tenon's own pool.
};

namespace detail {
/// What supported_isas copies.
TENON_API std::span<const std::string_view> supported_isa_names();
}  // namespace detail

/// The instruction sets that this CPU can run, best first. "scalar" is always last.
inline std::vector<std::string_view> supported_isas() {
  // Made here, because a debug mode of the standard library changes the layout of a vector.
  const std::span<const std::string_view> names = detail::supported_isa_names();
  return {names.begin(), names.end()};
}

/// The instruction set in use. Empty while TENON_ISA names one that is unknown or unsupported.
TENON_API std::string_view active_isa();

/// Makes every thread use one of supported_isas(), as the environment variable TENON_ISA does.
/// It is for tests and benchmarks: results do not change.
TENON_API Status force_isa(std::string_view name);

}  // namespace tenon
