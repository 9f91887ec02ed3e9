// The pow kernel for 16-bit floats. Their result is defined as the float32 one, rounded, but few
// of its 24 bits decide that. So a short estimate gives an interval that holds the float32 result,
// and where both ends round alike, that is the answer. The other lanes are computed exactly.
// NOLINTBEGIN(misc-definitions-in-headers)

// Minimax, highest degree first. With s = (m - 1) / (m + 1) and m within a factor of sqrt(2) of 1,
// log2(m) = s * kShortLog(s^2). For |r| <= 1/2, 2^r = kShortExp(r). Both are within 2^-22.6.
constexpr float kShortLog[] = {0x1.310a62p-1F, 0x1.ec554cp-1F, 0x1.71547ap+1F};
constexpr float kShortExp[] = {0x1.5c08e6p-10F, 0x1.3d0c52p-7F, 0x1.c6b6e4p-5F,
                               0x1.ebf918p-3F,  0x1.62e428p-1F, 0x1.000002p+0F};

// The estimate of 2^t is within a factor of 1 +- (kFixedError + kErrorPerOctave * |t|) of the
// float32 result. The first covers the series, its rounding, and that result's own 2^-23. The
// second is ln 2 times the relative error of the logarithm, which is under 2^-21.9 for every
// 16-bit base. Both have a margin, and scripts/long-tests tries every pair of inputs.
constexpr float kFixedError = 0x1.8p-21F;
constexpr float kErrorPerOctave = 0x1p-22F;
constexpr float kMostOctaves = 124;

using Four = Abreast<Vec<Floats>, 4>;
constexpr size_t kEstimateStep = Four::kLanes;

template <size_t kTerms>
HWY_INLINE Four short_series(const float (&terms)[kTerms], const Four& x) {
  Four sum = Set(Floats(), terms[0]);
#pragma GCC unroll 8
  for (size_t i = 1; i < kTerms; ++i) sum = MulAdd(sum, x, Set(Floats(), terms[i]));
  return sum;
}

/// log2 |x|, for normal numbers under 2^126.
HWY_INLINE Four estimate_log2(const Four& x) {
  const Floats d;
  const RebindToUnsigned<Floats> du;
  constexpr uint32_t kFromRootOfTwo =
      std::bit_cast<uint32_t>(2.0F) - std::bit_cast<uint32_t>(0x1.6a09e6p+0F);
  Four power_of_two = BitCast(d, (BitCast(du, x) + Set(du, kFromRootOfTwo)) & Set(du, 0xff800000));
  Four s = (x - power_of_two) / (x + power_of_two);
  return MulAdd(short_series(kShortLog, s * s), s,
                each(TENON_LIFT(octave_of_magnitude(d, v...)), power_of_two));
}

/// 2^(y * log), and the magnitude of that exponent, which must be under kMostOctaves.
HWY_INLINE Four estimate_exp2(const Four& y, const Four& log, Four& octaves) {
  const Floats d;
  const RebindToUnsigned<Floats> du;
  const auto shift = Set(d, 0x1.8p23F);  // Adding it leaves the nearest integer in the low bits.
  Four shifted = MulAdd(y, log, shift);
  Four minus_whole = Four(shift) - shifted;
  octaves = Abs(minus_whole);
  Four power = short_series(kShortExp, MulAdd(y, log, minus_whole));
  return BitCast(d, BitCast(du, power) + ShiftLeft<23>(BitCast(du, shifted)));
}

template <class Half, class Stored>
HWY_INLINE Four load_four(const Stored* from) {
  Four values;
  Half::load_pair(from, values[0], values[1]);
  Half::load_pair(from + kEstimateStep / 2, values[2], values[3]);
  return values;
}

template <class Half>
HWY_INLINE void store_four(const Four& values, uint16_t* to) {
  Half::store_pair(values[0], values[1], to);
  Half::store_pair(values[2], values[3], to + kEstimateStep / 2);
}

