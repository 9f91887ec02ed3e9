// Copies a grid of small cells, one at a time. No move is wider than 16 bytes, so every instruction
// set shares these.
#include <array>
#include <cstring>

#include "cpu/kernels/move/move.h"

namespace tenon::detail::cpu {
namespace {

/// Calls move(to, from) at each point of two axes. Unrolled, so that no address depends on the one
/// before and a core can move two cells a cycle.
template <class Move>
[[gnu::always_inline]] inline void for_each_small_cell(std::byte* to, const std::byte* from,
                                                       Step inner, Step outer, Move move) {
  for (int64_t j = 0; j < outer.count; ++j) {
    std::byte* const target = to + j * outer.to;
    const std::byte* const source = from + j * outer.from;
    int64_t i = 0;
    for (; inner.count >= 16 && i + 4 <= inner.count; i += 4) {
#pragma GCC unroll 4
      for (int64_t k = 0; k < 4; ++k) {
        move(target + i * inner.to + k * inner.to, source + i * inner.from + k * inner.from);
      }
    }
    for (; i < inner.count; ++i) move(target + i * inner.to, source + i * inner.from);
  }
}

/// A source that stands still can stay in registers.
template <int64_t kSize, bool kExact>
void repeat_cell(std::byte* to, const std::byte* from, const Grid& grid) {
  const int64_t last = grid.cell - kSize;
  std::array<std::byte, size_t{kSize}> head;
  std::array<std::byte, size_t{kSize}> tail;
  std::memcpy(&head, from, kSize);
  std::memcpy(&tail, from + last, kSize);
  for_each_small_cell(to, from, grid.inner, grid.outer, [=](std::byte* target, const std::byte*) {
    std::memcpy(target, &head, kSize);
    if (!kExact) std::memcpy(target + last, &tail, kSize);
  });
}

}  // namespace

template <int64_t kSize, bool kExact>
void copy_small_cells(std::byte* to, const std::byte* from, const Grid& grid) {
  if (grid.inner.from == 0 && grid.outer.from == 0)
    return repeat_cell<kSize, kExact>(to, from, grid);
  for_each_small_cell(to, from, grid.inner, grid.outer,
                      [last = grid.cell - kSize](std::byte* target, const std::byte* source) {
                        std::memcpy(target, source, kSize);
                        if (!kExact) std::memcpy(target + last, source + last, kSize);
                      });
}

template void copy_small_cells<1, true>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<2, true>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<2, false>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<4, true>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<4, false>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<8, true>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<8, false>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<16, true>(std::byte*, const std::byte*, const Grid&);
template void copy_small_cells<16, false>(std::byte*, const std::byte*, const Grid&);

}  // namespace tenon::detail::cpu
