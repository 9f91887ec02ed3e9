// Pow whose exponent has another dtype than its base. Each row is converted a block at a time, on
// the stack, to dtypes that a dense kernel of pow takes.
#include <algorithm>
#include <atomic>
#include <bit>
#include <bitset>
#include <cstring>
#include <limits>

#include "cpu/cpu.h"
#include "cpu/elementwise.h"
#include "cpu/kernels/convert/convert.h"
#include "cpu/kernels/pow/pow.h"
#include "cpu/pow/cost.h"
#include "math/integer_power.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;
using Row = std::array<RowInput, 2>;

template <class T>
void convert_to(T* to, DType from, const std::byte* elements, size_t count) {
  convert_kernel()({to, count}, {dtype_of<T>, from, elements});
}

// ---- A float base ----

/// `T` is the type of the arithmetic. The base is dense along each row.
template <class T>
class FloatRows {
 public:
  explicit FloatRows(const PowPlan& plan)
      : kernel_(plan.dtype == DType::kFloat16    ? pow_kernels().float16_to_float32
                : plan.dtype == DType::kBFloat16 ? pow_kernels().bfloat16_to_float32
                                                 : pow_kernel(plan.dtype)),
        from_(plan.exponent_dtype),
        base_size_(size_of(plan.dtype)),
        exponent_size_(size_of(from_)),
        infinity_(traits_of(plan.dtype).format.overflow()),
        may_lose_parity_(traits_of(from_).family != Family::kFloat && exponent_size_ >= sizeof(T)) {
  }

  void operator()(const DenseOutput& out, const Row& row) const {
    const auto& [base, exponent] = row;
    if (from_ == dtype_of<T> && !exponent.repeats) {
      return kernel_(out, {base.data, 0}, {exponent.data, 0});
    }
    alignas(kCacheLine) T y[kBlock];
    DenseInput converted{y, 0};
    if (exponent.repeats) {
      convert_to(y, from_, exponent.data, 1);
      converted = {nullptr, std::bit_cast<Bits>(y[0])};
      if (!may_lose_parity_ || !has_large(y, 1)) return kernel_(out, {base.data, 0}, converted);
    }
    const size_t step = exponent.repeats ? 0 : exponent_size_;
    for (size_t first = 0; first < out.count; first += kBlock) {
      const size_t count = std::min(kBlock, out.count - first);
      const std::byte* const x = base.data + first * base_size_;
      const std::byte* const exponents = exponent.data + first * step;
      DenseOutput to{static_cast<std::byte*>(out.data) + first * base_size_, count, out.stores};
      if (first + 2 * kBlock <= out.count) to.upcoming = {exponents + kBlock * step, step};
      const bool is_exact = !exponent.repeats && convert_block(y, exponents, count);
      if (!is_exact && has_negative(x, count) && (exponent.repeats || has_large(y, count))) {
        raise_with_parity(to, x, converted, exponents, step);
      } else {
        kernel_(to, {x, 0}, converted);
      }
    }
  }

 private:
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  static constexpr size_t kBlock = kMixedPowBytes / sizeof(T);

  /// Returns true only if no integer can have lost its parity.
  bool convert_block(T* y, const std::byte* exponents, size_t count) const {
    if constexpr (sizeof(T) == 4) {
      const auto quickly = pow_kernels().convert_small;
      if (may_lose_parity_ && exponent_size_ == 8 && quickly != nullptr &&
          quickly(y, exponents, count, from_ == DType::kInt64)) {
        return true;
      }
    }
    convert_to(y, from_, exponents, count);
    return !may_lose_parity_;
  }

  /// Whether any is so large that it may have been rounded. In integers, so that it vectorises.
  static bool has_large(const T* y, size_t count) {
    constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
    constexpr auto kLarge = static_cast<T>(Bits{1} << std::numeric_limits<T>::digits);
    Bits seen = 0;
    for (size_t i = 0; i < count; ++i) {
      seen |= (std::bit_cast<Bits>(y[i]) | kSign) - std::bit_cast<Bits>(kLarge);
    }
    return seen >= kSign;
  }

  bool has_negative(const std::byte* x, size_t count) const {
    const auto size = static_cast<int64_t>(base_size_);
    return pow_kernels().has_negative(x, static_cast<int64_t>(count) * size, size);
  }

  /// Rounding makes a large odd exponent even, so the sign comes from the integer itself.
  [[gnu::noinline]] void raise_with_parity(const DenseOutput& out, const std::byte* x, DenseInput y,
                                           const std::byte* integers, size_t step) const {
    const auto sign_byte = [&](size_t i) { return (i + 1) * base_size_ - 1; };
    std::bitset<kBlock> negative;  // Found first, since `out` may be either input.
    for (size_t i = 0; i < out.count; ++i) {
      negative[i] = (integers[i * step] & x[sign_byte(i)] >> 7) != std::byte{0};
    }
    kernel_({out.data, out.count}, {x, 0}, y);
    auto* const powers = static_cast<std::byte*>(out.data);
    for (size_t i = 0; i < out.count; ++i) {
      if (!negative[i]) continue;
      uint64_t bits = 0;
      std::memcpy(&bits, powers + i * base_size_, base_size_);
      // Above infinity are the NaNs, which get no sign, and the powers that have one already.
      if (bits <= infinity_) powers[sign_byte(i)] |= std::byte{0x80};
    }
  }

  PowKernel kernel_;
  DType from_;
  size_t base_size_;
  size_t exponent_size_;
  uint64_t infinity_;
  bool may_lose_parity_;
};

