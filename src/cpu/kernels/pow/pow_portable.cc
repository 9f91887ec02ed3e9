// The kernels of pow for processors whose vectors have no fused multiply-add.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "cpu/kernels/pow/pow.h"
#include "math/integer_power.h"
#include "math/portable_lanes.h"

namespace tenon::detail::cpu {
namespace {

using math::portable::Lanes;
using math::portable::Tag;

template <class Working, class Stored>
Working read(DenseInput input, size_t i) {
  if (input.data == nullptr) {
    Working value;
    std::memcpy(&value, &input.repeated, sizeof value);
    return value;
  }
  Stored element;
  std::memcpy(&element, static_cast<const std::byte*>(input.data) + i * sizeof element,
              sizeof element);
  return static_cast<Working>(element);
}

template <class Stored>
void write(const DenseOutput& out, size_t i, Stored result) {
  std::memcpy(static_cast<std::byte*>(out.data) + i * sizeof result, &result, sizeof result);
}

template <class T>
void pow_integers(const DenseOutput& out, DenseInput base, DenseInput exponent) {
  for (size_t i = 0; i < out.count; ++i) {
    write(out, i, math::integer_power(read<T, T>(base, i), read<T, T>(exponent, i)));
  }
}

template <class T>
[[gnu::noinline]] Lanes<T> raise(const Lanes<T>& x, const Lanes<T>& y) {
  const Tag<T> d;
  if (AllTrue(d, has_shortcut(d, y))) return with_shortcuts(d, x, y, x);
  return power(d, x, y);
}

template <class Stored, class Working = Stored, class Exponent = Stored>
void pow_floats(const DenseOutput& out, DenseInput base, DenseInput exponent) {
  constexpr size_t kLanes = Lanes<Working>::kCount;
  for (size_t first = 0; first < out.count; first += kLanes) {
    const size_t count = std::min(kLanes, out.count - first);
    const auto load = [&]<class T>(DenseInput input, T /*tag*/) {
      std::array<Working, kLanes> values = {};
      for (size_t i = 0; i < count; ++i) values[i] = read<Working, T>(input, first + i);
      std::fill(values.begin() + count, values.end(), values[0]);
      return std::bit_cast<Lanes<Working>>(values);
    };
    const Lanes<Working> result = raise(load(base, Stored()), load(exponent, Exponent()));
    for (size_t i = 0; i < count; ++i) write(out, first + i, Stored(result[i]));
  }
}

bool has_negative(const std::byte* from, int64_t bytes, int64_t element) {
  for (int64_t i = element - 1; i < bytes; i += element) {
    if (static_cast<int8_t>(from[i]) < 0) return true;
  }
  return false;
}

}  // namespace

constexpr PowKernels kPortablePowKernels{pow_integers<uint8_t>,
                                         pow_integers<uint16_t>,
                                         pow_integers<uint32_t>,
                                         pow_integers<uint64_t>,
                                         pow_floats<float16, float>,
                                         pow_floats<bfloat16, float>,
                                         pow_floats<float>,
                                         pow_floats<double>,
                                         pow_floats<float16, float, float>,
                                         pow_floats<bfloat16, float, float>,
                                         has_negative,
                                         nullptr};

}  // namespace tenon::detail::cpu
