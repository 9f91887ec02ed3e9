// Pow's kernels for an exponent of another dtype than the base, which each thread converts as it
// reads. Both take any layout.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/kernels/convert_lanes.h"
#include "cuda/kernels/device.h"
#include "cuda/kernels/pow.h"
#include "math/integer_power.h"

namespace tenon::detail::cuda {

/// Calls visit(Word()) with the unsigned type of this many bytes.
template <class Visit>
TENON_DEVICE auto with_word(uint32_t size, Visit visit) {
  if (size == 8) return visit(uint64_t{});
  if (size == 4) return visit(uint32_t{});
  if (size == 2) return visit(uint16_t{});
  return visit(uint8_t{});
}

template <class T>
struct MixedFloatPowKernel {
  using Shared = Raiser<T, Reciprocal::kPortable>;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& raiser) const {
    raiser.prepare(block);
    block.phase([&](uint32_t thread) {
      TENON_NO_UNROLL
      for (uint32_t step = 0; step < VectorOrder::kSteps; ++step) {
        const uint64_t vector = order.vector<kLanes>(block.index(), thread, step);
        if (vector < out.vectors()) out.write(vector, raise(raiser, vector));
      }
    });
  }

  Sequence out;
  Sequence base;
  Sequence exponent;
  Conversion conversion;  // From the exponent's dtype to that of the arithmetic.
  VectorOrder order;

 private:
  using Stored = typename Lane<T>::Stored;
  using Value = typename Lane<T>::Value;
  static constexpr uint32_t kLanes = Values<T>::kLanes;

  TENON_DEVICE Vector<Stored> raise(const Shared& raiser, uint64_t vector) const {
    const auto x = Values<T>::of(bits_as<Vector<uint32_t>>(base.read<Stored>(vector)));
    Values<T> y;
    const uint32_t odd_lanes = with_word(
        conversion.size, [&](auto word) { return read_exponents<decltype(word)>(vector, y); });
    const auto powers = Values<T>::of(raiser.raise(x, y));
    // Rounding makes a large odd exponent even, so the sign comes from the integer itself.
    return bits_as<Vector<Stored>>(Values<T>::gather([&](uint32_t i) {
      const Value power = powers.lanes[i];
      return (odd_lanes >> i & 1) != 0 && !std::isnan(power) ? std::copysign(power, x.lanes[i])
                                                             : power;
    }));
  }

  /// Sets `y` to the exponents of one vector of bases. Gives a bit for each that is an odd integer.
  template <class Word>
  TENON_DEVICE uint32_t read_exponents(uint64_t vector, Values<T>& y) const {
    constexpr uint32_t kOwnLanes = Vector<Word>::kLanes;
    Word words[kLanes] = {};
    if constexpr (kOwnLanes <= kLanes) {
      TENON_UNROLL
      for (uint32_t part = 0; part < kLanes / kOwnLanes; ++part) {
        const Vector<Word> some = exponent.read<Word>(vector * (kLanes / kOwnLanes) + part);
        TENON_UNROLL
        for (uint32_t i = 0; i < kOwnLanes; ++i) words[part * kOwnLanes + i] = some.lanes[i];
      }
    } else {
      // Several threads share a vector. Registers cannot be indexed, so each tries every lane.
      const Vector<Word> shared = exponent.read<Word>(vector / (kOwnLanes / kLanes));
      TENON_UNROLL
      for (uint32_t i = 0; i < kOwnLanes; ++i) {
        if (i / kLanes == vector % (kOwnLanes / kLanes)) words[i % kLanes] = shared.lanes[i];
      }
    }
    uint32_t odd_lanes = 0;
    conversion.with_widening<std::conditional_t<sizeof(Word) == 8, double, Value>, Word>(
        [&](auto widen) {
          TENON_UNROLL
          for (uint32_t i = 0; i < kLanes; ++i) {
            y.lanes[i] = static_cast<Value>(widen(words[i]));
            odd_lanes |= static_cast<uint32_t>(words[i] & 1) << i;
          }
        });
    return conversion.family == Family::kFloat ? 0 : odd_lanes;
  }
};

/// An integer base, of any dtype. A thread takes one element at a time.
struct MixedIntegerPowKernel {
  using Shared = NoShared;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& /*shared*/) const {
    block.phase([&](uint32_t thread) {
      const uint64_t stride = uint64_t{block.count()} * kThreads;
      for (uint64_t i = uint64_t{block.index()} * kThreads + thread; i < count; i += stride) {
        const PerOperand<3> at = places.offsets(i);
        const Element x = read(base + at[1], of_base);
        const Element y = read(exponent + at[2], of_exponent);
        const bool is_float = of_exponent.family == Family::kFloat;
        const bool is_exact = !is_float || math::is_natural(y.value);
        const double power = is_exact ? 0 : whole_power(x.value, y.value);
        if (first_misfit != nullptr) {
          if (power < math::least_misfit(of_base.size, of_base.family == Family::kSigned)) continue;
          return atomic_min(first_misfit, i);
        }
        const uint64_t times = is_float && is_exact ? math::as_integer_exponent(y.value) : y.bits;
        uint64_t bits = is_exact ? math::integer_power(x.bits, times) : math::truncated(power);
        for (uint32_t byte = 0; byte < of_base.size; ++byte, bits >>= 8) {
          store(out + at[0] + byte, static_cast<uint8_t>(bits));
        }
      }
    });
  }

  std::byte* out;
  const std::byte* base;
  const std::byte* exponent;
  Conversion of_base;  // Both to float64.
  Conversion of_exponent;
  uint64_t* first_misfit;  // If not null, it is lowered to each misfit, and `out` is left alone.
  uint64_t count;
  Indexer<3> places;

 private:
  struct Element {
    uint64_t bits;
    double value;
  };

  TENON_DEVICE static Element read(const std::byte* from, const Conversion& conversion) {
    return with_word(conversion.size, [&](auto word) {
      exchange_bytes<false>(const_cast<std::byte*>(from), word);
      Element element{word, 0};
      conversion.with_widening<double, decltype(word)>(
          [&](auto widen) { element.value = widen(word); });
      return element;
    });
  }
};

}  // namespace tenon::detail::cuda