/// Writes both ends of each lane's interval, rounded. Returns false if a power is out of range.
template <class Half, bool kZeros, bool kSigns>
HWY_NOINLINE HWY_FLATTEN bool estimate(const uint16_t* x, const HalfExponent& exponents,
                                       size_t count, uint16_t* lower, uint16_t* upper) {
  using V = Vec<Floats>;
  const Floats d;
  const RebindToUnsigned<Floats> du;
  const HalfExponent y = exponents;  // A copy, which the stores below cannot change.
  // Each of the two loops takes half, so that memory is busy all the time.
  const auto prefetch = [&](size_t step) HWY_ATTR {
    for (size_t byte = 0; byte < y.upcoming.size * kEstimateStep / 2; byte += kCacheLine) {
      __builtin_prefetch(y.upcoming.from(step / 2).data + byte, 0, 2);
    }
  };
  HWY_ALIGN float logs[kHalfBlock];
  for (size_t i = 0; i < count; i += kEstimateStep) {
    Four base = load_four<Half>(x + i);
    prefetch(i);
    TENON_EACH (k, 2 * kEstimateStep / kCacheLine)
      __builtin_prefetch(x + kHalfBlock + i + k * kCacheLine / 2);
    Four log = estimate_log2(base);
    if (kZeros)
      log = each([&](V v, V of) HWY_ATTR { return IfThenZeroElse(of == Zero(d), v); }, log, base);
    log.store(logs + i);
  }

  // The largest float stands for infinity, to which it rounds, since that has no interval.
  const auto with_finite_zero = [&](V base, V exponent, V power) HWY_ATTR {
    const V of_zero = IfThenElseZero(exponent < Zero(d), Set(d, Format<float>::kLargest));
    return IfThenElse(AndNot(exponent == Zero(d), base == Zero(d)), of_zero, power);
  };
  const V repeated = Set(d, repeated_value<float>(y));
  const V of_minus_one = with_sign(d, Set(d, -1), repeated, Set(d, 1));
  const auto with_repeated_sign = [&](V base, V power) HWY_ATTR {
    return IfThenElse(base < Zero(d), power * of_minus_one, power);
  };
  auto most_octaves = Zero(du);  // As bits, since those of a NaN are larger than any number's.
  for (size_t i = 0; i < count; i += kEstimateStep) {
    Four exponent = repeated;
    if (y.data != nullptr && y.is_wide()) {
      exponent = load_four<Half>(static_cast<const float*>(y.data) + i);
    } else if (y.data != nullptr) {
      exponent = load_four<Half>(static_cast<const uint16_t*>(y.data) + i);
    }
    prefetch(count + i);
    Four octaves;
    Four power = estimate_exp2(exponent, Four::load(logs + i), octaves);
    TENON_EACH (k, 4) most_octaves = Max(most_octaves, BitCast(du, octaves[k]));
    Four base = load_four<Half>(x + i);
    if (kZeros) power = each(with_finite_zero, base, exponent, power);
    if (kSigns && !kZeros && y.data == nullptr) {
      power = each(with_repeated_sign, base, power);
    } else if (kSigns) {
      power = each(TENON_LIFT(with_sign(d, v...)), base, exponent, power);
    }
    Four error = MulAdd(octaves, Set(d, kErrorPerOctave), Set(d, kFixedError));
    store_four<Half>(NegMulAdd(power, error, power), lower + i);
    store_four<Half>(MulAdd(power, error, power), upper + i);
  }
  return AllTrue(d, BitCast(d, most_octaves) < Set(d, kMostOctaves));
}

/// The form of `estimate` for a block's bases. Null unless all are zeros, or suit estimate_log2.
template <class Half>
HWY_INLINE auto estimate_for(const uint16_t* x, size_t count) {
  const ScalableTag<uint16_t> d;
  const auto all_suit_from = [&](uint16_t least, auto key) HWY_ATTR {
    Abreast<Vec<decltype(d)>, 2> distances = Zero(d);
    for (size_t i = 0; i < count; i += kEstimateStep) {
      TENON_EACH (k, 2)
        distances[k] = Max(distances[k], key(LoadU(d, x + i + k * Lanes(d))) - Set(d, least));
    }
    const auto farthest = Max(distances[0], distances[1]);
    return AllTrue(d, farthest < Set(d, static_cast<uint16_t>(Half::kTooLargeToEstimate - least)));
  };
  constexpr uint16_t kLeast = Half::kLeastNormalFloat;
  const auto bits = [](auto v) HWY_ATTR { return v; };
  const auto magnitude = [&](auto v) HWY_ATTR { return v & Set(d, 0x7fff); };
  const auto unless_zero = [&](auto v)
                               HWY_ATTR { return IfThenElse(v == Zero(d), Set(d, kLeast), v); };
  if (all_suit_from(kLeast, bits)) return estimate<Half, false, false>;
  if (all_suit_from(kLeast, unless_zero)) return estimate<Half, true, false>;
  if (all_suit_from(kLeast, magnitude)) return estimate<Half, false, true>;
  const bool in_reach =
      all_suit_from(kLeast, [&](auto v) HWY_ATTR { return unless_zero(magnitude(v)); });
  return in_reach ? &estimate<Half, true, true> : nullptr;
}

