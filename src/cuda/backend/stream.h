// Stream: what an operation uses to put work on the context's stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "cuda/backend/runtime.h"
#include "cuda/kernels/all.h"

namespace tenon::detail::cuda {

class Stream {
 public:
  /// Returns work(stream), run while the context's device is current, and then restores the
  /// caller's device.
  template <class Work>
  static auto with(const Context& context, Work work) -> decltype(work(std::declval<Stream>())) {
    const Stream stream(context);
    const Result<int> previous = stream.runtime_.current_device();
    TENON_TRY(previous);
    if (*previous == stream.device_.index) return work(stream);

    TENON_TRY(stream.runtime_.set_device(stream.device_.index));
    auto result = work(stream);
    const Status restored = stream.runtime_.set_device(*previous);
    if (result.ok()) TENON_TRY(restored);
    return result;
  }

  template <class Kernel>
  Status launch(const Kernel& kernel, uint64_t blocks) const {
    if (blocks > kMaxBlocks) {
      return unsupported("cuda: the call needs ", blocks, " blocks, but a grid has ", kMaxBlocks);
    }
    constexpr size_t kIndex = AllKernels::index_of<Kernel>();
    return runtime_.launch({kIndex, &kernel, static_cast<uint32_t>(blocks)}, handle_);
  }

  /// For kernels that loop over their input: as many blocks as the device runs at once.
  Result<uint64_t> resident_blocks() const;

  /// Allocated and freed in order on this stream.
  Result<Tensor> allocate(const Shape& shape, DType dtype) const;
  Status free(void* memory) const { return runtime_.free_async(memory, handle_); }

  /// Refuses if the stream is being captured, because waiting would ruin the capture.
  Status check_can_wait(const char* call, const char* remedy) const;

  Status wait() const { return runtime_.synchronize(handle_); }

  /// Copies between the host and the device, and waits.
  Status transfer(void* to, const void* from, int64_t bytes, Transfer direction) const;

 private:
  explicit Stream(const Context& context)
      : runtime_(static_cast<Runtime&>(const_cast<Backend&>(*context.backend))),
        device_(context.device),
        handle_(context.stream) {}

  Runtime& runtime_;
  Device device_;
  void* handle_;
};

inline std::byte* bytes_of(Tensor& tensor) { return static_cast<std::byte*>(tensor.data()); }

}  // namespace tenon::detail::cuda
