#include "c_api/arguments.h"

namespace tenon::detail::c_api {

Status no_such_dtype(const char* op, Argument argument, tenon_dtype dtype) {
  return invalid(op, ": ", argument, " has dtype ", dtype, ", which is no tenon_dtype");
}

Status bad_tensor(const char* op, Argument argument, const tenon_tensor* tensor) {
  if (tensor == nullptr) return invalid(op, ": ", argument, " is null");
  if (!is_dtype(tensor->dtype)) return no_such_dtype(op, argument, tensor->dtype);
  if (tensor->rank < 0 || tensor->rank > kMaxRank) {
    return invalid(op, ": ", argument, " has rank ", tensor->rank, ", which is out of range [0, ",
                   kMaxRank, "]");
  }
  if (tensor->rank > 0 && tensor->shape == nullptr) {
    return invalid(op, ": ", argument, " has rank ", tensor->rank, ", but its shape is null");
  }
  return invalid(op, ": ", argument, " has device ", tensor->device,
                 ", but needs TENON_CPU, TENON_CUDA or TENON_MANAGED");
}

/// With a rank that is known here, the loops over axes unroll and halve the time.
template <class V, size_t kRank = 1>
[[gnu::always_inline]] inline V make_view(const tenon_tensor& tensor) {
  const auto dtype = static_cast<DType>(tensor.dtype);
  const Device device{static_cast<Device::Kind>(tensor.device), tensor.device_index};
  if constexpr (kRank <= 3) {
    if (tensor.rank != kRank || tensor.strides != nullptr) return make_view<V, kRank + 1>(tensor);
    return [&]<size_t... kAxis>(std::index_sequence<kAxis...>) {
      return V(tensor.data, dtype, Shape(tensor.shape[kAxis]...), device);
    }
    (std::make_index_sequence<kRank>());
  } else {
    const Shape shape(std::span(tensor.shape, static_cast<size_t>(tensor.rank)));
    if (tensor.strides == nullptr) return {tensor.data, dtype, shape, device};
    Strides strides = {};
    for (int axis = 0; axis < tensor.rank; ++axis) strides[axis] = tensor.strides[axis];
    return V(std::in_place, tensor.data, dtype, shape, device, strides);
  }
}

[[gnu::flatten]] View view_from_c(const tenon_tensor& tensor) { return make_view<View>(tensor); }
[[gnu::flatten]] MutableView from_c(const tenon_tensor& tensor) {
  return make_view<MutableView>(tensor);
}

}  // namespace tenon::detail::c_api