/// Lanes whose estimates did not decide. They wait until there are enough to fill vectors.
template <class Half>
class Undecided {
 public:
  static constexpr size_t kCapacity = tuning::kMostUndecided;

  Undecided(uint16_t* out, HalfExponent exponent) : out_(out), exponent_(exponent) {}

  size_t size() const { return size_; }

  /// Call it before out[i] is written, which may be either input.
  HWY_INLINE void add(size_t i, const uint16_t* x) {
    indices_[size_] = i;
    std::memcpy(&bases_[size_], x + i, 2);
    if (exponent_.data != nullptr) {
      std::byte* const to = exponents_ + size_ * exponent_.size;
      exponent_.is_wide() ? std::memcpy(to, exponent_.from(i).data, 4)
                          : std::memcpy(to, exponent_.from(i).data, 2);
    }
    ++size_;
  }

  HWY_NOINLINE void flush() {
    if (size_ == 0) return;
    pow_half_exactly<Half>(
        {bases_, size_}, {bases_, 0},
        exponent_.data != nullptr ? HalfExponent{{exponents_, 0}, exponent_.size} : exponent_);
    for (size_t k = 0; k < size_; ++k) std::memcpy(out_ + indices_[k], &bases_[k], 2);
    size_ = 0;
  }

 private:
  uint16_t* out_;
  HalfExponent exponent_;
  size_t size_ = 0;
  size_t indices_[2 * kCapacity];
  uint16_t bases_[2 * kCapacity];
  alignas(float) std::byte exponents_[2 * kCapacity * sizeof(float)];
};

template <class Half>
HWY_NOINLINE void pow_half_by_estimate(uint16_t* out, const uint16_t* x, HalfExponent exponent,
                                       size_t count) {
  const ScalableTag<uint16_t> d;
  Undecided<Half> undecided(out, exponent);
  for (size_t done = 0; done < count;) {
    const size_t end = std::min(done + kHalfBlock, count);
    const size_t estimated = (end - done) / kEstimateStep * kEstimateStep;
    HWY_ALIGN uint16_t lower[kHalfBlock];
    HWY_ALIGN uint16_t upper[kHalfBlock];
    const auto estimator = estimate_for<Half>(x + done, estimated);
    if (estimator != nullptr && estimator(x + done, exponent.from(done), estimated, lower, upper)) {
      // If a block has very many undecided lanes, the rest of it is quicker done exactly.
      const size_t limit = undecided.size() + undecided.kCapacity - Lanes(d);
      for (size_t i = 0; i < estimated && undecided.size() <= limit;
           i += Lanes(d), done += Lanes(d)) {
        const auto result = Load(d, lower + i);
        const auto agree = result == Load(d, upper + i);
        if (!AllTrue(d, agree)) [[unlikely]] {
          uint8_t mask[8] = {};
          StoreMaskBits(d, Not(agree), mask);
          for (auto lanes = std::bit_cast<uint64_t>(mask); lanes != 0; lanes &= lanes - 1) {
            undecided.add(done + static_cast<size_t>(std::countr_zero(lanes)), x);
          }
        }
        StoreU(result, d, out + done);
      }
      if (undecided.size() >= undecided.kCapacity) undecided.flush();
    }
    if (done < end) {
      pow_half_exactly<Half>({out + done, end - done}, {x + done, 0}, exponent.from(done));
    }
    done = end;
  }
  undecided.flush();
}

template <class Half, class Exponent = uint16_t>
void pow_half(const DenseOutput& to, DenseInput base, DenseInput given) {
  const HalfExponent exponent{given, sizeof(Exponent), to.upcoming};
  auto* const out = static_cast<uint16_t*>(to.data);
  const auto* const x = static_cast<const uint16_t*>(base.data);
  const auto take = [&]<Shortcut kShortcut>()
                        HWY_ATTR { pow_half_shortcut<Half, kShortcut>(out, x, to.count); };
  if (x != nullptr && try_shortcut<float>(exponent, take)) return;
  if (x == nullptr || to.count < kEstimateStep) return pow_half_exactly<Half>(to, base, exponent);
  pow_half_by_estimate<Half>(out, x, exponent, to.count);
}

// NOLINTEND(misc-definitions-in-headers)
