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

  int64_t operator[](int64_t i) const {
    return is_int64_ ? load<int64_t>(first_ + i * stride_) : load<int32_t>(first_ + i * stride_);
  }

  /// The low 32 bits of an entry, which take no branch to read.
  uint32_t low_word(int64_t i) const {
    return static_cast<uint32_t>(load<int32_t>(first_ + i * stride_));
  }

  /// Returns visit(at), where at(i) is entry i. A dense vector gets a function that compilers can
  /// inline and vectorise.
  template <class Visit>
  [[gnu::always_inline]] auto with_reader(Visit visit) const {
    const std::byte* const first = first_;
    if (is_int64_ && stride_ == 8)
      return visit([first](int64_t i) { return load<int64_t>(first + 8 * i); });
    if (!is_int64_ && stride_ == 4)
      return visit([first](int64_t i) { return load<int32_t>(first + 4 * i); });
    return visit([this](int64_t i) { return (*this)[i]; });
  }

 private:
  template <class Integer>
  static int64_t load(const std::byte* entry) {
    Integer value = 0;
    std::memcpy(&value, entry, sizeof value);
    return value;
  }

  const std::byte* first_;
  int64_t stride_;
  bool is_int64_;
};

}  // namespace tenon::detail
