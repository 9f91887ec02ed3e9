#include "runtime/allocate.h"

#include <sys/mman.h>

namespace tenon::detail {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// The first touch of small pages costs several times the work of any operator here.
Result<Tensor> allocate_on_huge_pages(const Shape& shape, DType dtype,
                                      [[maybe_unused]] size_t bytes) {
  Result<Tensor> tensor = Tensor::allocate(shape, dtype, kHugePage);
#if defined(MADV_HUGEPAGE)
  if (tensor.ok()) madvise(tensor->data(), bytes, MADV_HUGEPAGE);  // Only advice, so it may fail.
#endif
  return tensor;
}

}  // namespace

Result<Tensor> allocate_on_host(const Shape& shape, DType dtype,
                                std::pmr::memory_resource* memory) {
  if (memory != nullptr) return Tensor::allocate(shape, dtype, *memory);
  const size_t bytes = static_cast<size_t>(shape.numel()) * size_of(dtype);
  if (bytes >= 2 * kHugePage) return allocate_on_huge_pages(shape, dtype, bytes);
  return Tensor::allocate(shape, dtype);
}

}  // namespace tenon::detail
