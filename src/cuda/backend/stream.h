// Stream: what an operation uses to put work on the context's stream.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/backend/runtime.h"
#include "cuda/kernels/all.h"

namespace tenon::detail::cuda {

/// While it exists, the context's device is current, and this thread can allocate, free and wait
/// without ruining the capture of another stream.
class Stream {
 public:
  explicit Stream(const Context& context);
  Stream(const Stream&) = delete;
  ~Stream();

  /// If it has failed, the stream must not be used.
  const Status& status() const { return status_; }

  const Context& context() const { return context_; }
  const Capture& capture() const { return capture_; }
  Runtime& runtime() const { return Runtime::of(context_); }
  Memory& memory() const { return runtime().memory(); }

  template <class Kernel>
  Status launch(const Kernel& kernel, uint64_t blocks) const {
    if (blocks > kMaxBlocks) {
      return unsupported("cuda: the call needs ", blocks, " blocks, but a grid has ", kMaxBlocks);
    }
    constexpr size_t kIndex = AllKernels::index_of<Kernel>();
    return runtime().launch({kIndex, &kernel, static_cast<uint32_t>(blocks)}, context_.stream);
  }

  Result<int> attribute(Attribute which) const {
    return runtime().attribute(which, context_.device.index);
  }

  /// For kernels that loop over their input: as many blocks as the device runs at once.
  template <class Kernel>
  Result<uint64_t> resident_blocks() const {
    const Result<int> multiprocessors = attribute(Attribute::kMultiprocessors);
    TENON_TRY(multiprocessors);
    return kBlocksPerMultiprocessor<Kernel> * static_cast<uint64_t>(*multiprocessors);
  }

  /// Temporary memory, which never comes from the application's allocator.
  Result<Tensor> scratch(const Shape& shape, DType dtype) const {
    return memory().allocate(*this, shape, dtype, nullptr);
  }

  /// Refuses if the stream is being captured, because waiting would ruin the capture.
  Status check_can_wait(const char* call, const char* remedy) const;

  Status wait() const { return runtime().synchronize(context_.stream); }

  /// Copies between the host and the device.
  Status transfer_async(void* to, const void* from, int64_t bytes, Transfer direction) const {
    return runtime().copy_async(to, from, static_cast<size_t>(bytes), direction, context_.stream);
  }

  /// The same, and waits.
  Status transfer(void* to, const void* from, int64_t bytes, Transfer direction) const {
    TENON_TRY(transfer_async(to, from, bytes, direction));
    return wait();
  }

 private:
  Status open();

  Context context_;
  Capture capture_;
  bool pushed_device_ = false;
  CaptureMode callers_mode_ = CaptureMode::kRelaxed;
  Status status_ = open();
};

inline std::byte* bytes_of(Tensor& tensor) { return static_cast<std::byte*>(tensor.data()); }

}  // namespace tenon::detail::cuda
