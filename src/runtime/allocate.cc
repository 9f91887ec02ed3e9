#include "runtime/allocate.h"

#include "platform/pages.h"

namespace tenon::detail {
namespace {

Result<Tensor> allocate_fresh_pages(const Shape& shape, DType dtype) {
  void* const first = platform::map_huge_pages(*byte_size(shape, dtype));
  if (first == nullptr) return failure(Code::kOutOfMemory, "allocate: out of memory");
  const Tensor::Release release = [](const MutableView& elements, void* /*owner*/) {
    platform::unmap_pages(elements.data(), static_cast<size_t>(elements.raw().bytes()));
  };
  return Tensor(first, dtype, shape, Device(), release, nullptr);
}

}  // namespace

Result<Tensor> allocate_on_host(const Shape& shape, DType dtype, Contents contents,
                                std::pmr::memory_resource* memory) {
  if (memory != nullptr) return Tensor::allocate(shape, dtype, *memory);
  if (gets_fresh_pages(shape, dtype, contents, memory)) return allocate_fresh_pages(shape, dtype);
  return Tensor::allocate(shape, dtype);
}

}  // namespace tenon::detail
