// Host memory for results.
#pragma once

#include <memory_resource>

#include "tenon/core/tensor.h"

namespace tenon::detail {

/// From `memory`, or if that is null from operator new, with huge pages for a large tensor.
Result<Tensor> allocate_on_host(const Shape& shape, DType dtype, std::pmr::memory_resource* memory);

}  // namespace tenon::detail
