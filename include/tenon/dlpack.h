// DLPack in and out, with no copies. Needs <dlpack/dlpack.h>, 0.6 or later; 1.0 for the versioned
// forms.
#pragma once

#include <dlpack/dlpack.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "tenon/core/dlpack_import.h"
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

inline Result<DLDataType> export_dtype(DType wanted) {
  for (const auto [dtype, code] : kDLPackCodes) {
    if (dtype == wanted) return DLDataType{code, static_cast<uint8_t>(8 * size_of(dtype)), 1};
  }
  return unsupported("to_dlpack: DLPack has no type for ", wanted);
}

inline DLDevice export_device(Device device) {
  if (device.kind == Device::kCuda) return {kDLCUDA, device.index};
  return {device.kind == Device::kManaged ? kDLCUDAManaged : kDLCPU, 0};
}

inline Result<MutableView> import_view(const DLTensor& tensor) { return import_dl_tensor(tensor); }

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
