#include "cpu/planes.h"

#include <algorithm>
#include <array>

#include "cpu/copy.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

/// Moves one row of pixels, which starts `offset` bytes into each plane.
void move_row(const JoinPlan& plan, int64_t cell, int64_t offset, SpacedRows pixels, int64_t length,
              Stores stores) {
  constexpr size_t kMostAtOnce = 64;
  std::array<std::byte*, kMostAtOnce> planes;
  const size_t count = plan.parts.size();
  // In groups of even size, since a small last one would be too narrow for vectors.
  for (size_t groups = (count - 1) / kMostAtOnce + 1, done = 0; groups > 0; --groups) {
    const size_t size = (count - done) / groups;
    for (size_t i = 0; i < size; ++i) planes[i] = plan.parts[done + i].data + offset;
    const auto rows = static_cast<int64_t>(size);
    plan.splitting
        ? move_kernels().deinterleave({planes.data()}, pixels, length, rows, cell, stores)
        : move_kernels().interleave(pixels, {planes.data()}, rows, length, cell, stores);
    pixels.first += rows * cell;
    done += size;
  }
}

}  // namespace

bool try_planes(const JoinPlan& plan, const Output& output) {
  const auto count = static_cast<int64_t>(plan.parts.size());
  if (count < 2 || plan.parts[0].shape.numel() < 8) return false;
  const int64_t cell = plan.length(plan.parts[0]) * plan.whole.byte_stride(plan.axis);
  if (!is_lane(cell)) return false;
  const CopyPlan first = plan.copy_of(plan.parts[0], 0);
  const size_t part = plan.splitting ? CopyPlan::kTo : CopyPlan::kFrom;
  const size_t whole = plan.splitting ? CopyPlan::kFrom : CopyPlan::kTo;
  if (first.run != cell || first.loop.axis(0).stride[part] != cell) return false;

  const int64_t part_origin = (plan.splitting ? first.to : first.from) - plan.parts[0].data;
  std::byte* const whole_origin = plan.splitting ? const_cast<std::byte*>(first.from) : first.to;
  const int64_t pitch = first.loop.axes[0].stride[whole];
  if (!transposes_in_vectors(count, first.loop.axes[0].size, cell, pitch == count * cell)) {
    return false;
  }
  // A tile stays in L2 while each group of planes visits it.
  const Tiles tiles(first.loop, std::max((256 << 10) / (count * cell), 4 * kCacheLine / cell));
  const auto move_tile = [&](PerOperand<2> corner, const Loop<2>& tile) {
    // A tile one pixel wide has lost its innermost axis.
    const bool has_row = tile.axis(0).stride == first.loop.axes[0].stride;
    const int64_t length = has_row ? tile.axes[0].size : 1;
    for_each_point(tile, has_row ? 1 : 0, [&](PerOperand<2> at) {
      move_row(plan, cell, part_origin + corner[part] + at[part],
               {whole_origin + corner[whole] + at[whole], pitch}, length, output.stores());
    });
  };
  output.write(tiles.count(), 1,
               [&](int64_t begin, int64_t end) { tiles.for_each(begin, end, move_tile); });
  return true;
}

}  // namespace tenon::detail::cpu
