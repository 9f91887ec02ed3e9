// The loops for a scalar exponent that has a cheaper formula.
// NOLINTBEGIN(misc-definitions-in-headers)

enum class Shortcut { kOne, kSame, kSquare, kCube, kRoot, kInverse, kInverseSquare, kInverseRoot };

template <Shortcut kShortcut, class D, class V>
HWY_INLINE V shortcut(D d, V x) {
  const V one = Set(d, TFromD<D>{1});
  if constexpr (kShortcut == Shortcut::kOne) return one;
  if constexpr (kShortcut == Shortcut::kSame) return with_plain_nan(d, x);
  if constexpr (kShortcut == Shortcut::kSquare) return with_plain_nan(d, x * x);
  if constexpr (kShortcut == Shortcut::kCube) return with_plain_nan(d, cube(d, x));
  if constexpr (kShortcut == Shortcut::kInverse) return with_plain_nan(d, one / x);
  if constexpr (kShortcut == Shortcut::kInverseSquare) {
    return with_plain_nan(d, inverse_square(d, x, one / x));
  }
  if constexpr (kShortcut == Shortcut::kInverseRoot) return with_plain_nan(d, inverse_root(d, x));
  if constexpr (kShortcut == Shortcut::kRoot) return with_plain_nan(d, root(d, x));
}

/// Calls take.operator()<Shortcut>() if the exponent is one value that has a shortcut.
template <class T, class Take>
HWY_INLINE bool try_shortcut(DenseInput exponent, Take take) {
  if (exponent.data != nullptr) return false;
  const T y = repeated_value<T>(exponent);
  // clang-format off
  if (y == 2) take.template operator()<Shortcut::kSquare>();
  else if (y == T{0.5}) take.template operator()<Shortcut::kRoot>();
  else if (y == 3) take.template operator()<Shortcut::kCube>();
  else if (y == -1) take.template operator()<Shortcut::kInverse>();
  else if (y == -2) take.template operator()<Shortcut::kInverseSquare>();
  else if (y == T{-0.5}) take.template operator()<Shortcut::kInverseRoot>();
  else if (y == 1) take.template operator()<Shortcut::kSame>();
  else if (y == 0) take.template operator()<Shortcut::kOne>();
  else return false;
  // clang-format on
  return true;
}

/// Does four vectors with one guard for them all, or returns false.
template <Shortcut kShortcut, class T>
HWY_INLINE bool try_unguarded(T* out, const T* in) {
  const ScalableTag<T> d;
  const Repartition<uint32_t, decltype(d)> words;
  Vec<decltype(d)> results[4];
  auto largest = Zero(words);
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; ++k) {
    const auto x = LoadU(d, in + k * Lanes(d));
    auto square = x * x;
    if constexpr (kShortcut == Shortcut::kInverseSquare) {
      const auto inverse = Set(d, T{1}) / x;
      square = MulAdd(inverse, inverse, inverse_square_correction(d, x, inverse));
    }
    results[k] = kShortcut == Shortcut::kCube ? MulAdd(square, x, cube_correction(x)) : square;
    largest = Max(largest, BitCast(words, square));  // A NaN's bits are larger than any number's.
  }
  // Any finite limit serves an inverse square, whose correction can overflow to either infinity.
  if (!AllTrue(d, Abs(BitCast(d, largest)) < Set(d, Format<T>::kLargestSquareToCube))) return false;
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; ++k) StoreU(results[k], d, out + k * Lanes(d));
  return true;
}

template <Shortcut kShortcut, class T>
HWY_NOINLINE void pow_shortcut(T* out, Source<T> x, size_t count, Stores stores) {
  const ScalableTag<T> d;
  constexpr size_t kStep = MaxLanes(d);
  // These are bound by stores, so it pays to align them.
  size_t i = std::min(count, (0 - reinterpret_cast<uintptr_t>(out)) / sizeof(T) % kStep);
  if (i > 0) store_first(shortcut<kShortcut>(d, x.first(i)), d, out, i);
  const bool streams =
      stores == Stores::kStreamed && reinterpret_cast<uintptr_t>(out) % sizeof(T) == 0;
  for (; streams && i + kStep <= count; i += kStep) {
    Stream(shortcut<kShortcut>(d, x[i]), d, out + i);
  }
  for (; i + kStep <= count; i += kStep) {
    if constexpr (kShortcut == Shortcut::kSquare || kShortcut == Shortcut::kCube ||
                  kShortcut == Shortcut::kInverseSquare) {
      // One vector is left for the guarded formula, so that the loop always moves on.
      while (x.mask != 0 && i + 5 * kStep <= count &&
             try_unguarded<kShortcut>(out + i, x.data + i)) {
        i += 4 * kStep;
      }
    }
    StoreU(shortcut<kShortcut>(d, x[i]), d, out + i);
  }
  if (i < count) {
    store_first(shortcut<kShortcut>(d, x.from(i).first(count - i)), d, out + i, count - i);
  }
}

// NOLINTEND(misc-definitions-in-headers)
