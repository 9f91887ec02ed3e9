#include <cstring>
#include <type_traits>

#include "cpu/kernels/pow.h"
#include "math/integer_power.h"
#include "math/one_lane.h"

namespace tenon::detail::cpu {
namespace {

template <class Working, class Stored>
Working read(PowInput input, size_t i) {
  if (input.data != nullptr) {
    Stored element;
    std::memcpy(&element, static_cast<const std::byte*>(input.data) + i * sizeof element,
                sizeof element);
    return static_cast<Working>(element);
  }
  Working value;
  std::memcpy(&value, &input.repeated, sizeof value);
  return value;
}

template <class Working>
[[gnu::noinline]] Working power(Working x, Working y) {
  if constexpr (std::is_integral_v<Working>) {
    return math::integer_power(x, y);
  } else {
    return math::one_lane::power(math::one_lane::Tag<Working>(), x, y);
  }
}

template <class Stored, class Working = Stored>
void pow_each(const PowOutput& out, PowInput base, PowInput exponent) {
  for (size_t i = 0; i < out.count; ++i) {
    const Stored result(power(read<Working, Stored>(base, i), read<Working, Stored>(exponent, i)));
    std::memcpy(static_cast<std::byte*>(out.data) + i * sizeof result, &result, sizeof result);
  }
}

bool has_negative(const std::byte* from, int64_t bytes, int64_t element) {
  for (int64_t i = element - 1; i < bytes; i += element) {
    if (static_cast<int8_t>(from[i]) < 0) return true;
  }
  return false;
}

}  // namespace

constexpr PowKernels kPortablePowKernels{
    pow_each<uint8_t>,  pow_each<uint16_t>,       pow_each<uint32_t>,
    pow_each<uint64_t>, pow_each<float16, float>, pow_each<bfloat16, float>,
    pow_each<float>,    pow_each<double>,         has_negative};

}  // namespace tenon::detail::cpu
