// PartialInt: one dimension or one element, as inference knows it.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "tenon/core/shape.h"

namespace tenon {

/// One dimension or one element, as inference knows it: a number, a symbol or kUnknown.
class PartialInt {
 public:
  constexpr PartialInt() = default;
  constexpr PartialInt(detail::Unknown /*tag*/) {}

  /// A number, even if it is -1. One above 2^63 - 1 is taken as unknown.
  template <std::integral T>
  constexpr PartialInt(T number) {
    if (std::is_signed_v<T> || static_cast<int64_t>(number) >= 0) {
      *this = {Kind::kNumber, static_cast<int64_t>(number)};
    }
  }

  constexpr bool is_number() const { return kind_ == Kind::kNumber; }
  constexpr bool is_symbol() const { return kind_ == Kind::kSymbol; }

  /// The number, or the one that `symbol` was given.
  constexpr int64_t number() const { return number_; }

  /// Whether the same is known of both. Two that are kUnknown may still differ when the graph runs.
  constexpr bool operator==(const PartialInt&) const = default;

  /// For tenon's own use: from and to a size of `Dims`, which is never a negative number.
  static constexpr PartialInt of_size(int64_t size) {
    if (size == kUnknown) return {};
    return size >= 0 ? PartialInt(size) : PartialInt(Kind::kSymbol, detail::flip_symbol(size));
  }
  constexpr int64_t as_size() const {
    return is_number() ? number_ : is_symbol() ? detail::flip_symbol(number_) : kUnknown;
  }

 private:
  friend class PartialValues;
  friend constexpr PartialInt symbol(uint32_t number);

  enum class Kind : uint8_t { kNothing, kNumber, kSymbol };

  constexpr PartialInt(Kind kind, int64_t number) : number_(number), kind_(kind) {}

  int64_t number_ = 0;
  Kind kind_ = Kind::kNothing;
};

/// An integer that is not known, but is the same wherever this symbol appears, such as a batch
/// size. Its name is the caller's to keep: symbol(0) prints as "s0".
constexpr PartialInt symbol(uint32_t number) { return {PartialInt::Kind::kSymbol, number}; }

// A template, so that what merely converts to a PartialInt does not become printable.
template <std::same_as<PartialInt> T>
void print(detail::Text& text, const T& value) {
  if (value.is_symbol()) text.append("s");
  value == kUnknown ? text.append("?") : text.append(value.number());
}

}  // namespace tenon
