// Shape: the size of each of a tensor's dimensions.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <utility>

#include "tenon/core/dtype.h"
#include "tenon/core/result.h"

namespace tenon {

/// The most dimensions that a tensor can have.
inline constexpr int kMaxRank = 8;

namespace detail {

/// Has a type of its own so that, among a tensor's values, it differs from a known -1.
struct Unknown {
  constexpr operator int64_t() const { return -1; }
};

}  // namespace detail

/// A dimension or a value that inference does not know. As an integer it is -1.
inline constexpr detail::Unknown kUnknown;

namespace detail {

struct Region;

/// Below kUnknown, a size stands for a symbol. This maps its number to that size, and back.
constexpr int64_t flip_symbol(int64_t number_or_size) { return -2 - number_or_size; }

/// One number per dimension, indexed by int.
template <class T>
struct PerAxis {
  constexpr T& operator[](int axis) { return values[axis]; }
  constexpr const T& operator[](int axis) const { return values[axis]; }

  T values[kMaxRank];
};

/// Sizes that have been checked, of which any may be kUnknown or a symbol, and so negative.
/// The shape rules work on these.
struct Dims {
  constexpr int64_t& operator[](int axis) { return sizes[axis]; }
  constexpr int64_t operator[](int axis) const { return sizes[axis]; }
  constexpr std::span<const int64_t> span() const {
    return {sizes.values, static_cast<size_t>(rank)};
  }

  constexpr void insert(int axis, int64_t size) {
    int64_t carried = size;
    for (++rank; axis < rank; ++axis) carried = std::exchange(sizes[axis], carried);
  }

  constexpr bool operator==(const Dims& other) const {
    if (rank != other.rank) return false;
    for (int axis = 0; axis < rank; ++axis) {
      if (sizes[axis] != other[axis]) return false;
    }
    return true;
  }

  int rank = 0;
  PerAxis<int64_t> sizes = {};
};

constexpr std::span<const int64_t> borrow(const Dims& dims) { return dims.span(); }

/// A span of sizes or strides that has its own copy of them.
using KeptDims = Kept<std::span<const int64_t>, Dims>;

inline void print_list(Text& text, std::span<const int64_t> numbers, bool may_be_unknown = false) {
  text.append("[");
  for (size_t i = 0; i < numbers.size(); ++i) {
    text.append(i == 0 ? "" : ", ");
    if (may_be_unknown && numbers[i] == kUnknown) {
      text.append("?");
    } else if (may_be_unknown && numbers[i] < 0) {
      text.append("s", flip_symbol(numbers[i]));
    } else {
      text.append(numbers[i]);
    }
  }
  text.append("]");
}

inline void print(Text& text, const Dims& dims) { print_list(text, dims.span(), true); }

/// Maps a negative axis or index to its place; -1 if it is outside [-count, count).
template <std::integral T>
constexpr T wrap(T index, T count) {
  if (index < -count || index >= count) return -1;
  return index < 0 ? index + count : index;
}

TENON_COLD inline Status bad_axis(const char* op, int axis, int rank) {
  if (rank == 0) return invalid(op, ": axis ", axis, " is out of range: a scalar has no axes");
  return invalid(op, ": axis ", axis, " is out of range [", -rank, ", ", rank - 1, "]");
}

}  // namespace detail

/// The size of each of a tensor's dimensions, up to kMaxRank of them.
/// Any integers make a Shape. A bad one (a negative size, too many dimensions or too many
/// elements) is refused, with the reason, by the first function that is given it.
class Shape {
 public:
  /// A scalar.
  constexpr Shape() = default;

  template <std::integral... Dim>
  constexpr Shape(Dim... dims) {
    [[maybe_unused]] int64_t product = 1;
    (append(dims, product), ...);
  }

  template <std::ranges::sized_range R>
  requires std::integral<std::ranges::range_value_t<R>>
  constexpr Shape(const R& dims) {
    int64_t product = 1;
    for (const auto size : dims) append(size, product);
  }

  constexpr int rank() const { return dims_.rank; }
  constexpr std::span<const int64_t> dims() const& TENON_LIFETIME_BOUND { return dims_.span(); }
  constexpr detail::KeptDims dims() const&& { return {std::in_place, dims_}; }

