// Follows the elements of small integer tensors through the operators, for inference. The shapes
// have passed their rules by then. A result of which nothing is known gets an empty list.
#pragma once

#include <cstdint>

#include "ops/checks.h"
#include "tenon/infer.h"

namespace tenon::detail {

/// Whether every size is known, and there are few enough elements to follow.
inline bool is_small(const PartialShape& shape) {
  const auto count = static_cast<size_t>(shape.known().numel());
  return shape.has_rank() && count > 0 && count <= PartialValues::kCapacity;
}

/// Checks values, which are not empty, against their tensor's dtype and shape.
Status check_values(const char* op, Argument argument, const TensorType& type);

// Each of these sets the values of `result`, whose shape is small and which has none yet.

void fill_values(TensorType& result, PartialInt value);

/// For pack and concat.
void join_values(TensorType& result, List<TensorType> parts, int axis, bool stacked);

/// For unpack and split: the `length` entries from `start` on an axis of `whole`, which is small.
void cut_values(TensorType& result, const TensorType& whole, int axis, int64_t start,
                int64_t length);

void raise_values(TensorType& result, const TensorType& base, const TensorType& exponent);

}  // namespace tenon::detail
