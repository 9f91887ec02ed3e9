#include "cpu/kernels/cells.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace tenon::detail::cpu {
namespace {

using Kernel = void (*)(std::byte*, const std::byte*, int64_t, const Step&, const Step&);

/// For cells of kSize bytes if kExact, and otherwise of up to twice that. A size of 0 is any.
template <int64_t kSize, bool kExact>
void copy_grid(std::byte* to, const std::byte* from, int64_t bytes, const Step& inner_axis,
               const Step& outer_axis) {
  // Copies, because the compiler must assume that storing bytes changes them.
  const Step inner = inner_axis;
  const Step outer = outer_axis;
  for (int64_t j = 0; j < outer.count; ++j) {
    std::byte* const row_to = to + j * outer.to;
    const std::byte* const row_from = from + j * outer.from;
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner.count; ++i) {
      if constexpr (kSize == 0 || kExact) {
        std::memcpy(row_to + i * inner.to, row_from + i * inner.from,
                    static_cast<size_t>(kExact ? kSize : bytes));
      } else {
        copy_ends<kSize>(row_to + i * inner.to, row_from + i * inner.from, bytes);
      }
    }
  }
}

Kernel kernel_for(int64_t bytes) {
  static constexpr std::array<Kernel, 7> kExact{
      copy_grid<1, true>,  copy_grid<2, true>,  copy_grid<4, true>, copy_grid<8, true>,
      copy_grid<16, true>, copy_grid<32, true>, copy_grid<64, true>};
  static constexpr std::array<Kernel, 7> kBetween{nullptr,
                                                  copy_grid<2, false>,
                                                  copy_grid<4, false>,
                                                  copy_grid<8, false>,
                                                  copy_grid<16, false>,
                                                  copy_grid<32, false>,
                                                  copy_grid<64, false>};
  const auto size = static_cast<size_t>(bytes);
  const auto log2 = static_cast<size_t>(63 - std::countl_zero(size));
  if (log2 >= kExact.size()) return copy_grid<0, false>;
  return std::has_single_bit(size) ? kExact[log2] : kBetween[log2];
}

}  // namespace

void copy_cells(std::byte* to, const std::byte* from, int64_t bytes, const Step& step) {
  kernel_for(bytes)(to, from, bytes, step, {1, 0, 0});
}

void copy_cells(std::byte* to, const std::byte* from, int64_t bytes, const Step& inner,
                const Step& outer) {
  const Kernel kernel = kernel_for(bytes);
  constexpr int64_t kShortAxis = 8;

  const bool is_short = inner.count < kShortAxis && outer.count > inner.count && bytes < kCacheLine;
  const bool is_crosswise =
      outer.from != 0 && std::abs(outer.from) < std::abs(inner.from) && bytes < 4 * kCacheLine;
  if (!is_short && !is_crosswise) return kernel(to, from, bytes, inner, outer);

  // Goes in strips narrow enough that the lines which one pass touches are still there for the
  // next.
  const int64_t strip_length = bytes < 16 ? 64 : 16;
  const Step& along = is_short ? outer : inner;
  for (int64_t first = 0; first < along.count; first += strip_length) {
    const Step strip{std::min(strip_length, along.count - first), along.to, along.from};
    kernel(to + first * along.to, from + first * along.from, bytes, strip,
           is_short ? inner : outer);
  }
}

}  // namespace tenon::detail::cpu
