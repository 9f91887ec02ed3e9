// Scalar: one value of any element type, held without loss.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "tenon/core/dtype.h"

namespace tenon {

/// One value of any element type, held without loss, such as the value of a fill.
class Scalar {
 public:
  template <Element T>
  requires std::is_trivially_copyable_v<T> Scalar(T value) : dtype_(dtype_of<T>) {
    std::memcpy(bytes_.data(), &value, sizeof value);
  }

  /// Has no dtype of its own, but is rounded only once to the one that it is used as.
  template <std::same_as<long double> T>
  Scalar(T value) {
    // The x87 format is ten bytes, and the rest is padding.
    std::memcpy(bytes_.data(), &value, std::numeric_limits<T>::digits == 64 ? 10 : sizeof value);
  }

  /// Borrows the characters.
  template <std::convertible_to<std::string_view> T>
  Scalar(const T& text TENON_LIFETIME_BOUND) : dtype_(DType::kString) {
    const std::string_view chars = text;
    std::memcpy(bytes_.data(), &chars, sizeof(std::string_view));
  }

  /// Reads an element of `dtype` at any address.
  static Scalar load(DType dtype, const void* element) {
    if (dtype == DType::kString) return *static_cast<const std::string*>(element);
    Scalar result = false;
    result.dtype_ = dtype;
    std::memcpy(result.bytes_.data(), element, size_of(dtype));
    return result;
  }

  DType dtype() const { return dtype_; }

  /// Whether both have the same dtype and the same bits or characters.
  bool operator==(const Scalar& other) const {
    if (dtype_ != other.dtype_) return false;
    if (dtype_ == DType::kString) return raw<std::string_view>() == other.raw<std::string_view>();
    return bytes_ == other.bytes_;
  }

  /// For tenon's own use: the stored bytes as a T, unconverted.
  template <class T>
  T raw(size_t index = 0) const {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes_.data() + index * sizeof value, sizeof value);
    return value;
  }

 private:
  std::array<std::byte, 16> bytes_ = {};
  DType dtype_ = detail::kNoDType;
};

namespace detail {

/// The exact value of a float of 8 or 16 bits.
inline float widen_small_float(const Scalar& scalar) {
  const Real number = traits_of(scalar.dtype()).format.unpack(scalar.raw<uint16_t>());
  return std::bit_cast<float>(static_cast<uint32_t>(kFloat32Format.pack(number)));
}

/// Calls `visitor` with a real scalar as int64_t, uint64_t, float, double or long double; or with
/// the real part of a complex one.
template <class Visitor>
auto visit_real(const Scalar& scalar, Visitor visitor) {
  if (!is_known(scalar.dtype())) return visitor(scalar.raw<long double>());
  // clang-format off
  switch (scalar.dtype()) {
    case DType::kInt8: case DType::kQInt8: return visitor(int64_t{scalar.raw<int8_t>()});
    case DType::kInt16: return visitor(int64_t{scalar.raw<int16_t>()});
    case DType::kInt32: case DType::kQInt32: return visitor(int64_t{scalar.raw<int32_t>()});
    case DType::kInt64: return visitor(scalar.raw<int64_t>());
    case DType::kBool: case DType::kUInt8:
    case DType::kQUInt8: return visitor(uint64_t{scalar.raw<uint8_t>()});
    case DType::kUInt16: return visitor(uint64_t{scalar.raw<uint16_t>()});
    case DType::kUInt32: return visitor(uint64_t{scalar.raw<uint32_t>()});
    case DType::kUInt64: return visitor(scalar.raw<uint64_t>());
    case DType::kFloat32: case DType::kComplex64: return visitor(scalar.raw<float>());
    case DType::kFloat64: case DType::kComplex128: return visitor(scalar.raw<double>());
    default: return visitor(widen_small_float(scalar));
  }
  // clang-format on
}

/// The imaginary part of a complex scalar.
inline Scalar imaginary_part(const Scalar& scalar) {
  return scalar.dtype() == DType::kComplex64 ? Scalar(scalar.raw<float>(1))
                                             : Scalar(scalar.raw<double>(1));
}

}  // namespace detail

// A template, so that what merely converts to a Scalar does not become printable.
template <std::same_as<Scalar> S>
void print(detail::Text& text, const S& scalar) {
  const detail::Family family = detail::traits_of(scalar.dtype()).family;
  if (family == detail::Family::kBool) return text.append(scalar.template raw<uint8_t>() != 0);
  if (family == detail::Family::kString) {
    const auto chars = scalar.template raw<std::string_view>();
    constexpr size_t kShown = 200;
    return text.append("\"", chars.substr(0, kShown), chars.size() > kShown ? "...\"" : "\"");
  }
  detail::visit_real(scalar, [&](auto number) { text.append(number); });
  if (family == detail::Family::kComplex) {
    const detail::Text imaginary(detail::imaginary_part(scalar));
    text.append(imaginary.view().starts_with('-') ? "" : "+", imaginary.view(), "j");
  }
}

}  // namespace tenon
