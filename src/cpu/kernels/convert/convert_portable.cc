// The kernel of convert for processors whose vectors have neither fused multiply-add nor float16.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <span>

#include "cpu/kernels/convert/convert.h"
#include "math/portable_lanes.h"
#include "plan/elementwise.h"

namespace tenon::detail::cpu {
namespace {

using math::portable::Lanes;

template <class T>
T load(const void* elements, size_t i) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(elements) + i * sizeof value, sizeof value);
  return value;
}

/// Rounds once to any of the results.
template <class To, class From>
To rounded(const Conversion& conversion, size_t i) {
  if constexpr (std::is_same_v<From, bool>) {
    return To(load<uint8_t>(conversion.input, i) != 0);
  } else if constexpr (std::is_same_v<From, Float8>) {
    const Real number =
        traits_of(conversion.from).format.unpack(load<uint8_t>(conversion.input, i));
    return To(std::bit_cast<double>(kFloat64Format.pack(number)));
  } else if constexpr (std::is_class_v<From>) {
    return To(static_cast<float>(load<From>(conversion.input, i)));
  } else if constexpr (std::is_integral_v<From> && sizeof(From) == 8 && std::is_same_v<To, float>) {
    // Clang vectorises the plain cast on AArch64 by way of double, which rounds twice.
    const uint64_t bits = kFloat32Format.pack(unpack(load<From>(conversion.input, i)));
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else {
    return To(load<From>(conversion.input, i));
  }
}

template <class To>
[[gnu::noinline]] void read(std::span<To> values, const Conversion& conversion, size_t first) {
  visit_source(conversion.from, [&]<class From>(From) {
    for (To& value : values) value = rounded<To, From>(conversion, first++);
  });
}

template <class T>
Lanes<T> read(DenseInput input, size_t first, size_t count) {
  std::array<T, Lanes<T>::kCount> values = {};
  for (size_t i = 0; i < count; ++i) {
    values[i] =
        input.data == nullptr ? load<T>(&input.repeated, 0) : load<T>(input.data, first + i);
  }
  return std::bit_cast<Lanes<T>>(values);
}

template <class To, class T>
void write(const DenseOutput& out, std::span<T> values, size_t first) {
  for (const T value : values) {
    // NOLINTNEXTLINE(misc-redundant-expression)
    const To result = value == value ? To(value) : To(std::numeric_limits<float>::quiet_NaN());
    std::memcpy(static_cast<std::byte*>(out.data) + first++ * sizeof result, &result,
                sizeof result);
  }
}

/// Passes each element through a T.
template <class T, class To>
void convert_as(const DenseOutput& out, const Conversion& conversion) {
  constexpr size_t kBlock = Lanes<std::conditional_t<std::is_class_v<T>, float, T>>::kCount;
  for (size_t first = 0; first < out.count; first += kBlock) {
    std::array<T, kBlock> block = {};
    const std::span<T> values(block.data(), std::min(kBlock, out.count - first));
    read(values, conversion, first);
    if constexpr (!std::is_class_v<T>) {
      if (conversion.scaled) {
        block = std::bit_cast<decltype(block)>(
            MulAdd(std::bit_cast<Lanes<T>>(block), read<T>(conversion.scale, first, values.size()),
                   read<T>(conversion.shift, first, values.size())));
      }
    }
    write<To>(out, values, first);
  }
}

template <class To>
void convert_to(const DenseOutput& out, const Conversion& conversion) {
  if (!conversion.scaled) return convert_as<To, To>(out, conversion);
  arithmetic_dtype(conversion.to, conversion.from) == DType::kFloat64
      ? convert_as<double, To>(out, conversion)
      : convert_as<float, To>(out, conversion);
}

}  // namespace

void convert_portably(const DenseOutput& out, const Conversion& conversion) {
  if (conversion.to == DType::kFloat16) return convert_to<float16>(out, conversion);
  if (conversion.to == DType::kBFloat16) return convert_to<bfloat16>(out, conversion);
  if (conversion.to == DType::kFloat32) return convert_to<float>(out, conversion);
  convert_to<double>(out, conversion);
}

}  // namespace tenon::detail::cpu
