// Host memory for results.
#pragma once

#include <memory_resource>

#include "tenon/core/tensor.h"

namespace tenon::detail {

/// Whether the call that allocates a result also writes every element of it.
enum class Contents { kUninitialised, kWrittenInFull };

/// Whether allocate_on_host maps such a result afresh, on huge pages.
///
/// The first touch of small pages costs several times the work of any operator. But huge pages make
/// untouched elements resident, and below 32 MiB malloc does better by reusing touched pages.
inline bool gets_fresh_pages(const Shape& shape, DType dtype, Contents contents,
                             const std::pmr::memory_resource* memory) {
  return static_cast<size_t>(shape.numel()) * size_of(dtype) >= size_t{32} << 20 &&
         contents == Contents::kWrittenInFull && memory == nullptr && dtype != DType::kString;
}

/// From `memory`, if that is not null. The shape and dtype are storable.
Result<Tensor> allocate_on_host(const Shape& shape, DType dtype, Contents contents,
                                std::pmr::memory_resource* memory);

}  // namespace tenon::detail
