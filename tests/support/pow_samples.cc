#include "support/pow_samples.h"

#include <cstring>

namespace tenon::test {
namespace {

/// The C library's log2 differs between platforms in its last bit.
double portable_log2(double x) {
  int octave = 0;
  double mantissa = std::frexp(x, &octave);
  if (mantissa < 0.7) {
    mantissa *= 2;
    --octave;
  }
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 23; odd > 0; odd -= 2) series = series * (s * s) + 1.0 / odd;
  return octave + 2.8853900817779268 * s * series;
}

struct Pair {
  double base;
  double exponent;
};

class FloatSampler {
 public:
  FloatSampler(DType dtype, Random& random)
      : precision_(precision_of(dtype)), specials_(special_values(dtype)), random_(random) {}

  // Braces, unlike arguments, are evaluated in order, which keeps compilers in step.
  Pair next(Place place) {
    switch (place) {
      case Place::kOrdinary:
        return {in_octaves(-3, 3), random_.uniform(-4, 4)};
      case Place::kAnyBits:
        return {anything(), anything()};
      case Place::kNearOne:
        return aim_anywhere(near_one());
      case Place::kTableBoundary:
        return aim_anywhere(near_table_boundary());
      case Place::kOverflow:
        return aim_near(precision_.max_exponent);
      case Place::kUnderflow:
        return aim_near(random_.pick({precision_.min_exponent(), precision_.least_exponent(),
                                      precision_.least_exponent() - 1,
                                      precision_.min_exponent() - precision_.digits / 2}));
      case Place::kSubnormalBase:
        return {in_octaves(precision_.least_exponent(), precision_.min_exponent()),
                random_.uniform(-1.1, 1.1)};
      case Place::kWholeExponent:
        return {random_.one_in(8) ? 0 : either_sign(in_octaves(-2, 2)), whole(-20, 20)};
      case Place::kShortcut:
        return {anything(), random_.pick(kShortcutExponents)};
      case Place::kSpecial:
        return {random_.pick(specials_), random_.pick(specials_)};
      default:
        return next(static_cast<Place>(random_.below(kPlaces - 1)));
    }
  }

 private:
  double whole(int64_t low, int64_t high) {
    return static_cast<double>(random_.between(low, high));
  }
  double ulps(double count) const { return std::ldexp(count, 1 - precision_.digits); }
  double either_sign(double x) { return random_.one_in(2) ? x : -x; }

  double scaled(double mantissa, int low, int high) {
    return std::ldexp(mantissa, low + random_.below(high - low + 1));
  }

  double in_octaves(int low, int high) {
    return scaled(1 + ulps(whole(0, (int64_t{1} << (precision_.digits - 1)) - 1)), low, high);
  }

  double anything() {
    return either_sign(in_octaves(precision_.least_exponent(), precision_.max_exponent - 1));
  }

  double near_one() {
    const double distance = ulps(whole(1, int64_t{1} << random_.below(precision_.digits - 2)));
    return random_.one_in(2) ? 1 + distance : 1 - distance / 2;
  }

  /// The edges and centres of any table of up to 128 entries.
  double near_table_boundary() {
    const double boundary = whole(256, 511) / 256;
    const int reach = random_.pick({1, 1, precision_.max_exponent - 2});
    return scaled(boundary + ulps(whole(-2, 2)), -reach, reach - 1);
  }

  static Pair aim(double base, double log2_result) {
    return {base, base == 1 ? log2_result : log2_result / portable_log2(base)};
  }

  Pair aim_anywhere(double base) {
    return aim(base, random_.uniform(precision_.min_exponent(), precision_.max_exponent));
  }

  Pair aim_near(int edge) {
    const int reach = random_.pick({1, 8, precision_.max_exponent - 2});
    const double base = random_.one_in(3) ? near_one() : in_octaves(-reach, reach);
    return aim(base, edge + scaled(random_.uniform(-4, 4), -precision_.digits, 0));
  }

  Precision precision_;
  std::vector<double> specials_;
  Random& random_;
};

PowSamples integer_samples(DType dtype, Place place, size_t count, Random& random) {
  const size_t size = size_of(dtype);
  const size_t value_bits = 8 * size - (name_of(dtype).starts_with("int") ? 1 : 0);
  const size_t exponent_bits = place == Place::kOrdinary ? 3 : value_bits;
  PowSamples samples{Bytes(count * size), Bytes(count * size)};
  for (size_t at = 0; at < count * size; at += size) {
    const uint64_t base = random.one_in(4) ? random.below(uint64_t{9}) - 4 : random.bits();
    const size_t dropped = 63 - random.below(exponent_bits);
    const uint64_t exponent = random.bits() >> dropped;
    std::memcpy(&samples.bases[at], &base, size);
    std::memcpy(&samples.exponents[at], &exponent, size);
  }
  return samples;
}

template <class Visit>
auto with_float_type(DType dtype, Visit visit) {
  if (dtype == DType::kFloat16) return visit(float16());
  if (dtype == DType::kBFloat16) return visit(bfloat16());
  return dtype == DType::kFloat32 ? visit(0.0F) : visit(0.0);
}

}  // namespace

PowSamples pow_samples(DType dtype, Place place, int64_t count, Random& random) {
  if (!is_float(dtype)) return integer_samples(dtype, place, static_cast<size_t>(count), random);
  FloatSampler sampler(dtype, random);
  std::vector<double> bases;
  std::vector<double> exponents;
  for (int64_t i = 0; i < count; ++i) {
    const Pair pair = sampler.next(place);
    bases.push_back(pair.base);
    exponents.push_back(pair.exponent);
  }
  return {narrow(dtype, bases), narrow(dtype, exponents)};
}

PowSamples pow_samples_everywhere(DType dtype, int64_t count, Random& random) {
  PowSamples all;
  for (int place = 0; place < kPlaces; ++place) {
    const auto [bases, exponents] = pow_samples(dtype, static_cast<Place>(place), count, random);
    all.bases.insert(all.bases.end(), bases.begin(), bases.end());
    all.exponents.insert(all.exponents.end(), exponents.begin(), exponents.end());
  }
  return all;
}

std::vector<double> special_values(DType dtype) {
  const Precision precision = precision_of(dtype);
  const double below_one = 1 - std::ldexp(1, -precision.digits);
  std::vector<double> values{0,
                             std::ldexp(1, precision.least_exponent()),
                             std::ldexp(1, precision.min_exponent()),
                             0.25,
                             0.5,
                             below_one,
                             1,
                             1 + std::ldexp(1, 1 - precision.digits),
                             1.5,
                             2,
                             3,
                             4,
                             5,
                             std::ldexp(below_one, precision.digits - 1),  // The last fraction,
                             std::ldexp(below_one, precision.digits),      // and the last odd.
                             std::ldexp(1, precision.digits),
                             std::ldexp(below_one, precision.max_exponent),
                             std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN()};
  for (size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  return values;
}

Bytes narrow(DType dtype, const std::vector<double>& values) {
  return with_float_type(dtype, [&]<class T>(T) {
    std::vector<T> narrowed(values.size());
    for (size_t i = 0; i < values.size(); ++i) narrowed[i] = static_cast<T>(values[i]);
    return bytes_of(narrowed);
  });
}

std::vector<double> widen(DType dtype, const Bytes& bytes) {
  return with_float_type(dtype, [&]<class T>(T) {
    using Native = std::conditional_t<sizeof(T) == 8, double, float>;
    std::vector<double> values(bytes.size() / sizeof(T));
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = static_cast<Native>(element<T>(bytes, i));
    }
    return values;
  });
}

}  // namespace tenon::test
