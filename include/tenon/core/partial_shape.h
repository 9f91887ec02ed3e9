// PartialShape: a shape of which some dimensions, or even the rank, are unknown.
#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>

#include "tenon/core/partial_int.h"
#include "tenon/core/shape.h"

namespace tenon {

/// A shape of which some dimensions, or even the rank, are unknown.
/// Like a Shape, a bad one is refused by the first function that is given it.
class PartialShape {
 public:
  /// Any may be a symbol or kUnknown. No size is negative, so here -1 means kUnknown.
  template <std::convertible_to<PartialInt>... Dim>
  constexpr PartialShape(Dim... dims) {
    [[maybe_unused]] int64_t product = 1;
    (append(dims, product), ...);
  }

  template <std::ranges::sized_range R>
  requires std::convertible_to<std::ranges::range_value_t<R>, PartialInt>
  constexpr PartialShape(const R& dims) {
    int64_t product = 1;
    for (const auto size : dims) append(size, product);
  }

  /// A bad Shape stays bad: its -1 does not become kUnknown.
  constexpr PartialShape(const Shape& shape) : plain_(shape), dims_(shape.raw()) {}

  static constexpr PartialShape unknown_rank() {
    PartialShape result;
    result.has_rank_ = false;
    return result;
  }

  constexpr bool has_rank() const { return has_rank_; }

  /// The sizes, with kUnknown for a symbol too. Empty if the rank is unknown.
  constexpr std::span<const int64_t> dims() const& TENON_LIFETIME_BOUND { return plain_.dims(); }
  constexpr detail::KeptDims dims() const&& { return {std::in_place, plain_.raw()}; }

  /// One dimension, with its symbol. A negative axis counts from the end. The axis must exist.
  constexpr PartialInt operator[](int axis) const {
    const int64_t size = dims_[axis < 0 ? axis + dims_.rank : axis];
    return ok() ? PartialInt::of_size(size) : size;
  }

  constexpr bool ok() const { return plain_.ok(); }
  constexpr bool operator==(const PartialShape&) const = default;

  /// Says why the shape is bad, after the words in `subject`.
  template <class... Part>
  Status refusal(Part... subject) const {
    return plain_.refusal_showing(*this, subject...);
  }

  /// For tenon's own use: the sizes as the rules see them, and as a Shape that has no elements
  /// unless every size is known.
  template <std::same_as<detail::Dims> D>  // So that no braced list is taken for them.
  constexpr explicit PartialShape(const D& dims) {
    int64_t product = 1;
    for (const int64_t size : dims.span()) {
      size < 0 ? append_unknown(size, product) : append_number(size, product);
    }
  }
  constexpr const detail::Dims& raw() const { return dims_; }
  constexpr const Shape& known() const { return plain_; }

 private:
  template <std::integral Dim>
  constexpr void append(Dim size, int64_t& product) {
    const bool unknown = std::is_signed_v<Dim> && size == static_cast<Dim>(-1);
    unknown ? append_unknown(kUnknown, product) : append_number(size, product);
  }

  constexpr void append(PartialInt size, int64_t& product) {
    size.is_number() ? append(size.number(), product) : append_unknown(size.as_size(), product);
  }

  template <class Dim>
  constexpr void append_number(Dim size, int64_t& product) {
    plain_.append(size, product);
    dims_.rank = plain_.rank();
    dims_[dims_.rank - 1] = plain_.dims_[dims_.rank - 1];
  }

  constexpr void append_unknown(int64_t size, int64_t& product) {
    plain_.append(0, product);
    dims_.rank = plain_.rank();
    dims_[dims_.rank - 1] = size;
    plain_.dims_[dims_.rank - 1] = kUnknown;
  }

  Shape plain_;  // Without the symbols.
  detail::Dims dims_;
  bool has_rank_ = true;
};

template <>
struct detail::StandIn<PartialShape> : PartialShape {
  StandIn(const PartialShape& shape) : PartialShape(shape) {}
  KeptDims dims() const { return {std::in_place, known().raw()}; }
};

// A template, so that what merely converts to a PartialShape does not become printable.
template <std::derived_from<PartialShape> S>
void print(detail::Text& text, const S& shape) {
  if (!shape.has_rank()) return text.append("*");
  detail::print_list(text, shape.ok() ? shape.raw().span() : shape.known().dims(), shape.ok());
}

/// Such as "[2, ?, s0]", or "*" for an unknown rank.
inline std::string to_string(const PartialShape& shape) {
  return std::string(detail::Text(shape).view());
}

}  // namespace tenon
