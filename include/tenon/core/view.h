// View and MutableView: a tensor in memory that someone else owns.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <type_traits>

#include "tenon/core/view_members.h"

namespace tenon {

class Tensor;

/// A tensor in memory that someone else owns: View to read it, MutableView to write it.
/// Make one with `view`. See view_members.h for shape(), slice(), span() and the rest.
template <class Void>
class BasicView : public detail::ViewMembers<BasicView<Void>, Void, false> {
 public:
  /// An empty vector.
  BasicView() : BasicView(nullptr, DType::kFloat32, Shape(0), Device()) {}

  /// Dense and row-major. Bad arguments are refused by the first function that is given the view.
  [[gnu::always_inline]] BasicView(Void* data, DType dtype, const Shape& shape, Device device)
      : region_(data, dtype, shape, device) {}

  /// A MutableView converts to a View.
  template <std::same_as<void> Mutable>
  requires std::is_const_v<Void> BasicView(const BasicView<Mutable>& other)
      : BasicView(other.raw()) {}

  /// The view would outlive the elements.
  template <std::same_as<Tensor> Temporary>
  explicit BasicView(const Temporary&&) = delete;

  /// For tenon's own use.
  [[gnu::always_inline]] explicit BasicView(const detail::Region& region) : region_(region) {}
  template <class... Argument>
  explicit BasicView(std::in_place_t /*tag*/, const Argument&... arguments)
      : region_(arguments...) {}
  const detail::Region& raw() const { return region_; }

  /// Whether both describe the same memory in the same way. No element is read.
  template <class OtherVoid>
  bool operator==(const BasicView<OtherVoid>& other) const {
    for (int axis = 0; axis < this->shape().rank(); ++axis) {
      if (region_.strides[axis] != other.raw().strides[axis]) return false;
    }
    return this->data() == other.data() && this->dtype() == other.dtype() &&
           this->shape() == other.shape() && this->device() == other.device();
  }

 private:
  detail::Region region_;
};

namespace detail {

template <class Void>
struct StandIn<BasicView<Void>> : BasicView<Void> {
  explicit StandIn(const BasicView<Void>& view) : BasicView<Void>(view) {}
  const StandIn* operator->() const { return this; }
  Shape shape() const { return this->raw().shape; }
  KeptDims strides() const { return BasicView<Void>(*this).strides(); }
};

template <class Void>
inline constexpr bool kHasStandIn<BasicView<Void>> = true;

template <class T>
using ViewOver = std::conditional_t<std::is_const_v<T>, View, MutableView>;

template <class R>
using ItemOf = std::remove_reference_t<std::ranges::range_reference_t<R>>;

template <class R>
concept BorrowedElements = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
    std::ranges::borrowed_range<R> && Element<ItemOf<R>>;

/// A braced pointer and length in bytes.
template <class Byte>
struct ByteSpan : std::span<Byte> {
  using Void = std::conditional_t<std::is_const_v<Byte>, const void, void>;
  using std::span<Byte>::span;