  /// A negative axis counts from the end. The axis must exist.
  constexpr int64_t operator[](int axis) const { return dims_[axis < 0 ? axis + rank() : axis]; }

  /// The number of elements; 0 for a bad shape.
  constexpr int64_t numel() const { return numel_; }

  constexpr bool ok() const { return flaw_ == Flaw::kNone; }

  constexpr bool operator==(const Shape& other) const {
    return dims_ == other.dims_ && flaw_ == other.flaw_;
  }

  /// For tenon's own use.
  constexpr const detail::Dims& raw() const { return dims_; }

  /// Says why the shape is bad, after the words in `subject`.
  template <class... Part>
  Status refusal(Part... subject) const {
    return refusal_showing(*this, subject...);
  }

  friend void print(detail::Text& text, const Shape& shape) {
    detail::print_list(text, shape.dims());
  }

 private:
  friend class PartialShape;
  friend struct detail::Region;

  enum class Flaw : uint8_t { kNone, kTooManyElements, kNegative, kTooManyDimensions };

  template <class Shown, class... Part>
  TENON_COLD Status refusal_showing(const Shown& shown, Part... subject) const {
    if (flaw_ == Flaw::kTooManyDimensions) {
      return detail::invalid(subject..., " has rank ", kMaxRank + excess_rank_,
                             ", but the limit is ", kMaxRank);
    }
    return detail::invalid(subject..., " ", shown, " has ",
                           flaw_ == Flaw::kNegative ? "a negative dimension"
                                                    : "too many elements: the limit is 2^63 - 1");
  }

  // The product of the sizes that are not zero is bounded too, so that no stride of an empty
  // tensor overflows.
  template <class Dim>
  constexpr void append(Dim dim, int64_t& nonzero_product) {
    if (dims_.rank == kMaxRank) {
      ++excess_rank_;
      return spoil(Flaw::kTooManyDimensions);
    }
    int64_t size = 0;
    if (__builtin_add_overflow(+dim, 0, &size)) {
      size = INT64_MAX;
      spoil(Flaw::kTooManyElements);
    }
    dims_[dims_.rank++] = size;
    if (size < 0) return spoil(Flaw::kNegative);
    if (size != 0 && __builtin_mul_overflow(nonzero_product, size, &nonzero_product)) {
      return spoil(Flaw::kTooManyElements);
    }
    numel_ *= size;
  }

  constexpr void spoil(Flaw flaw) {
    flaw_ = flaw > flaw_ ? flaw : flaw_;
    numel_ = 0;
  }

  detail::Dims dims_;
  int64_t numel_ = 1;
  int excess_rank_ = 0;
  Flaw flaw_ = Flaw::kNone;
};

/// Such as "[2, 3]".
inline std::string to_string(const Shape& shape) { return std::string(detail::Text(shape).view()); }

namespace detail {

template <>
struct StandIn<Shape> : Shape {
  explicit StandIn(const Shape& shape) : Shape(shape) {}
  const StandIn* operator->() const { return this; }
  KeptDims dims() const { return {std::in_place, raw()}; }
};

template <>
inline constexpr bool kHasStandIn<Shape> = true;

/// Whether a dense tensor of this shape and dtype could exist.
constexpr bool is_storable(const Shape& shape, DType dtype) {
  ptrdiff_t bytes = 0;
  return shape.ok() && is_known(dtype) &&
         !__builtin_mul_overflow(shape.numel(), size_of(dtype), &bytes);
}

template <class... Part>
TENON_COLD Status not_storable(const Shape& shape, DType dtype, Part... subject) {
  if (!shape.ok()) return shape.refusal(subject..., "shape");
  if (!is_known(dtype)) return invalid(subject..., "dtype is ", dtype);
  return invalid(subject..., "shape ", shape, " of ", dtype, " has more than 2^63 - 1 bytes");
}

}  // namespace detail

/// The bytes that a dense tensor takes.
inline Result<size_t> byte_size(const Shape& shape, DType dtype) {
  if (!detail::is_storable(shape, dtype)) return detail::not_storable(shape, dtype, "byte_size: ");
  return static_cast<size_t>(shape.numel()) * size_of(dtype);
}

}  // namespace tenon
