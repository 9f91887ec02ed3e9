// PartialShape: a shape of which some dimensions, or even the rank, are unknown.
#pragma once

#include <concepts>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>

#include "tenon/core/shape.h"

namespace tenon {

/// A shape of which some dimensions, or even the rank, are unknown.
/// Like a Shape, a bad one is refused by the first function that is given it.
class PartialShape {
 public:
  /// Any may be kUnknown.
  template <std::integral... Dim>
  constexpr PartialShape(Dim... dims) : shape_(dims...), known_(known_size(dims)...) {}

  template <std::ranges::sized_range R>
  requires std::integral<std::ranges::range_value_t<R>>
  constexpr PartialShape(const R& dims) : shape_(dims) {
    int64_t product = 1;
    for (const auto size : dims) known_.append(known_size(size), product);
  }

  /// A bad Shape stays bad: its -1 does not become kUnknown.
  constexpr PartialShape(const Shape& shape) : shape_(shape), known_(shape) {}

  static constexpr PartialShape unknown_rank() {
    PartialShape result;
    result.has_rank_ = false;
    return result;
  }

  constexpr bool has_rank() const { return has_rank_; }

  /// Empty if the rank is unknown.
  constexpr std::span<const int64_t> dims() const& TENON_LIFETIME_BOUND { return shape_.dims(); }
  constexpr detail::KeptDims dims() const&& { return {std::in_place, raw()}; }

  constexpr bool ok() const { return known_.ok(); }
  constexpr bool operator==(const PartialShape&) const = default;

  /// Says why the shape is bad, after the words in `subject`.
  template <class... Part>
  Status refusal(Part... subject) const {
    return known_.refusal_showing(*this, subject...);
  }

  /// For tenon's own use: the sizes, and the same with 0 for each unknown one.
  constexpr const detail::Dims& raw() const { return shape_.raw(); }
  constexpr const Shape& known() const { return known_; }

 private:
  template <class Dim>
  static constexpr Dim known_size(Dim size) {
    return std::is_signed_v<Dim> && size == static_cast<Dim>(kUnknown) ? 0 : size;
  }

  Shape shape_;
  Shape known_;
  bool has_rank_ = true;
};

template <>
struct detail::StandIn<PartialShape> : PartialShape {
  StandIn(const PartialShape& shape) : PartialShape(shape) {}
  KeptDims dims() const { return {std::in_place, raw()}; }
};

// A template, so that what merely converts to a PartialShape does not become printable.
template <std::derived_from<PartialShape> S>
void print(detail::Text& text, const S& shape) {
  if (!shape.has_rank()) return text.append("*");
  detail::print_list(text, shape.dims(), shape.ok());
}

/// Such as "[2, ?]", or "*" for an unknown rank.
inline std::string to_string(const PartialShape& shape) {
  return std::string(detail::Text(shape).view());
}

}  // namespace tenon