  template <class T>
  requires std::convertible_to<T*, Void*> &&(std::is_void_v<T> || sizeof(T) == 1)
      ByteSpan(T* data, size_t size)
      : std::span<Byte>(static_cast<Byte*>(static_cast<Void*>(data)), size) {}
};

/// Builds a view in its Result, or else says why it is not valid.
template <class T, class... Argument>
Result<ViewOver<T>> checked_view(const char* op, const Argument&... arguments) {
  Result<ViewOver<T>> result(std::in_place, std::in_place, arguments...);
  if (!result->raw().valid) [[unlikely]]
    result = result->raw().refusal(op, ": ");
  return result;
}

}  // namespace detail

// Each of these gives a View for const memory and a MutableView for writable memory. Those that
// check a shape against a length or against strides give it in a Result.

/// A dense, row-major view of the elements at `data`.
template <Element T>
[[gnu::always_inline]] inline detail::ViewOver<T> view(T* const& data, const Shape& shape,
                                                       Device device = {}) {
  return {data, dtype_of<T>, shape, device};
}

/// The same, where the dtype is known only when the program runs.
template <class T>
detail::ViewOver<T> view(T* data, DType dtype, const Shape& shape) {
  return {data, dtype, shape, Device()};
}

/// The same, on a device. Its type is deduced, so that a braced list there always means strides.
template <class T>
detail::ViewOver<T> view(T* data, DType dtype, const Shape& shape,
                         std::same_as<Device> auto device) {
  return {data, dtype, shape, device};
}

/// A dense view of an array. If that is too short, the first function that is given the view
/// refuses it.
template <Element T, size_t kLength>
detail::ViewOver<T> view(T (&array)[kLength], const Shape& shape, Device device = {}) {
  detail::Region region(array, dtype_of<T>, shape, device);
  if (static_cast<size_t>(shape.numel()) > kLength) region.mark_overrun();
  return detail::ViewOver<T>(region);
}

/// A view of rank 1 over a vector, array or span.
template <detail::BorrowedElements R>
[[gnu::always_inline]] inline detail::ViewOver<detail::ItemOf<R>> view(R&& elements) {
  return view(std::ranges::data(elements), Shape(std::ranges::size(elements)));
}

/// A dense view of a vector, array or span. The shape must account for every element.
template <detail::BorrowedElements R>
Result<detail::ViewOver<detail::ItemOf<R>>> view(R&& elements, const Shape& shape) {
  const size_t count = std::ranges::size(elements);
  if (shape.ok() && static_cast<size_t>(shape.numel()) != count) {
    return detail::invalid("view: shape ", shape, " has ", shape.numel(),
                           " elements, but the range has ", count);
  }
  return detail::checked_view<detail::ItemOf<R>>("view", std::ranges::data(elements),
                                                 dtype_of<detail::ItemOf<R>>, shape, Device());
}

/// A view with any layout. Strides count elements, and may be zero or negative.
template <class T>
Result<detail::ViewOver<T>> view(T* data, DType dtype, const Shape& shape, List<int64_t> strides,
                                 Device device = {}) {
  if (!shape.ok()) return shape.refusal("view: shape");
  if (strides.size() != shape.dims().size()) {
    return detail::invalid("view: got ", strides.size(), " strides for shape ", shape);
  }
  detail::Strides steps = {};
  for (size_t axis = 0; axis < strides.size(); ++axis) steps.values[axis] = strides[axis];
  return detail::checked_view<T>("view", data, dtype, shape, device, steps);
}

/// A view of no memory, for a shape with no elements.
inline Result<MutableView> view(std::nullptr_t /*data*/, DType dtype, const Shape& shape,
                                List<int64_t> strides, Device device = {}) {
  return view<void>(nullptr, dtype, shape, strides, device);
}

/// For files and arenas: a dense view of the start of a buffer of bytes, which must be long enough.
template <detail::BorrowedElements R>
requires(sizeof(detail::ItemOf<R>) == 1) Result<detail::ViewOver<detail::ItemOf<R>>> view_bytes(
    R&& bytes, DType dtype, const Shape& shape, Device device = {}) {
  if (dtype == DType::kString) return detail::invalid("view_bytes: raw bytes cannot be strings");
  const size_t needed =
      detail::is_storable(shape, dtype) ? static_cast<size_t>(shape.numel()) * size_of(dtype) : 0;
  if (needed > std::ranges::size(bytes)) {
    return detail::invalid("view_bytes: shape ", shape, " of ", dtype, " needs ", needed,
                           " bytes, but the buffer has ", std::ranges::size(bytes));
  }
  return detail::checked_view<detail::ItemOf<R>>("view_bytes", std::ranges::data(bytes), dtype,
                                                 shape, device);
}

/// The same, for a braced pointer and length.
inline Result<MutableView> view_bytes(detail::ByteSpan<std::byte> bytes, DType dtype,
                                      const Shape& shape, Device device = {}) {
  return view_bytes<std::span<std::byte>&>(bytes, dtype, shape, device);
}

/// The same, for a const pointer. It is a template so that a writable one prefers the form above.
template <int = 0>
Result<View> view_bytes(detail::ByteSpan<const std::byte> bytes, DType dtype, const Shape& shape,
                        Device device = {}) {
  return view_bytes<std::span<const std::byte>&>(bytes, dtype, shape, device);
}

}  // namespace tenon
