#include "ops/scalars.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>

namespace tenon::detail {
namespace {

using detail::unpack;

// From its bits, since arithmetic on it would depend on the caller's float modes.
Real unpack(long double value) {
  constexpr int kDigits = std::numeric_limits<long double>::digits;
  static_assert(kDigits == 53 || kDigits == 64 || kDigits == 113);
  if constexpr (kDigits == 53) return unpack(static_cast<double>(value));
  const Scalar stored(value);
  const auto low = stored.raw<uint64_t>(0);
  const auto high = stored.raw<uint64_t>(1);
  const uint64_t head = kDigits == 64 ? high : high >> 48;
  const int octave = static_cast<int>(head & 0x7fff);
  const uint64_t leading_one = octave == 0 ? 0 : uint64_t{1} << 63;
  Real number{.significand = kDigits == 64 ? low : leading_one | high << 16 >> 1 | low >> 49,
              .exponent = std::max(octave, 1) - 16383 - 63,
              .negative = (head >> 15) != 0,
              .truncated = kDigits == 113 && low << 15 != 0};
  if (octave == 0x7fff) {
    number.kind = number.significand << 1 == 0 && !number.truncated ? Real::kInfinite : Real::kNan;
  }
  return number;
}

[[gnu::flatten, gnu::always_inline]] inline Real real_part(const Scalar& value) {
  return visit_real(value, [](auto number) { return unpack(number); });
}

/// The magnitude, if the number is whole and that fits.
std::optional<uint64_t> whole_magnitude(const Real& number) {
  if (number.kind != Real::kFinite || number.truncated) return std::nullopt;
  if (number.significand == 0) return 0;
  if (number.exponent > std::countl_zero(number.significand) ||
      -number.exponent > std::countr_zero(number.significand)) {
    return std::nullopt;
  }
  return number.exponent < 0 ? number.significand >> -number.exponent
                             : number.significand << number.exponent;
}

struct Conversion {
  template <class... Part>
  TENON_COLD Status refuse(Part... reason) const {
    return invalid(op, ": ", argument, " ", value, " does not fit ", dtype, ", which ", reason...);
  }

  Status to_integer(uint64_t& bits) const {
    const DTypeTraits& traits = traits_of(dtype);
    const uint64_t all_ones = ~uint64_t{0} >> (64 - 8 * traits.size);
    const bool is_signed = traits.family == Family::kSigned;
    const uint64_t most = traits.family == Family::kBool ? 1 : is_signed ? all_ones / 2 : all_ones;
    const uint64_t most_negative = is_signed ? most + 1 : 0;
    const Real number = real_part(value);
    const std::optional<uint64_t> magnitude = whole_magnitude(number);
    if (!magnitude || *magnitude > (number.negative ? most_negative : most)) {
      return refuse("holds whole numbers in [", static_cast<int64_t>(0 - most_negative), ", ", most,
                    "]");
    }
    bits = (number.negative ? 0 - *magnitude : *magnitude) & all_ones;
    return {};
  }

  Status to_float(const Scalar& part, uint64_t& bits) const {
    const FloatFormat format = traits_of(dtype).format;
    const Real number = real_part(part);
    bits = format.pack(number);
    if (format.unpack(bits).kind == number.kind) return {};
    if (format.specials == Specials::kFnu)
      return refuse("holds powers of two from 2^-127 to 2^127");
    const auto largest =
        std::bit_cast<double>(kFloat64Format.pack(format.unpack(format.overflow() - 1)));
    return refuse("holds magnitudes up to ", largest,
                  format.has_infinity() ? "" : " and has no infinity");
  }

  const char* op;
  const char* argument;
  const Scalar& value;
  DType dtype;
};

}  // namespace

Status to_element(const char* op, const char* argument, const Scalar& value, DType dtype,
                  Pattern& bits) {
  const Family from = traits_of(value.dtype()).family;
  if (dtype == DType::kFloat32 && from != Family::kComplex && from != Family::kString) {
    // The commonest case, where knowing the format lets the compiler drop most of the work.
    bits = {kFloat32Format.pack(real_part(value)), 0};
    if ((bits[0] & ~kFloat32Format.sign_bit()) != kFloat32Format.overflow()) return {};
  }
  const Conversion conversion{op, argument, value, dtype};
  const Family to = traits_of(dtype).family;
  bits = {};
  if (to == Family::kString) return conversion.refuse("holds text");
  if (from == Family::kString) return conversion.refuse("holds numbers, not strings");
  if (to == Family::kComplex) {
    TENON_TRY(conversion.to_float(value, bits[0]));
    if (from == Family::kComplex) TENON_TRY(conversion.to_float(imaginary_part(value), bits[1]));
    if (dtype == DType::kComplex64) bits = {bits[0] | bits[1] << 32, 0};
    return {};
  }
  if (from == Family::kComplex) return conversion.refuse("holds real numbers, not complex ones");
  return to == Family::kFloat ? conversion.to_float(value, bits[0])
                              : conversion.to_integer(bits[0]);
}

Status to_pow_operand(const char* argument, const Scalar& value, DType dtype, uint64_t& bits) {
  const DType working =
      dtype == DType::kFloat16 || dtype == DType::kBFloat16 ? DType::kFloat32 : dtype;
  bits = value.raw<uint64_t>();
  if (value.dtype() == working) return {};
  Pattern element;
  TENON_TRY(to_element("pow", argument, value, working, element));
  bits = element[0];
  const Family from = traits_of(value.dtype()).family;
  const DTypeTraits& to = traits_of(working);
  if (to.family == Family::kFloat && (from == Family::kSigned || from == Family::kUnsigned) &&
      whole_magnitude(to.format.unpack(bits)) != whole_magnitude(real_part(value))) {
    return invalid("pow: ", argument, " ", value, " would change when rounded to ", working,
                   "; pass a floating-point number if that is meant");
  }
  return {};
}

}  // namespace tenon::detail
