// Validation and shape inference, with no data. Each function refuses what no real shapes could
// make valid, and otherwise returns all that can be known. The operators run the same rules.
// A function with several results writes them to the caller's storage, and only on success.
#pragma once

#include <cstdint>
#include <span>

#include "tenon/core/dtype.h"
#include "tenon/core/list.h"
#include "tenon/core/partial_shape.h"
#include "tenon/core/partial_values.h"
#include "tenon/core/result.h"

namespace tenon {

/// What is known of a tensor before it exists.
struct TensorType {
  bool operator==(const TensorType&) const = default;

  DType dtype;
  PartialShape shape;
  PartialValues values = {};  ///< What is known of its elements, if they are a few integers.
};

template <>
struct detail::StandIn<TensorType> {
  explicit StandIn(const TensorType& type)
      : dtype(type.dtype), shape(type.shape), values(type.values) {}
  const StandIn* operator->() const { return this; }

  DType dtype;
  StandIn<PartialShape> shape;
  PartialValues values;
};

template <>
inline constexpr bool detail::kHasStandIn<TensorType> = true;

/// Streams as "float32[2, ?]".
inline void print(detail::Text& text, const TensorType& type) {
  text.append(type.dtype, type.shape);
}

/// The type of pow's result: the dtype of `base`, and the two shapes broadcast.
TENON_API Result<TensorType> infer_pow(const TensorType& base, const TensorType& exponent);

/// The type of pack's result: the inputs' common shape, with their number inserted at `axis`.
TENON_API Result<TensorType> infer_pack(List<TensorType> inputs, int axis = 0);

/// The type of concat's result: the inputs' sizes on `axis` added up.
TENON_API Result<TensorType> infer_concat(List<TensorType> inputs, int axis = 0);

/// The types of unpack's results: `input` without `axis`, whose size is the number of `results`.
TENON_API Status infer_unpack(std::span<TensorType> results, const TensorType& input, int axis = 0);

/// The types of split's results, whose sizes on `axis` are `sizes`.
TENON_API Status infer_split(std::span<TensorType> results, const TensorType& input,
                             List<int64_t> sizes, int axis = 0);

/// The same where the sizes are a tensor: an int32 or int64 vector, whose `values` may be known.
TENON_API Status infer_split(std::span<TensorType> results, const TensorType& input,
                             const TensorType& sizes, int axis = 0);

/// The same for parts of one size, rounded up, of which the last takes what is left.
TENON_API Status infer_split_evenly(std::span<TensorType> results, const TensorType& input,
                                    int axis = 0);

/// The type of pack_padded's result: the largest size on each axis, after the number of inputs.
TENON_API Result<TensorType> infer_pack_padded(List<TensorType> inputs);

/// The type of pad_ragged's result, whose width is known if all the `values` of `offsets` are.
TENON_API Result<TensorType> infer_pad_ragged(const TensorType& values, const TensorType& offsets);

/// The type of the shortest `values` that unpad_ragged_into takes: as long as the last offset.
TENON_API Result<TensorType> infer_unpad_ragged(const TensorType& padded,
                                                const TensorType& offsets);

/// The type of the narrowest `mask` of this dtype that ragged_mask_into takes.
TENON_API Result<TensorType> infer_ragged_mask(const TensorType& offsets, DType dtype);

/// The type of copy's result, which is that of any valid input.
TENON_API Result<TensorType> infer_copy(const TensorType& input);

/// The type of convert's result: the shape of `input`, and `dtype`.
TENON_API Result<TensorType> infer_convert(const TensorType& input, DType dtype);

/// The same with a scale and a shift, which broadcast to `input`.
TENON_API Result<TensorType> infer_convert(const TensorType& input, const TensorType& scale,
                                           const TensorType& shift, DType dtype);

/// The type of Fill's result: the dtype of `value`, and as much of the shape as `dims` tells.
TENON_API Result<TensorType> infer_fill(const TensorType& dims, const TensorType& value);

/// The type of a checksum, which is a uint32 scalar for any valid input.
TENON_API Result<TensorType> infer_crc32c(const TensorType& input);

/// The type of crc32c_each_into's result: a uint32 for each input.
TENON_API Result<TensorType> infer_crc32c_each(List<TensorType> inputs);

/// The types of copy_with_crc32c's results: a copy of each input, and last their checksums.
TENON_API Status infer_copy_with_crc32c(std::span<TensorType> results, List<TensorType> inputs);

}  // namespace tenon
