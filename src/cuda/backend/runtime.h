// Runtime: the one seam between the CUDA backend and CUDA. The library implements it with the CUDA
// runtime, and the tests also implement it on the CPU, which runs everything above it unchanged.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plan/backend.h"
#include "tenon/context.h"

namespace tenon::detail::cuda {

struct Launch {
  size_t kernel;  // A position in AllKernels.
  const void* parameters;
  uint32_t blocks;
};

/// It is also the table that a Context points to.
class Runtime : public Backend {
 public:
  Result<Context> context(void* stream);

  virtual Result<int> current_device() = 0;
  virtual Status set_device(int device) = 0;
  virtual Result<int> device_of(void* stream) = 0;
  virtual Result<int> multiprocessors(int device) = 0;
  virtual Result<bool> is_capturing(void* stream) = 0;

  // These go on the stream, in order.
  virtual Result<std::byte*> allocate_async(size_t bytes, void* stream) = 0;
  virtual Status free_async(void* memory, void* stream) = 0;
  virtual Status copy_async(void* to, const void* from, size_t bytes, Transfer, void* stream) = 0;
  virtual Status launch(const Launch& launch, void* stream) = 0;
  virtual Status synchronize(void* stream) = 0;

  /// A Tensor has room to remember only its stream, so this function must know the runtime.
  const Tensor::Release release_tensor;

 protected:
  /// `release` calls free_tensor on this runtime.
  explicit Runtime(Tensor::Release release);
  ~Runtime() = default;

  void free_tensor(const MutableView& elements, void* stream);
};

}  // namespace tenon::detail::cuda
