// The operators as plain loops over bytes. They share no logic with the library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "tenon/core/scalar.h"
#include "tenon/core/side.h"
#include "tenon/core/view.h"

namespace tenon::test {

/// A tensor's elements in row-major order.
using Bytes = std::vector<std::byte>;
using Sizes = std::vector<int64_t>;

// clang-format off
inline constexpr std::array kFloatDTypes{
    DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64};
inline constexpr std::array kPowDTypes{
    DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64,
    DType::kInt8, DType::kUInt8, DType::kInt16, DType::kUInt16,
    DType::kInt32, DType::kUInt32, DType::kInt64, DType::kUInt64};
inline constexpr std::array kDTypeOfEachSize{
    DType::kUInt8, DType::kInt16, DType::kFloat32, DType::kInt64, DType::kComplex128};
// clang-format on

/// All but strings.
inline constexpr auto kPlainDTypes = [] {
  std::array<DType, static_cast<size_t>(detail::kNoDType) - 1> dtypes{};
  for (size_t i = 0; i < dtypes.size(); ++i) {
    dtypes[i] = static_cast<DType>(i < static_cast<size_t>(DType::kString) ? i : i + 1);
  }
  return dtypes;
}();

constexpr bool is_float(DType dtype) {
  return dtype >= DType::kFloat16 && dtype <= DType::kFloat64;
}

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  const std::span bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
Bytes bytes_of(std::initializer_list<T> values) {
  return bytes_of(std::vector<T>(values));
}

template <class T>
T element(const Bytes& bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

/// Zero, except in the one dtype that has none.
inline Scalar zero_bits(DType dtype) {
  return Scalar::load(dtype, std::array<uint64_t, 2>{}.data());
}

constexpr bool is_convertible(DType dtype) {
  return dtype != DType::kComplex64 && dtype != DType::kComplex128 && dtype != DType::kString;
}

inline Sizes sizes_of(const Shape& shape) { return {shape.dims().begin(), shape.dims().end()}; }

/// Each element's address, in row-major order.
std::vector<const std::byte*> addresses(const View& view);

Bytes gather(const View& view);

/// Stores `values` in the layout of `view`, but with the first element at `first`.
void scatter(std::byte* first, const View& view, const Bytes& values);

namespace reference {

uint32_t crc32c(std::span<const std::byte> bytes, uint32_t crc = 0);

Bytes repeat(const Bytes& value, int64_t count);
Bytes broadcast(const View& input, const Shape& shape);

/// Pack or concat, which differ only in their shapes. `axis` is not negative.
Bytes join(std::span<const View> inputs, int axis);

/// Unpack or split. `axis` is not negative.
std::vector<Bytes> cut(std::span<const MutableView> outs, const View& input, int axis);

Bytes pad(const Shape& shape, std::span<const View> inputs, const Bytes& padding,
          Side side = Side::kEnd);

/// Rounds each element once.
Bytes convert(DType to, DType from, const Bytes& values);

/// Takes a scale and a shift, of the arithmetic dtype, for each element.
Bytes convert(DType to, DType from, const Bytes& values, const Bytes& scales, const Bytes& shifts);

Bytes integer_pow(DType dtype, const Bytes& bases, const Bytes& exponents);

}  // namespace reference
}  // namespace tenon::test
