// PartialValues: what inference knows of the elements of a small integer tensor.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>

#include "tenon/core/partial_int.h"
#include "tenon/core/partial_shape.h"

namespace tenon {

/// The elements of a small integer tensor, in row-major order. Each is a number, a symbol or
/// kUnknown. An empty list says nothing, and a list of more than kCapacity becomes empty.
class PartialValues {
 public:
  /// Enough for a number before and after each axis, as paddings have.
  static constexpr size_t kCapacity = size_t{2} * kMaxRank;

  constexpr PartialValues() = default;

  template <std::convertible_to<PartialInt>... Value>
  constexpr PartialValues(Value... values)
      : PartialValues(std::array<PartialInt, sizeof...(Value)>{values...}) {}

  /// In a range of plain integers, -1 is a known number.
  template <std::ranges::sized_range R>
  requires std::convertible_to<std::ranges::range_value_t<R>, PartialInt>
  constexpr PartialValues(const R& values) {
    if (static_cast<size_t>(std::ranges::size(values)) > kCapacity) return;
    for (const auto value : values) push_back(value);
  }

  /// The vector that holds a shape's dimensions, as a Shape operator gives.
  constexpr PartialValues(const PartialShape& shape) {
    for (int axis = 0; axis < shape.raw().rank; ++axis) push_back(shape[axis]);
  }

  /// The same for a shape that is all known.
  template <std::same_as<Shape> S>
  constexpr PartialValues(const S& shape) : PartialValues(PartialShape(shape)) {}

  constexpr bool empty() const { return size_ == 0; }
  constexpr size_t size() const { return size_; }

  /// kUnknown past the end, and so everywhere in an empty list.
  constexpr PartialInt operator[](size_t i) const {
    return i < size_ ? PartialInt(kinds_[i], numbers_[i]) : PartialInt();
  }

  constexpr bool operator==(const PartialValues&) const = default;

  /// For tenon's own use. There must be room.
  constexpr void push_back(PartialInt value) {
    numbers_[size_] = value.number_;
    kinds_[size_++] = value.kind_;
  }

 private:
  // Two arrays, since one of PartialInt would be nearly half padding, and every type is copied.
  std::array<int64_t, kCapacity> numbers_ = {};
  std::array<PartialInt::Kind, kCapacity> kinds_ = {};
  size_t size_ = 0;
};

// A template, so that what merely converts to PartialValues does not become printable.
template <std::same_as<PartialValues> T>
void print(detail::Text& text, const T& values) {
  text.append("[");
  for (size_t i = 0; i < values.size(); ++i) text.append(i == 0 ? "" : ", ", values[i]);
  text.append("]");
}

}  // namespace tenon
