// Makes a view from anything that has the members of a DLTensor, so that tenon/dlpack.h and the C
// API share the work, and the library needs no header of DLPack's.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "tenon/core/view.h"

namespace tenon::detail {

struct DLPackCode {
  DType dtype;
  uint8_t code;
};

// The numbers are those of DLDataTypeCode.
// clang-format off
inline constexpr std::array<DLPackCode, 23> kDLPackCodes{{
    {DType::kBool, 6},
    {DType::kFloat8E3M4, 7}, {DType::kFloat8E4M3, 8}, {DType::kFloat8E4M3B11FNUZ, 9},
    {DType::kFloat8E4M3FN, 10}, {DType::kFloat8E4M3FNUZ, 11}, {DType::kFloat8E5M2, 12},
    {DType::kFloat8E5M2FNUZ, 13}, {DType::kFloat8E8M0FNU, 14},
    {DType::kInt8, 0}, {DType::kInt16, 0},
    {DType::kInt32, 0}, {DType::kInt64, 0},
    {DType::kUInt8, 1}, {DType::kUInt16, 1},
    {DType::kUInt32, 1}, {DType::kUInt64, 1},
    {DType::kFloat16, 2}, {DType::kFloat32, 2}, {DType::kFloat64, 2},
    {DType::kBFloat16, 4},
    {DType::kComplex64, 5}, {DType::kComplex128, 5},
}};
// clang-format on

template <class DataType>
Result<DType> import_dtype(DataType type) {
  if (type.lanes != 1) return unsupported("from_dlpack: lanes is ", type.lanes, ", but must be 1");
  for (const auto [dtype, code] : kDLPackCodes) {
    if (code == type.code && 8 * size_of(dtype) == type.bits) return dtype;
  }
  return unsupported("from_dlpack: no dtype has code ", type.code, " and ", type.bits, " bits");
}

template <class Where>
Result<Device> import_device(const Where& device) {
  enum : int32_t { kCpu = 1, kCuda = 2, kCudaHost = 3, kRocmHost = 11, kCudaManaged = 13 };
  // A newer producer may send a value that DLPack's enum cannot hold.
  const auto type = std::bit_cast<int32_t>(device.device_type);
  if (type == kCpu || type == kCudaHost || type == kRocmHost) return Device();
  if (type == kCudaManaged) return Device{Device::kManaged};
  if (type == kCuda) return Device{Device::kCuda, device.device_id};
  return unsupported("from_dlpack: device type ", type, " is neither the CPU nor CUDA");
}

template <class Described>
Result<MutableView> import_dl_tensor(const Described& tensor) {
  const Result<DType> dtype = import_dtype(tensor.dtype);
  TENON_TRY(dtype);
  const Result<Device> device = import_device(tensor.device);
  TENON_TRY(device);
  if (tensor.ndim < 0 || tensor.ndim > kMaxRank) {
    return invalid("from_dlpack: ndim ", tensor.ndim, " is out of range [0, ", kMaxRank, "]");
  }
  if (tensor.ndim > 0 && tensor.shape == nullptr) {
    return invalid("from_dlpack: shape is null, but ndim is ", tensor.ndim);
  }
  auto address = reinterpret_cast<uintptr_t>(tensor.data);
  if (address != 0 && __builtin_add_overflow(address, tensor.byte_offset, &address)) {
    return invalid("from_dlpack: byte_offset ", tensor.byte_offset,
                   " reaches outside the address space");
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic on a wild offset is undefined.
  void* const first = reinterpret_cast<void*>(address);
  const Shape shape(std::span(tensor.shape, static_cast<size_t>(tensor.ndim)));
  if (tensor.strides == nullptr) {
    return checked_view<void>("from_dlpack", first, *dtype, shape, *device);
  }
  Strides strides = {};
  for (int axis = 0; axis < tensor.ndim; ++axis) strides[axis] = tensor.strides[axis];
  return checked_view<void>("from_dlpack", first, *dtype, shape, *device, strides);
}

}  // namespace tenon::detail
