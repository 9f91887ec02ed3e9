// Conversion by way of long double, which holds every source exactly.
#include <algorithm>
#include <cmath>
#include <limits>

#include "support/exact_fma.h"
#include "support/reference.h"

namespace tenon::test::reference {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

long double value_of(DType dtype, const std::byte* element) {
  if (dtype == DType::kBool) return *element == std::byte{0} ? 0 : 1;
  return detail::visit_real(Scalar::load(dtype, element),
                            [](auto number) { return static_cast<long double>(number); });
}

uint64_t nearest_bits(long double value, DType dtype) {
  const int mantissa = detail::traits_of(dtype).format.mantissa_bits;
  const int width = 8 * static_cast<int>(size_of(dtype));
  const int bias = (1 << (width - 2 - mantissa)) - 1;
  const uint64_t infinity = static_cast<uint64_t>(2 * bias + 1) << mantissa;
  if (std::isnan(value)) return infinity | uint64_t{1} << (mantissa - 1);
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (width - 1) : 0;
  if (value == 0) return sign;
  const int octave = std::max(std::ilogb(value), 1 - bias);
  if (octave > bias) return sign | infinity;
  const auto units =
      static_cast<uint64_t>(std::rint(std::ldexp(std::abs(value), mantissa - octave)));
  return sign | ((static_cast<uint64_t>(octave + bias - 1) << mantissa) + units);
}

template <class T>
Bytes multiply_and_add(const Bytes& values, const Bytes& scales, const Bytes& shifts) {
  std::vector<T> sums(values.size() / sizeof(T));
  for (size_t i = 0; i < sums.size(); ++i) {
    sums[i] = exact_fma(element<T>(values, i), element<T>(scales, i), element<T>(shifts, i));
  }
  return bytes_of(sums);
}

}  // namespace

Bytes convert(DType to, DType from, const Bytes& values) {
  Bytes results(values.size() / size_of(from) * size_of(to));
  for (size_t i = 0; i * size_of(from) < values.size(); ++i) {
    const uint64_t bits = nearest_bits(value_of(from, &values[i * size_of(from)]), to);
    std::memcpy(&results[i * size_of(to)], &bits, size_of(to));
  }
  return results;
}

Bytes convert(DType to, DType from, const Bytes& values, const Bytes& scales, const Bytes& shifts) {
  const bool wide = to == DType::kFloat64 || from == DType::kFloat64;
  const DType arithmetic = wide ? DType::kFloat64 : DType::kFloat32;
  const auto fma = wide ? multiply_and_add<double> : multiply_and_add<float>;
  return convert(to, arithmetic, fma(convert(arithmetic, from, values), scales, shifts));
}

}  // namespace tenon::test::reference
