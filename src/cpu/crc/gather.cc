// The vector kernels that move bytes are four times the size of all else that CRC32C needs. So a
// static program that only checksums gets the weak definition here, and gathers a cell at a time.
// Any other operator links choose.cc, whose definition replaces it.
#include <cstring>

#include "cpu/move/route.h"

namespace tenon::detail::cpu {
namespace {

template <size_t kCell>
void copy_cells(std::byte* to, const std::byte* from, const Grid& grid) {
  const size_t cell = kCell == 0 ? static_cast<size_t>(grid.cell) : kCell;
  const Step inner = grid.inner;  // Local copy: byte stores may alias it and force reloads.
  for (int64_t i = 0; i < inner.count; ++i)
    std::memcpy(to + i * inner.to, from + i * inner.from, cell);
}

}  // namespace

[[gnu::weak]] void choose_for_checksum(Route& route, const Layout& layout, Stores /*stores*/,
                                       int64_t /*uses*/) {
  const int64_t cell = layout.run;
  route.kind = Route::kCells;
  route.kernel = cell == 1   ? copy_cells<1>
                 : cell == 2 ? copy_cells<2>
                 : cell == 4 ? copy_cells<4>
                 : cell == 8 ? copy_cells<8>
                             : copy_cells<0>;
  route.rest = layout.loop;
  route.grid.cell = cell;
  route.grid.inner = step_along(route.rest.take(layout.loop.fastest_axis(Layout::kFrom)));
  route.shift = {};
  route.block = INT64_MAX;
}

}  // namespace tenon::detail::cpu
