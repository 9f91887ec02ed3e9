#include <array>
#include <string_view>

#include "cpu/move/route.h"
#include "cpu/tiles.h"

namespace tenon::detail::cpu {

using enum Layout::Operand;

void run_in_pieces(const Route& route, std::byte* to, const std::byte* from) {
  if (route.kind == Route::kListedTranspose) return route.run_listed(route, to, from);
  const Step inner = route.grid.inner;
  if (inner.count <= route.block) {
    return for_each_point(route.rest, 0, [&](PerOperand<2> at) {
      route.kernel(to + at[kTo], from + at[kFrom], route.grid);
    });
  }
  Grid grid = route.grid;
  for_each_point(route.rest, 0, [&](PerOperand<2> at) {
    for_each_block({0, inner.count}, route.block, [&](Range steps) {
      grid.inner.count = steps.size();
      grid.tail = steps.end == inner.count ? route.grid.tail : 0;
      route.kernel(to + at[kTo] + steps.begin * inner.to,
                   from + at[kFrom] + steps.begin * inner.from, grid);
    });
  });
}

void print(Text& text, const Route& route) {
  constexpr std::array<std::string_view, 8> kNames{"run",
                                                   "cells",
                                                   "fill",
                                                   "spread",
                                                   "shuffle",
                                                   "transpose",
                                                   "staged transpose",
                                                   "listed transpose"};
  const Grid& grid = route.grid;
  text.append(kNames[route.kind], " of ");
  if (route.kind != Route::kRun) text.append(grid.outer.count, " x ", grid.inner.count, " x ");
  text.append(route.kind == Route::kShuffle ? grid.inner.to : grid.cell, " B");
  if (route.block < grid.inner.count) text.append(", in blocks of ", route.block);
  const int64_t covered =
      route.kind == Route::kListedTranspose ? grid.outer.count * grid.inner.count : 1;
  if (route.rest.count() > covered) text.append(", ", route.rest.count() / covered, " times");
}

}  // namespace tenon::detail::cpu
