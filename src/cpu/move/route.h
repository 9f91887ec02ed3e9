// Route: how to copy one layout. choose.cc makes every decision and records it here; run.cc then
// follows it wherever that layout lies, and decides nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/move/move.h"
#include "plan/plans.h"

namespace tenon::detail::cpu {

/// A plain value with no addresses of data. One call of `kernel` moves `grid`, which is up to two
/// of the layout's axes. `run` makes that call at each point of the others.
struct Route {
  enum Kind {
    kRun,              // One contiguous run.
    kCells,            // Each cell by itself. It serves any layout.
    kFill,             // Long rows of one repeated cell, with aligned stores.
    kSpread,           // Short rows of one repeated cell.
    kShuffle,          // Several cells in a vector, rearranged by a table.
    kTranspose,        // Source and destination are dense along different axes.
    kStagedTranspose,  // The same through buffers, for rows that would evict each other.
    kListedTranspose,  // The same, where each is dense along several short axes.
  };

  Kind kind;
  GridKernel kernel;
  Grid grid;
  PerOperand<2> shift;  // Bytes from the layout's first cell to where the kernel starts.
  int64_t block;        // Steps of the inner axis to finish, on every row, before going on.
  Loop<2> rest;         // The axes that the kernel does not cover.

  // For kListedTranspose: `rest` starts with the axes along which the destination is dense, and
  // goes on with those along which the source is.
  int row_axes;
  int column_axes;
  void (*run_listed)(const Route& route, std::byte* to, const std::byte* from);
};

inline Step step_along(const Loop<2>::Axis& axis) {
  return {axis.size, axis.stride[Layout::kTo], axis.stride[Layout::kFrom]};
}

/// Such as "transpose of 64 x 64 x 4 B, 3 times": rows, steps along each, and bytes in a step.
void print(Text& text, const Route& route);

/// Sets `route` to the best for a normalised layout. More `uses` justify more planning.
void choose(Route& route, const Layout& layout, Stores stores, int64_t uses = 1);

/// The same, unless a static program has no other use for the kernels. See crc/gather.cc.
void choose_for_checksum(Route& route, const Layout& layout, Stores stores, int64_t uses);

/// Runs a route that takes more than one call of its kernel.
void run_in_pieces(const Route& route, std::byte* to, const std::byte* from);

/// Copies a layout whose first cell is at `from` to `to`. If those are equal, it is all in place.
inline void run(const Route& route, std::byte* to, const std::byte* from) {
  if (to == from) return;
  to += route.shift[Layout::kTo];
  from += route.shift[Layout::kFrom];
  if (route.rest.rank == 0 && route.grid.inner.count <= route.block) {
    return route.kernel(to, from, route.grid);
  }
  run_in_pieces(route, to, from);
}

/// What `run` does for one run, without a route.
inline void copy_run(std::byte* to, const std::byte* from, int64_t bytes, Stores stores) {
  if (to == from) return;
  if (bytes <= tuning::kShortRun) return copy_short(to, from, bytes);
  move_kernels().copy(to, from, bytes, stores);
}

/// Copies or fills on the calling thread.
void copy_here(const CopyPlan& plan, Stores stores);
void fill_here(const FillPlan& plan, Stores stores);

}  // namespace tenon::detail::cpu
