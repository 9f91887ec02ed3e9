// Runtime: the one seam between the CUDA backend and CUDA. The library implements it with the CUDA
// runtime, and the tests also implement it on the CPU, which runs everything above it unchanged.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/backend/memory.h"
#include "plan/backend.h"
#include "tenon/context.h"

namespace tenon::detail::cuda {

struct Launch {
  size_t kernel;  // A position in AllKernels.
  const void* parameters;
  uint32_t blocks;
};

/// The graph that a stream's work is being recorded in.
struct Capture {
  bool active() const { return graph != nullptr; }

  void* graph = nullptr;
  uint64_t id = 0;  // Unlike the graph's address, it is never reused.
};

enum class Attribute { kMultiprocessors, kMajorVersion, kHasPools };

/// As cudaStreamCaptureMode: whose captures forbid this thread to allocate, free or wait.
enum class CaptureMode { kGlobal, kThreadLocal, kRelaxed };

/// It is also the table that a Context points to. One is never destroyed, because a global Tensor
/// or a graph may outlive any static object.
class Runtime : public Backend {
 public:
  static Runtime& of(const Context& context) {
    return static_cast<Runtime&>(const_cast<Backend&>(*context.backend));
  }

  Result<Context> context(void* stream);
  Memory& memory() { return memory_; }

  // None of these starts CUDA on a device other than the one that it names.
  virtual Result<int> current_device() = 0;
  virtual Status push_device(int device) = 0;
  virtual void pop_device() = 0;
  virtual Result<int> device_of(void* stream) = 0;
  virtual Result<int> attribute(Attribute attribute, int device) = 0;

  /// Returns the mode that the thread had.
  virtual Result<CaptureMode> exchange_capture_mode(CaptureMode mode) = 0;
  /// Fails, harmlessly, if a capture has made the stream unusable.
  virtual Result<Capture> capture_of(void* stream) = 0;
  /// Has `callback` called, on any thread, once the graph and all its copies and launches are gone.
  virtual Status when_graph_ends(void* graph, void (*callback)(void*), void* argument) = 0;

  virtual Result<void*> create_pool(int device) = 0;
  virtual Status set_pool_limit(void* pool, uint64_t bytes) = 0;
  virtual Status empty_pool(void* pool) = 0;
  /// Plain memory belongs to no stream or pool. Freeing it waits for the device.
  virtual Result<void*> allocate_plain(size_t bytes) = 0;
  virtual Status free_plain(void* memory) = 0;
  /// Where a kernel can reach a byte of pinned host memory; null if the memory is pageable.
  virtual Result<std::byte*> mapped_address(const std::byte* host) = 0;
  virtual Status synchronize_device() = 0;

  // These go on the stream, in order.
  virtual Result<void*> allocate_async(size_t bytes, void* pool, void* stream) = 0;
  virtual Status free_async(void* memory, void* stream) = 0;
  virtual Status copy_async(void* to, const void* from, size_t bytes, Transfer, void* stream) = 0;
  virtual Status launch(const Launch& launch, void* stream) = 0;
  virtual Status synchronize(void* stream) = 0;

 protected:
  Runtime();
  ~Runtime() = default;

 private:
  Memory memory_{*this};
};

}  // namespace tenon::detail::cuda
