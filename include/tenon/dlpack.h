// DLPack in and out, with no copies. Needs <dlpack/dlpack.h>, 0.6 or later; 1.0 for the versioned
// forms.
#pragma once

#include <dlpack/dlpack.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "tenon/core/tensor.h"

namespace tenon {

/// Calls a managed tensor's own deleter.
struct DLPackDeleter {
  template <class Managed>
  void operator()(Managed* managed) const {
    if (managed->deleter != nullptr) managed->deleter(managed);
  }
};

/// Owns a DLManagedTensor or a DLManagedTensorVersioned. `release()` hands it to a consumer.
template <class Managed>
using DLPackPtr = std::unique_ptr<Managed, DLPackDeleter>;

namespace detail {

struct DLPackCode {
  DType dtype;
  uint8_t code;
};

// Bool and float8 are numbers here because older headers have no names for them.
// clang-format off
inline constexpr std::array<DLPackCode, 23> kDLPackCodes{{
    {DType::kBool, 6},
    {DType::kFloat8E3M4, 7}, {DType::kFloat8E4M3, 8}, {DType::kFloat8E4M3B11FNUZ, 9},
    {DType::kFloat8E4M3FN, 10}, {DType::kFloat8E4M3FNUZ, 11}, {DType::kFloat8E5M2, 12},
    {DType::kFloat8E5M2FNUZ, 13}, {DType::kFloat8E8M0FNU, 14},
    {DType::kInt8, kDLInt}, {DType::kInt16, kDLInt},
    {DType::kInt32, kDLInt}, {DType::kInt64, kDLInt},
    {DType::kUInt8, kDLUInt}, {DType::kUInt16, kDLUInt},
    {DType::kUInt32, kDLUInt}, {DType::kUInt64, kDLUInt},
    {DType::kFloat16, kDLFloat}, {DType::kFloat32, kDLFloat}, {DType::kFloat64, kDLFloat},
    {DType::kBFloat16, kDLBfloat},
    {DType::kComplex64, kDLComplex}, {DType::kComplex128, kDLComplex},
}};
// clang-format on

inline Result<DType> import_dtype(DLDataType type) {
  if (type.lanes != 1) return unsupported("from_dlpack: lanes is ", type.lanes, ", but must be 1");
  for (const auto [dtype, code] : kDLPackCodes) {
    if (code == type.code && 8 * size_of(dtype) == type.bits) return dtype;
  }
  return unsupported("from_dlpack: no dtype has code ", type.code, " and ", type.bits, " bits");
}

inline Result<DLDataType> export_dtype(DType wanted) {
  for (const auto [dtype, code] : kDLPackCodes) {
    if (dtype == wanted) return DLDataType{code, static_cast<uint8_t>(8 * size_of(dtype)), 1};
  }
  return unsupported("to_dlpack: DLPack has no type for ", wanted);
}

inline Result<Device> import_device(const DLDevice& device) {
  // A newer producer may send a value that this header's enum cannot hold.
  const auto type = std::bit_cast<int32_t>(device.device_type);
  if (type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost) return Device();
  if (type == kDLCUDAManaged) return Device{Device::kManaged};
  if (type == kDLCUDA) return Device{Device::kCuda, device.device_id};
  return unsupported("from_dlpack: device type ", type, " is neither the CPU nor CUDA");
}

inline DLDevice export_device(Device device) {
  if (device.kind == Device::kCuda) return {kDLCUDA, device.index};
  return {device.kind == Device::kManaged ? kDLCUDAManaged : kDLCPU, 0};
}

inline Result<MutableView> import_view(const DLTensor& tensor) {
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

inline Result<MutableView> import_view(const DLManagedTensor& managed) {
  return import_view(managed.dl_tensor);
}

/// What an exported tensor points into.
template <class Managed>
struct Exported {
  Managed managed = {};
  PerAxis<int64_t> shape = {};
  Strides strides = {};
  Tensor owner;
};

/// Describes `region`. On success it takes over `owner`, if there is one.
template <class Managed>
Result<DLPackPtr<Managed>> export_region(const Region& region, Tensor* owner) {
  if (!region.valid) return region.refusal("to_dlpack: the view's ");
  const Result<DLDataType> dtype = export_dtype(region.dtype);
  TENON_TRY(dtype);
  auto* const exported = new (std::nothrow) Exported<Managed>;
  if (exported == nullptr) return failure(Code::kOutOfMemory, "to_dlpack: out of memory");

  exported->shape = region.shape.raw().sizes;
  exported->strides = region.strides;
  exported->managed.dl_tensor = {.data = region.empty() ? nullptr : region.data,
                                 .device = export_device(region.device),
                                 .ndim = region.rank(),
                                 .dtype = *dtype,
                                 .shape = exported->shape.values,
                                 .strides = exported->strides.values,
                                 .byte_offset = 0};
  exported->managed.manager_ctx = exported;
  exported->managed.deleter = [](Managed* self) {
    delete static_cast<Exported<Managed>*>(self->manager_ctx);
  };
  if (owner != nullptr) exported->owner = std::move(*owner);
  return DLPackPtr<Managed>(&exported->managed);
}

}  // namespace detail

/// Gives the tensor away. If the call fails, the caller keeps it.
inline Result<DLPackPtr<DLManagedTensor>> to_dlpack(Tensor&& tensor) {
  return detail::export_region<DLManagedTensor>(tensor.raw(), &tensor);
}

/// Lends the view's memory. There is no overload for View: this form cannot say "read-only".
template <std::same_as<MutableView> Writable>
Result<DLPackPtr<DLManagedTensor>> to_dlpack(const Writable& view) {
  return detail::export_region<DLManagedTensor>(view.raw(), nullptr);
}

#if defined(DLPACK_MAJOR_VERSION)

namespace detail {

inline Result<MutableView> import_view(const DLManagedTensorVersioned& managed) {
  if (managed.version.major != DLPACK_MAJOR_VERSION) {
    return unsupported("from_dlpack: the major version is ", managed.version.major,
                       ", but must be ", DLPACK_MAJOR_VERSION);
  }
  return import_view(managed.dl_tensor);
}

inline Result<DLPackPtr<DLManagedTensorVersioned>> export_versioned(const Region& region,
                                                                    Tensor* owner, uint64_t flags) {
  auto managed = export_region<DLManagedTensorVersioned>(region, owner);
  TENON_TRY(managed);
  (*managed)->version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
  (*managed)->flags = flags;
  return managed;
}

}  // namespace detail

/// Gives the tensor away. If the call fails, the caller keeps it.
inline Result<DLPackPtr<DLManagedTensorVersioned>> to_dlpack_versioned(Tensor&& tensor) {
  return detail::export_versioned(tensor.raw(), &tensor, 0);
}

/// Lends the view's memory. A View is flagged read-only.
template <class Void>
Result<DLPackPtr<DLManagedTensorVersioned>> to_dlpack_versioned(const BasicView<Void>& view) {
  const uint64_t flags = std::is_const_v<Void> ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  return detail::export_versioned(view.raw(), nullptr, flags);
}

#endif

/// A DLTensor, a DLManagedTensor or a DLManagedTensorVersioned.
template <class T>
concept DLPackTensor = requires(const T& tensor) {
  detail::import_view(tensor);
};

/// Borrows the elements for reading. It never calls the deleter: DLPackPtr does.
template <DLPackTensor T>
Result<View> from_dlpack(const T& tensor) {
  const Result<MutableView> view = detail::import_view(tensor);
  TENON_TRY(view);
  return View(*view);
}

/// Borrows the elements for writing. Refuses a tensor that is flagged read-only.
template <DLPackTensor T>
Result<MutableView> mutable_from_dlpack(const T& tensor) {
  Result<MutableView> view = detail::import_view(tensor);
#if defined(DLPACK_MAJOR_VERSION)
  if constexpr (std::is_base_of_v<DLManagedTensorVersioned, T>) {
    if (view.ok() && (tensor.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) {
      return detail::invalid("mutable_from_dlpack: the tensor is read-only; call from_dlpack");
    }
  }
#endif
  return view;
}

}  // namespace tenon
