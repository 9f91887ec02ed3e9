// How a conversion reads each dtype as a float or a double, and rounds that to the result's dtype.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cuda/kernels/device.h"
#include "cuda/kernels/lanes.h"
#include "tenon/core/dtype.h"

namespace tenon::detail::cuda {

/// Every value of every 8-bit float, as a bfloat16, which holds them all.
struct Float8Values {
  /// The dtypes come in two runs.
  static constexpr size_t row_of(DType dtype) {
    const auto from = [dtype](DType first) {
      return static_cast<size_t>(dtype) - static_cast<size_t>(first);
    };
    return dtype < DType::kFloat8E3M4 ? from(DType::kFloat8E4M3FN) : 2 + from(DType::kFloat8E3M4);
  }

  constexpr Float8Values() {
    for (size_t i = 0; i < kDTypeTraits.size(); ++i) {
      if (kDTypeTraits[i].family != Family::kFloat || kDTypeTraits[i].size != 1) continue;
      for (size_t bits = 0; bits < 256; ++bits) {
        rows[row_of(static_cast<DType>(i))][bits] =
            static_cast<uint16_t>(bfloat16::kFormat.pack(kDTypeTraits[i].format.unpack(bits)));
      }
    }
  }

  uint16_t rows[8][256] = {};
};

TENON_DEVICE_TABLE Float8Values kFloat8Values;

// Rounding twice can go wrong only if the first rounding lands on a tie of the second. These two
// take an inexact number to a neighbour that is odd, which is never such a tie.

TENON_DEVICE float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const auto back = static_cast<double>(nearest);
  if (!(back < value || back > value)) return nearest;
  const bool is_too_large = (back > value) == (value > 0);
  return bits_as<float>((bits_as<uint32_t>(nearest) - (is_too_large ? 1 : 0)) | 1);
}

template <class Integer>
TENON_DEVICE double round_to_odd(Integer value) {
  constexpr Integer kDropped = 0x7ff;  // What 53 bits may not reach.
  const Integer high = value >> 53;
  const bool is_exact = high == 0 || high == ~Integer{0} || (value & kDropped) == 0;
  return static_cast<double>(is_exact ? value : (value & ~kDropped) | (kDropped + 1));
}

/// The dtypes of a conversion. Each visit is given a function of one element, so that a thread
/// chooses once for all of its elements.
struct Conversion {
  /// Calls visit(widen), where widen(word) is the Value nearest to an element of the source. A
  /// double that will be narrowed is rounded to odd instead.
  template <class Value, class Word, class Visit>
  TENON_DEVICE void with_widening(Visit visit) const {
    using Signed = std::make_signed_t<Word>;
    const auto as = [&](auto read) {
      visit([&](Word word) { return static_cast<Value>(read(word)); });
    };
    if constexpr (sizeof(Word) == 1) {
      if (family == Family::kBool) return as([](Word word) { return word != 0 ? 1.0F : 0.0F; });
      if (family == Family::kFloat) {
        const uint16_t* const row = kFloat8Values.rows[Float8Values::row_of(from)];
        return as([row](Word word) { return Lane<bfloat16>::widen(row[word]); });
      }
    } else if constexpr (sizeof(Word) == 2) {
      if (from == DType::kFloat16) return as([](Word word) { return Lane<float16>::widen(word); });
      if (family == Family::kFloat)
        return as([](Word word) { return Lane<bfloat16>::widen(word); });
    } else if constexpr (sizeof(Word) == 4) {
      if (family == Family::kFloat) return as([](Word word) { return bits_as<float>(word); });
    } else if constexpr (sizeof(Value) == 8) {
      if (family == Family::kFloat) return as([](Word word) { return bits_as<double>(word); });
      if (to != DType::kFloat64) {
        return as([this](Word word) {
          return family == Family::kSigned ? round_to_odd(static_cast<Signed>(word))
                                           : round_to_odd(word);
        });
      }
    }
    if (family == Family::kSigned) return as([](Word word) { return static_cast<Signed>(word); });
    as([](Word word) { return word; });
  }

  /// Calls visit(narrow), where narrow(value) is the bits of an element of the result.
  template <class Value, class Visit>
  TENON_DEVICE void with_narrowing(Visit visit) const {
    if constexpr (sizeof(Value) == 8) {
      if (to == DType::kFloat64) return visit([](double value) { return plain_bits(value); });
    }
    if (to == DType::kFloat32) {
      return visit([](Value value) { return plain_bits(static_cast<float>(value)); });
    }
    if (to == DType::kFloat16) return visit([](Value value) { return halve<float16>(value); });
    visit([](Value value) { return halve<bfloat16>(value); });
  }

  DType to;
  DType from;
  Family family;  // Of `from`, and so is the size.
  uint8_t size;

 private:
  // Every NaN becomes the positive quiet one.
  TENON_DEVICE static uint32_t plain_bits(float value) {
    return std::isnan(value) ? 0x7fc00000 : bits_as<uint32_t>(value);
  }
  TENON_DEVICE static uint64_t plain_bits(double value) {
    return std::isnan(value) ? uint64_t{0x7ff8} << 48 : bits_as<uint64_t>(value);
  }

  template <class Half, class Value>
  TENON_DEVICE static uint16_t halve(Value value) {
    if constexpr (sizeof(Value) == 8) {
      return halve<Half>(round_to_odd(value));
    } else {
      return Lane<Half>::narrow(bits_as<float>(plain_bits(value)));
    }
  }
};

}  // namespace tenon::detail::cuda