// ---- An integer base ----

/// Calls visit(Word()) with the unsigned type of this many bytes.
template <class Visit>
void with_word(size_t size, Visit visit) {
  if (size == 8) return visit(uint64_t{});
  if (size == 4) return visit(uint32_t{});
  size == 2 ? visit(uint16_t{}) : visit(uint8_t{});
}

/// Some elements of a row, of which both inputs are dense. It raises them in 64 bits, whose low
/// bits are those of any narrower dtype.
class IntegerBlock {
 public:
  static constexpr size_t kMost = kMixedPowBytes / sizeof(double) / 4;

  IntegerBlock(const PowPlan& plan, const Row& row, size_t first, size_t count)
      : plan_(plan),
        bases_(row[0].data + first * size_of(plan.dtype)),
        exponents_(row[1].data + first * size_of(plan.exponent_dtype)),
        count_(count) {
    if (traits_of(plan.exponent_dtype).family != Family::kFloat) return;
    convert_to(y_, plan.exponent_dtype, exponents_, count);
    is_exact_ = std::all_of(y_, y_ + count, [](double y) { return math::is_natural(y); });
    if (is_exact_) return;
    convert_to(powers_, plan.dtype, bases_, count);
    pow_kernels().float64({powers_, count}, {powers_, 0}, {y_, 0});
  }

  Misfit find_misfit() const {
    const DTypeTraits& base = traits_of(plan_.dtype);
    const double limit = math::least_misfit(base.size, base.family == Family::kSigned);
    for (size_t i = 0; !is_exact_ && i < count_; ++i) {
      if (powers_[i] < limit || math::is_natural(y_[i])) continue;
      Misfit misfit{.found = true};
      const size_t exponent_size = size_of(plan_.exponent_dtype);
      std::memcpy(&misfit.base, bases_ + i * base.size, base.size);
      std::memcpy(&misfit.exponent, exponents_ + i * exponent_size, exponent_size);
      return misfit;
    }
    return {};
  }

  void raise(std::byte* out) const {
    uint64_t x[kMost];
    uint64_t y[kMost];
    widen(x, bases_, size_of(plan_.dtype));
    if (traits_of(plan_.exponent_dtype).family != Family::kFloat) {
      widen(y, exponents_, size_of(plan_.exponent_dtype));
    } else {
      for (size_t i = 0; i < count_; ++i) {
        const bool is_natural = is_exact_ || math::is_natural(y_[i]);
        y[i] = is_natural ? math::as_integer_exponent(y_[i]) : 1;
        if (!is_natural) x[i] = math::truncated(powers_[i]);
      }
    }
    pow_kernels().int64({x, count_}, {x, 0}, {y, 0});
    with_word(size_of(plan_.dtype), [&](auto word) {
      for (size_t i = 0; i < count_; ++i) {
        word = static_cast<decltype(word)>(x[i]);
        std::memcpy(out + i * sizeof word, &word, sizeof word);
      }
    });
  }

 private:
  [[gnu::noinline]] void widen(uint64_t* to, const std::byte* from, size_t size) const {
    with_word(size, [&, count = count_](auto word) {
      for (size_t i = 0; i < count; ++i) {
        std::memcpy(&word, from + i * sizeof word, sizeof word);
        to[i] = word;
      }
    });
  }

  const PowPlan& plan_;
  const std::byte* bases_;
  const std::byte* exponents_;
  size_t count_;
  bool is_exact_ = true;  // Whether every exponent is whole and not negative.
  double y_[kMost];       // The exponents, if they are floats.
  double powers_[kMost];  // Their powers in float64, unless all are exact.
};

/// Writes an integer base's powers; or given a `misfit`, only looks for one.
struct IntegerRows {
  void operator()(const DenseOutput& out, const Row& row) const {
    for (size_t first = 0; first < out.count && !found; first += IntegerBlock::kMost) {
      const IntegerBlock block(plan, row, first, std::min(IntegerBlock::kMost, out.count - first));
      if (misfit == nullptr) {
        block.raise(static_cast<std::byte*>(out.data) + first * size_of(plan.dtype));
      } else if (const Misfit own = block.find_misfit(); own.found && !found.exchange(true)) {
        *misfit = own;
      }
    }
  }

  const PowPlan& plan;
  Misfit* misfit = nullptr;
  mutable std::atomic<bool> found = false;
};

void run(const PowPlan& plan, RowKernel<2> rows, Options options) {
  const bool is_float = traits_of(plan.dtype).family == Family::kFloat;
  const KernelTraits traits{cost_of(is_float ? plan.dtype : DType::kFloat64), kLongPowRow,
                            is_float ? size_t{1} : size_t{2}};
  for_each_row(plan, traits, options, rows);
}

}  // namespace

void mixed_pow(const PowPlan& plan, Options options) {
  if (traits_of(plan.dtype).family != Family::kFloat) {
    return run(plan, IntegerRows{plan}, options);
  }
  if (plan.dtype == DType::kFloat64) return run(plan, FloatRows<double>(plan), options);
  run(plan, FloatRows<float>(plan), options);
}

Misfit find_misfit(const PowPlan& plan, Executor* executor) {
  // An output of no bytes, so that no stage writes to the real one.
  PowPlan search = plan;
  search.element[PowPlan::kOut] = 0;
  for (int i = 0; i < search.loop.rank; ++i) search.loop.axes[i].stride[PowPlan::kOut] = 0;
  Misfit misfit;
  run(search, IntegerRows{plan, &misfit}, {executor});
  return misfit;
}

}  // namespace tenon::detail::cpu
