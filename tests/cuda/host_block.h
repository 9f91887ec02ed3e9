// Runs a kernel's body on the CPU, and refuses what CUDA would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cuda/kernels/device.h"
#include "tenon/core/status.h"

namespace tenon::test {

/// Which way the rough logarithm and exponential err, by as much as PTX allows: 1 or -1.
struct RoughError {
  int log2 = 1;
  int exp2 = 1;
};

inline thread_local RoughError rough_error;

/// Runs each phase's threads one by one, in a new order every time. A body that lacks a barrier
/// therefore reads shared memory before another thread has written it.
class HostBlock {
 public:
  HostBlock(uint32_t index, uint32_t count) : index_(index), count_(count) {}

  uint32_t index() const { return index_; }
  uint32_t count() const { return count_; }

  template <class Body>
  void phase(const Body& body) {
    const uint32_t start = next_random();
    const uint32_t step = next_random() | 1;  // Odd, so that it reaches every thread.
    for (uint32_t i = 0; i < detail::cuda::kThreads; ++i) {
      body((start + i * step) % detail::cuda::kThreads);
    }
  }

 private:
  static uint32_t next_random();

  uint32_t index_;
  uint32_t count_;
};

/// A kernel without its type.
struct HostKernel {
  template <class Kernel>
  static constexpr HostKernel of() {
    using Shared = typename Kernel::Shared;
    static_assert(std::is_trivially_copyable_v<Kernel> && std::is_trivial_v<Shared>);
    return {sizeof(Kernel), sizeof(Shared), [](const void* parameters, HostBlock& block) {
              Shared shared;
              memset(static_cast<void*>(&shared), 0xa5, sizeof shared);  // It starts as rubbish.
              static_cast<const Kernel*>(parameters)->run(block, shared);
            }};
  }

  /// Fails if the launch passes one of CUDA's limits, or a thread makes a misaligned access.
  /// Blocks run from both ends of the grid inwards, `most` of them at most.
  Status run(const void* parameters, uint64_t blocks, uint64_t most = ~uint64_t{0}) const;

  size_t parameter_bytes;
  size_t shared_bytes;
  void (*run_block)(const void* parameters, HostBlock& block);
};

}  // namespace tenon::test
