// Integers: an int32 or int64 vector in host memory, such as the offsets of a ragged batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tenon/core/region.h"

namespace tenon::detail {

class Integers {
 public:
  /// A scalar counts as a vector of one.
  explicit Integers(const Region& vector)
      : first_(vector.data),
        stride_(vector.rank() == 0 ? 0 : vector.byte_stride(0)),
        is_int64_(vector.dtype == DType::kInt64) {}

  int64_t operator[](int64_t i) const { return is_int64_ ? load<int64_t>(i) : load<int32_t>(i); }

 private:
  template <class Integer>
  int64_t load(int64_t i) const {
    Integer value = 0;
    std::memcpy(&value, first_ + i * stride_, sizeof value);
    return value;
  }

  const std::byte* first_;
  int64_t stride_;
  bool is_int64_;
};

}  // namespace tenon::detail
