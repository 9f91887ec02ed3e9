// Prints the worst error of pow over every float32 base for some exponents, and over every pair of
// float16 values. The oracle is double arithmetic, whose own error is under 2^-28 of a float32 ULP.
// It also checks that every pair of float16 and of bfloat16 gives the float32 result, rounded.
//
//   tenon_pow_sweep [N]    takes every Nth block of 65536 bit patterns; by default all
#include <atomic>
#include <cstdio>
#include <functional>
#include <numeric>
#include <thread>

#include "support/pow_samples.h"
#include "tenon/tenon.h"

namespace tenon::test {
namespace {

constexpr uint32_t kBlock = 1 << 16;

struct Worst {
  template <DType kDType>
  void add(double x, double y, double result, double exact) {
    const double ulps = ulp_error(precision_of(kDType), result, exact);
    if (ulps > error) *this = {ulps, x, y};
  }

  double error = -1;
  double base = 0;
  double exponent = 0;
};

double oracle(double x, double y) {
  if (y == 0) return 1;
  if (y == 1) return x;
  if (y == 2) return x * x;
  if (y == 3) return x * x * x;
  if (y == -1) return 1 / x;
  if (y == -2) return 1 / (x * x);
  if (y == -0.5 && x > 0) return 1 / std::sqrt(x);
  if (x < 0 && std::isfinite(x) && y != std::trunc(y)) return NAN;
  return y == 0.5 && x > 0 ? std::sqrt(x) : std::pow(x, y);
}

/// Calls check(block) for every `step`th, on all cores, and returns how many that is.
size_t for_each_block(uint32_t step, const std::function<void(uint32_t)>& check) {
  static ThreadPool pool(static_cast<int>(std::thread::hardware_concurrency()));
  const size_t count = (kBlock + step - 1) / step;
  auto task = [&](size_t i) { check(static_cast<uint32_t>(i) * step); };
  pool.run(
      count, [](void* state, size_t i) { (*static_cast<decltype(task)*>(state))(i); }, &task);
  return count;
}

/// The bases whose upper 16 bits are `block`. Scalar and tensor exponents must give the same bits.
Worst float32_block(uint32_t block, float exponent) {
  thread_local std::vector<float> bases(kBlock);
  thread_local std::vector<float> exponents(kBlock);
  thread_local std::vector<float> by_scalar(kBlock);
  thread_local std::vector<float> by_tensor(kBlock);
  for (uint32_t i = 0; i < kBlock; ++i) bases[i] = std::bit_cast<float>(block * kBlock + i);
  std::ranges::fill(exponents, exponent);
  pow_into(view(by_scalar), view(bases), exponent).value();
  pow_into(view(by_tensor), view(bases), view(exponents)).value();
  Worst worst;
  for (uint32_t i = 0; i < kBlock; ++i) {
    if (std::bit_cast<uint32_t>(by_scalar[i]) != std::bit_cast<uint32_t>(by_tensor[i])) {
      return {INFINITY, bases[i], exponent};
    }
    worst.add<DType::kFloat32>(bases[i], exponent, by_scalar[i], oracle(bases[i], exponent));
  }
  return worst;
}

/// Every base, with the exponent whose bits are `block`.
Worst float16_block(uint32_t block) {
  static const std::vector<uint16_t> all = [] {
    std::vector<uint16_t> bits(kBlock);
    std::iota(bits.begin(), bits.end(), 0);
    return bits;
  }();
  static const std::vector<double> values = widen(DType::kFloat16, bytes_of(all));
  const auto halves = [](auto& bits) { return *view(bits.data(), DType::kFloat16, kBlock, {1}); };
  thread_local std::vector<uint16_t> exponents(kBlock);
  thread_local std::vector<uint16_t> powers(kBlock);
  std::ranges::fill(exponents, all[block]);
  pow_into(halves(powers), halves(all), halves(exponents)).value();
  Worst worst;
  const double y = values[block];
  for (uint32_t i = 0; i < kBlock; ++i) {
    worst.add<DType::kFloat16>(values[i], y, values[powers[i]], oracle(values[i], y));
  }
  return worst;
}

/// How many 16-bit results differ from the float32 result, rounded, for every base and the exponent
/// whose bits are `block`: as a tensor, and as a float32 scalar with more bits.
template <class Half>
int64_t mismatches(uint32_t block) {
  thread_local std::vector<Half> bases(kBlock);
  thread_local std::vector<Half> powers(kBlock);
  thread_local std::vector<float> wide(kBlock);
  static const std::vector<float> values = [] {
    std::vector<float> all(kBlock);
    for (uint32_t i = 0; i < kBlock; ++i) {
      all[i] = static_cast<float>(Half::from_bits(static_cast<uint16_t>(i)));
    }
    return all;
  }();
  const uint32_t turn = block % 61;  // So that each base visits every lane.
  for (uint32_t i = 0; i < kBlock; ++i) bases[i].bits = static_cast<uint16_t>(i + turn);
  const float y = values[block];
  const auto finer = std::bit_cast<float>(std::bit_cast<uint32_t>(y) ^ (block * 40'503 & 0x1fff));
  const std::vector exponents(kBlock, Half::from_bits(static_cast<uint16_t>(block)));
  int64_t count = 0;
  for (const bool as_tensor : {true, false}) {
    pow_into(view(wide), view(values), as_tensor ? y : finer).value();
    // In short calls, since one base that is out of range spoils the estimate for its whole block.
    for (uint32_t first = 0; first < kBlock; first += 64) {
      const auto some = [&](auto& all) { return view(all.data() + first, 64); };
      (as_tensor ? pow_into(some(powers), some(bases), some(exponents))
                 : pow_into(some(powers), some(bases), finer))
          .value();
    }
    for (uint32_t i = 0; i < kBlock; ++i)
      count += powers[i].bits != Half(wide[(i + turn) % kBlock]).bits;
  }
  return count;
}

template <class Half>
bool is_float32_rounded(uint32_t step) {
  std::atomic<int64_t> total = 0;
  const size_t blocks =
      for_each_block(step, [&](uint32_t block) { total += mismatches<Half>(block); });
  std::printf("%s: %zu pairs, and as many with a scalar; %jd differ from float32, rounded\n",
              name_of(dtype_of<Half>).data(), blocks * kBlock, intmax_t{total});
  std::fflush(stdout);
  return total == 0;
}

/// Prints a row, and says whether it is under 1 ULP.
bool sweep(const char* dtype, uint32_t step, const std::function<Worst(uint32_t)>& check) {
  std::vector<Worst> blocks((kBlock + step - 1) / step);
  for_each_block(step, [&](uint32_t block) { blocks[block / step] = check(block); });
  const Worst worst = std::ranges::max(blocks, {}, &Worst::error);
  std::printf("%s: %zu inputs, at worst %.4f ULP, for %a ^ %g\n", dtype, blocks.size() * kBlock,
              worst.error, worst.base, worst.exponent);
  std::fflush(stdout);
  return worst.error < 1;
}

int run(uint32_t step) {
  std::printf("instruction set: %s\n", std::string(active_isa()).c_str());
  std::vector<double> exponents(kShortcutExponents.begin(), kShortcutExponents.end());
  exponents.insert(exponents.end(), {2.2, 1 / 2.4});
  bool passed = is_float32_rounded<float16>(step);
  passed &= is_float32_rounded<bfloat16>(step);
  for (const double exponent : exponents) {
    passed &= sweep("float32", step, [&](uint32_t block) {
      return float32_block(block, static_cast<float>(exponent));
    });
  }
  passed &= sweep("float16", step, float16_block);
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace tenon::test

int main(int count, char** arguments) {
  const int step = count > 1 ? std::stoi(arguments[1]) : 1;
  return tenon::test::run(static_cast<uint32_t>(std::max(step, 1)));
}
