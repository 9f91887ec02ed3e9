#include "cuda/backend/stream.h"

namespace tenon::detail::cuda {

Result<uint64_t> Stream::resident_blocks() const {
  const Result<int> multiprocessors = runtime_.multiprocessors(device_.index);
  TENON_TRY(multiprocessors);
  return kBlocksPerMultiprocessor * static_cast<uint64_t>(*multiprocessors);
}

Result<Tensor> Stream::allocate(const Shape& shape, DType dtype) const {
  if (shape.numel() == 0) return Tensor(nullptr, dtype, shape, device_, nullptr, nullptr);
  const size_t bytes = static_cast<size_t>(shape.numel()) * size_of(dtype);
  const Result<std::byte*> memory = runtime_.allocate_async(bytes, handle_);
  TENON_TRY(memory);
  return Tensor(*memory, dtype, shape, device_, runtime_.release_tensor, handle_);
}

Status Stream::check_can_wait(const char* call, const char* remedy) const {
  const Result<bool> capturing = runtime_.is_capturing(handle_);
  TENON_TRY(capturing);
  if (!*capturing) return {};
  return unsupported(call, " waits for the stream, so it cannot be captured in a graph; ", remedy);
}

Status Stream::transfer(void* to, const void* from, int64_t bytes, Transfer direction) const {
  TENON_TRY(runtime_.copy_async(to, from, static_cast<size_t>(bytes), direction, handle_));
  return wait();
}

}  // namespace tenon::detail::cuda
