// The members that views, Tensor and a Result of a view share, defined once.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "tenon/core/transforms.h"

namespace tenon {

template <class Void>
class BasicView;
using View = BasicView<const void>;
using MutableView = BasicView<void>;

namespace detail {

/// `Void` is void if the elements can be written. If `Self` owns them, a const `Self` gives
/// read-only access and a temporary gives none.
template <class Self, class Void, bool kOwns>
class Borrowers {
  using Writer = BasicView<Void>;
  using ReadOnly = BasicView<const Void>;
  using Reader = std::conditional_t<kOwns, ReadOnly, Writer>;
  template <class T>
  using WriterSpan = std::span<std::conditional_t<std::is_const_v<Void>, const T, T>>;
  template <class T>
  using ReaderSpan = std::conditional_t<kOwns, std::span<const T>, WriterSpan<T>>;

 public:
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENON_TRANSFORM(name, Mutable, Const, parameters, ...)                                     \
  Result<Mutable> name parameters& {                                                               \
    return derive<Mutable>(#name, [&](auto& r) { return detail::name<Mutable>(r, __VA_ARGS__); }); \
  }                                                                                                \
  Result<Const> name parameters const& {                                                           \
    return derive<Const>(#name, [&](auto& r) { return detail::name<Const>(r, __VA_ARGS__); });     \
  }                                                                                                \
  void name parameters const&& requires(kOwns) = delete
  // NOLINTEND(bugprone-macro-parentheses)

  // None of these copies. Axes and indices may be negative; what is out of range is refused.

  /// Every `step`th element of [begin, end) along `axis`. The step is positive.
  TENON_TRANSFORM(slice, Writer, Reader, (int axis, int64_t begin, int64_t end, int64_t step = 1),
                  axis, begin, end, step);
  /// One index along `axis`, which is dropped.
  TENON_TRANSFORM(select, Writer, Reader, (int axis, int64_t index), axis, index);
  /// Axis i of the result is `axes[i]` of this.
  TENON_TRANSFORM(permute, Writer, Reader, (List<int> axes), axes);
  /// Reverses `axis`.
  TENON_TRANSFORM(flip, Writer, Reader, (int axis), axis);
  /// Inserts an axis of size 1.
  TENON_TRANSFORM(unsqueeze, Writer, Reader, (int axis), axis);
  /// Drops an axis of size 1.
  TENON_TRANSFORM(squeeze, Writer, Reader, (int axis), axis);
  /// Refused where it would need a copy.
  TENON_TRANSFORM(reshape, Writer, Reader, (const Shape& shape), shape);
  /// Repeats elements, so the result is read-only.
  TENON_TRANSFORM(broadcast_to, ReadOnly, ReadOnly, (const Shape& shape), shape);
#undef TENON_TRANSFORM

  /// The elements. Needs dense host memory of type T.
  template <Element T>
  Result<WriterSpan<T>> span() & {
    return derive<WriterSpan<T>>("span", as_span<typename WriterSpan<T>::element_type>);
  }
  template <Element T>
  Result<ReaderSpan<T>> span() const& {
    return derive<ReaderSpan<T>>("span", as_span<typename ReaderSpan<T>::element_type>);
  }
  template <Element T>
  void span() const&& requires(kOwns) = delete;

 private:
  template <class T>
  static Result<std::span<T>> as_span(const Region& region) {
    if (region.dtype != dtype_of<T>) {
      return invalid("span: asked for ", dtype_of<T>, ", but the dtype is ", region.dtype);
    }
    if (!region.device.is_usable_from(Device()))
      return invalid("span: the data is on ", region.device);
    if (!region.dense) return invalid("span: the view is not dense; call copy first");
    if (!region.empty() && reinterpret_cast<uintptr_t>(region.data) % alignof(T) != 0) {
      return invalid("span: the data is misaligned for ", region.dtype, "; call copy first");
    }
    return std::span(reinterpret_cast<T*>(region.data), static_cast<size_t>(region.shape.numel()));
  }

  template <class Target, class Function>
  Result<Target> derive(const char* op, Function function) const {
    const Self& self = static_cast<const Self&>(*this);
    const Region* region = nullptr;
    if constexpr (std::is_same_v<Self, Result<Writer>>) {
      TENON_TRY(self);
      region = &self->raw();
    } else {
      region = &self.raw();
    }
    if (!region->valid) return region->refusal(op, ": the view's ");
    return function(*region);
  }
};

/// Adds the description that a view and a Tensor give of themselves. `Self` has `raw()`.
template <class Self, class Void, bool kOwns>
class ViewMembers : public Borrowers<Self, Void, kOwns> {
 public:
  Void* data() & { return region().data; }
  std::conditional_t<kOwns, const void, Void>* data() const& { return region().data; }
  void data() const&& requires(kOwns) = delete;

  DType dtype() const { return region().dtype; }
  const Shape& shape() const& TENON_LIFETIME_BOUND { return region().shape; }
  Shape shape() const&& { return region().shape; }
  Device device() const { return region().device; }

  /// In elements. They may be zero or negative.
  std::span<const int64_t> strides() const& TENON_LIFETIME_BOUND { return region().stride_span(); }
  KeptDims strides() const&& { return {std::in_place, {region().rank(), region().strides}}; }

  /// The bytes of the elements themselves, without any gaps between them.
  size_t size_bytes() const { return region().valid ? static_cast<size_t>(region().bytes()) : 0; }

  /// Whether the elements lie side by side in row-major order.
  bool is_dense() const { return region().dense; }

 private:
  const Region& region() const { return static_cast<const Self&>(*this).raw(); }
};

template <class Void>
struct ResultMembers<BasicView<Void>> : Borrowers<Result<BasicView<Void>>, Void, false> {
  // The compiler then quotes this line, in place of a list of every overload that does not fit.
  template <class AnyView>
  requires std::same_as<AnyView, View> || std::same_as<AnyView, MutableView>
  operator AnyView() const = delete;  // This is a Result of a view: add .value()
};

}  // namespace detail
}  // namespace tenon
