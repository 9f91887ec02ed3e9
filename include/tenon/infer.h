// Validation and shape inference, with no data. Each function refuses what no real shapes could
// make valid, and otherwise returns all that can be known. The operators run the same rules.
#pragma once

#include "tenon/core/dtype.h"
#include "tenon/core/list.h"
#include "tenon/core/partial_shape.h"
#include "tenon/core/result.h"

namespace tenon {

struct TensorType {
  bool operator==(const TensorType&) const = default;

  DType dtype;
  PartialShape shape;
  PartialShape values = PartialShape::unknown_rank();  ///< What is known of Fill's `dims`.
};

/// Streams as "float32[2, ?]".
inline void print(detail::Text& text, const TensorType& type) {
  text.append(type.dtype, type.shape);
}

TENON_API Result<TensorType> infer_pow(const TensorType& base, const TensorType& exponent);
TENON_API Result<TensorType> infer_pack(List<TensorType> inputs, int axis = 0);
TENON_API Result<TensorType> infer_concat(List<TensorType> inputs, int axis = 0);
TENON_API Result<TensorType> infer_fill(const TensorType& dims, const TensorType& value);
TENON_API Result<TensorType> infer_crc32c(const TensorType& input);

}  // namespace tenon
