// Region: what a view knows, without the promise of who may write. Views and Tensor wrap one, and
// the operators work on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "tenon/core/device.h"
#include "tenon/core/dtype.h"
#include "tenon/core/shape.h"

namespace tenon::detail {

using Strides = PerAxis<int64_t>;

struct Region {
  struct Axis {
    int64_t size;
    int64_t stride;
  };

  /// Dense and row-major.
  [[gnu::always_inline]] Region(const void* first, DType element, const Shape& sizes, Device where)
      : data(static_cast<std::byte*>(const_cast<void*>(first))),
        device(where),
        dtype(element),
        dense(is_storable(sizes, element) && (first != nullptr || sizes.numel() == 0)),
        valid(dense) {
    take_shape(sizes);
    uint64_t stride = 1;  // Unsigned, because a bad shape may overflow it.
    for (int axis = sizes.rank() - 1; axis >= 0; --axis) {
      const int64_t count = size(axis);
      strides[axis] = static_cast<int64_t>(stride);
      stride *= count > 0 ? static_cast<uint64_t>(count) : 1;
    }
    above = valid ? bytes() : 0;
  }

  Region(const void* first, DType element, const Shape& sizes, Device where, const Strides& steps)
      : Region(first, element, sizes, where) {
    for (int axis = 0; axis < rank(); ++axis) {
      dense = dense && (empty() || size(axis) == 1 || steps[axis] == strides[axis]);
      strides[axis] = steps[axis];
    }
    if (valid && !dense) valid = measure();
  }

  /// Some of the elements of a valid `source`, starting `offset` bytes on. Axis i is axis_at(i).
  /// They lie within the source, so nothing needs checking.
  template <class AxisAt>
  Region(const Region& source, int64_t offset, int new_rank, AxisAt axis_at)
      : data(source.data + offset), device(source.device), dtype(source.dtype), valid(true) {
    // Unsigned, because an empty region may have any strides.
    uint64_t reach_down = 0;
    uint64_t reach_up = 1;
    int64_t elements = 1;
    bool in_order = true;
    for (int i = new_rank - 1; i >= 0; --i) {
      const auto [count, stride] = axis_at(i);
      shape.dims_[i] = count;
      strides[i] = stride;
      in_order &= count == 1 || stride == elements;
      elements *= count;
      const uint64_t reach = static_cast<uint64_t>(count - 1) * static_cast<uint64_t>(stride);
      stride < 0 ? reach_down -= reach : reach_up += reach;
    }
    shape.dims_.rank = new_rank;
    shape.numel_ = elements;
    dense = in_order || elements == 0;
    if (elements == 0) return;
    below = static_cast<int64_t>(reach_down) * element_size();
    above = static_cast<int64_t>(reach_up) * element_size();
  }

  // A number at a time. Most copies are of a region that has just been made, and the wide loads of
  // a plain copy would each wait for the narrow stores, at twice the cost of everything else.
  [[gnu::always_inline]] Region(const Region& other)
      : data(other.data),
        below(other.below),
        above(other.above),
        device(other.device),
        dtype(other.dtype),
        dense(other.dense),
        valid(other.valid),
        overruns(other.overruns) {
    take_shape(other.shape);
    copy_each(strides, other.strides);
  }
  Region& operator=(const Region&) = default;

  int rank() const { return shape.rank(); }
  int64_t size(int axis) const { return shape.raw()[axis]; }
  Axis along(int axis) const { return {size(axis), strides[axis]}; }
  bool empty() const { return shape.numel() == 0; }
  int64_t element_size() const { return static_cast<int64_t>(size_of(dtype)); }
  int64_t bytes() const { return shape.numel() * element_size(); }
  std::span<const int64_t> stride_span() const { return {strides.values, shape.dims().size()}; }

  /// 0 along an axis that is never stepped on, whose stride may be anything.
  int64_t byte_stride(int axis) const {
    return size(axis) > 1 && !empty() ? strides[axis] * element_size() : 0;
  }

  /// Whether both have one device and one dtype, and are dense or valid alike.
  bool has_kind_of(const Region& other) const {
    constexpr size_t kBytes =
        sizeof device + sizeof dtype + sizeof dense + sizeof valid + sizeof overruns;
    static_assert(offsetof(Region, overruns) + sizeof overruns ==
                  offsetof(Region, device) + kBytes);
    const auto kind = [](const Region* r) {
      return reinterpret_cast<const char*>(r) + offsetof(Region, device);
    };
    return std::memcmp(kind(this), kind(&other), kBytes) == 0;
  }

  /// Records that the memory is known to be too short.
  void mark_overrun() {
    dense = valid = false;
    overruns = true;
  }

  /// Says why the region is not valid, after the words in `subject`.
  template <class... Part>
  TENON_COLD Status refusal(Part... subject) const {
    if (!is_storable(shape, dtype)) return not_storable(shape, dtype, subject...);
    if (data == nullptr) return invalid(subject..., "data is null, but its shape is ", shape);
    if (overruns) return invalid(subject..., "shape ", shape, " has more elements than its array");
    Text steps;
    print_list(steps, stride_span());
    return invalid(subject..., "strides ", steps.view(), " with shape ", shape,
                   " reach outside the address space");
  }

  std::byte* data;
  int64_t below = 0;  // The elements lie within the bytes [data - below, data + above).
  int64_t above = 0;
  Device device;
  DType dtype;
  bool dense;
  bool valid;  // If so, no offset within the region overflows.
  bool overruns = false;
  Shape shape;  // After the rest, so that most checks touch one cache line.
  Strides strides = {};

 private:
  // Unrolled, since compilers turn a loop back into memcpy.
  template <int kAxis = 0>
  [[gnu::always_inline]] static void copy_each(PerAxis<int64_t>& to, const PerAxis<int64_t>& from) {
    to.values[kAxis] = from.values[kAxis];
    if constexpr (kAxis + 1 < kMaxRank) copy_each<kAxis + 1>(to, from);
  }

  [[gnu::always_inline]] void take_shape(const Shape& sizes) {
    shape.dims_.rank = sizes.rank();
    shape.numel_ = sizes.numel_;
    shape.excess_rank_ = sizes.excess_rank_;
    shape.flaw_ = sizes.flaw_;
    copy_each(shape.dims_.sizes, sizes.dims_.sizes);
  }

  bool measure() {
    int64_t span = above = element_size();
    for (int axis = 0; axis < rank(); ++axis) {
      int64_t reach = 0;
      if (__builtin_mul_overflow(strides[axis], (size(axis) - 1) * element_size(), &reach)) {
        return false;
      }
      if (reach < 0 ? __builtin_sub_overflow(span, reach, &span)
                    : __builtin_add_overflow(span, reach, &span)) {
        return false;
      }
      below -= reach < 0 ? reach : 0;
      above += reach < 0 ? 0 : reach;
    }
    const auto address = reinterpret_cast<uintptr_t>(data);
    uintptr_t end = 0;
    return !__builtin_sub_overflow(address, below, &end) &&
           !__builtin_add_overflow(address, above, &end);
  }
};

}  // namespace tenon::detail
