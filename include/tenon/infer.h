// Validation and shape inference, with no data. Each function refuses what no real shapes could
// make valid, and otherwise returns all that can be known. The operators run the same rules.
#pragma once

#include "tenon/core/dtype.h"
#include "tenon/core/list.h"
#include "tenon/core/partial_shape.h"
#include "tenon/core/result.h"

namespace tenon {

/// What is known of a tensor before it exists.
struct TensorType {
  bool operator==(const TensorType&) const = default;

  DType dtype;
  PartialShape shape;
  PartialShape values = PartialShape::unknown_rank();  ///< What is known of Fill's `dims`.
};

template <>
struct detail::StandIn<TensorType> {
  explicit StandIn(const TensorType& type)
      : dtype(type.dtype), shape(type.shape), values(type.values) {}
  const StandIn* operator->() const { return this; }

  DType dtype;
  StandIn<PartialShape> shape;
  StandIn<PartialShape> values;
};

template <>
inline constexpr bool detail::kHasStandIn<TensorType> = true;

/// Streams as "float32[2, ?]".
inline void print(detail::Text& text, const TensorType& type) {
  text.append(type.dtype, type.shape);
}

/// The type of pow's result: one dtype, and the two shapes broadcast.
TENON_API Result<TensorType> infer_pow(const TensorType& base, const TensorType& exponent);

/// The type of pack's result: the inputs' common shape, with their number inserted at `axis`.
TENON_API Result<TensorType> infer_pack(List<TensorType> inputs, int axis = 0);

/// The type of concat's result: the inputs' sizes on `axis` added up.
TENON_API Result<TensorType> infer_concat(List<TensorType> inputs, int axis = 0);

/// The type of Fill's result: the dtype of `value`, and as much of the shape as `dims` tells.
TENON_API Result<TensorType> infer_fill(const TensorType& dims, const TensorType& value);

/// The type of a checksum, which is a uint32 scalar for any valid input.
TENON_API Result<TensorType> infer_crc32c(const TensorType& input);

}  // namespace tenon
