// Feeds every layout to the CRC kernel in row-major order, and combines the results of threads.
#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "cpu/cpu.h"
#include "cpu/kernels/crc/crc.h"
#include "cpu/stage.h"
#include "cpu/tiles.h"
#include "tenon/core/crc_polynomial.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

uint32_t extend(uint32_t crc, const std::byte* from, int64_t bytes) {
  return crc_extend(crc, from, static_cast<size_t>(bytes));
}

/// For a tensor whose memory runs along an outer axis, as a transpose's does. Checksums
/// neighbouring indices of that axis side by side, so that each cache line is read only once.
uint32_t extend_side_by_side(uint32_t crc, const std::byte* from, int64_t element,
                             const Loop<1>& loop, int across, Stage<kCrcTile>& stage) {
  const Loop<1>::Axis outer_axis = loop.axes[across];
  const int64_t depth = std::min(outer_axis.size, kCrcTileRows);
  Loop<1> row = loop;
  row.rank = across;
  const Tiles tiles(row, kCrcTile / element / depth);
  const uint32_t past_row = crc_advance(kCrcOne, static_cast<uint64_t>(row.count() * element));

  for_each_point(loop, across + 1, [&](PerOperand<1> outer) {
    for_each_block({0, outer_axis.size}, depth, [&](Range rows) {
      std::array<uint32_t, kCrcTileRows> all_crcs = {};
      const std::span crcs(all_crcs.data(), static_cast<size_t>(rows.size()));
      tiles.for_each({0, tiles.count()}, [&](PerOperand<1> at, Loop<1> tile) {
        const int64_t bytes = tile.count() * element;
        tile.add({rows.size(), outer_axis.stride});
        const std::byte* piece =
            stage.read(from + outer[0] + rows.begin * outer_axis.stride[0] + at[0], tile);
        for (uint32_t& own : crcs) own = extend(own, std::exchange(piece, piece + bytes), bytes);
      });
      for (const uint32_t own : crcs) crc = crc_multiply(past_row, crc) ^ own;
    });
  });
  return crc;
}

/// Long runs are read where they are. Anything else is gathered into a buffer first.
uint32_t extend_strided(uint32_t crc, const std::byte* from, int64_t element, const Loop<1>& loop) {
  const auto inner = loop.axis(0);
  const int64_t run = inner.size * element;
  if (inner.stride[0] == element && run >= kLongCrcRun) {
    for_each_point(loop, 1, [&](PerOperand<1> at) { crc = extend(crc, from + at[0], run); });
    return crc;
  }
  Stage<kCrcTile> stage(element);
  const int across = loop.fastest_axis(0);
  int64_t row_bytes = element;
  for (int i = 0; i < across; ++i) row_bytes *= loop.axes[i].size;
  if (row_bytes > kCrcTile / kCacheLine * element) {
    return extend_side_by_side(crc, from, element, loop, across, stage);
  }

  const Tiles tiles(loop, kCrcTile / element);
  tiles.for_each({0, tiles.count()}, [&](PerOperand<1> at, const Loop<1>& tile) {
    crc = extend(crc, stage.read(from + at[0], tile), tile.count() * element);
  });
  return crc;
}

/// Roughly how many bytes could be copied in the time that one element takes.
int64_t cost_of(const ScanPlan& plan) {
  if (for_isa(kIsaNames) == "scalar") return kTableCrcCost * plan.element;
  const bool has_runs = plan.loop.axis(0).stride[0] == plan.element;
  Loop<1> runs = plan.loop;
  const int64_t run = has_runs ? plan.element * runs.take(0).size : plan.element;
  return plan.element * relative_cost(run, runs);
}

}  // namespace

uint32_t crc32c(const ScanPlan& plan, Executor* executor) {
  const int64_t bytes = plan.count * plan.element;
  const int64_t tasks = executor == nullptr || bytes <= kSmallOutput
                            ? 1
                            : task_count(executor, plan.count, cost_of(plan));
  if (tasks == 1) {
    return plan.dense() ? extend(0, plan.from, bytes)
                        : extend_strided(0, plan.from, plan.element, plan.loop);
  }

  struct Piece {
    uint32_t crc;
    uint64_t bytes;
  };
  // Tiles come in row-major order, so the pieces do too.
  const Schedule schedule{executor, tasks};
  const Tiles tiles(plan.loop, plan.count / tasks);
  const int64_t tiles_per_piece = schedule.range_size(tiles.count());
  std::array<Piece, 2 * kMostTasks> pieces;
  schedule.run(tiles.count(), 1, [&](Range some) {
    Piece piece = {};
    tiles.for_each(some, [&](PerOperand<1> at, const Loop<1>& tile) {
      piece.crc = extend_strided(piece.crc, plan.from + at[0], plan.element, tile);
      piece.bytes += static_cast<uint64_t>(tile.count() * plan.element);
    });
    pieces[static_cast<size_t>(some.begin / tiles_per_piece)] = piece;
  });
  uint32_t crc = 0;
  const auto count = static_cast<size_t>(divide_up(tiles.count(), tiles_per_piece));
  for (const Piece& piece : std::span(pieces.data(), count)) {
    crc = crc32c_combine(crc, piece.crc, piece.bytes);
  }
  return crc;
}

uint32_t crc32c_of_strings(const ScanPlan& plan) {
  const auto for_each_string = [&](auto visit) {
    if (plan.count == 0) return;
    for_each_point(plan.loop, 0, [&](PerOperand<1> at) {
      visit(*reinterpret_cast<const std::string*>(plan.from + at[0]));
    });
  };
  // As TensorFlow's checkpoints do: the lengths, their masked CRC, and then the characters.
  uint32_t crc = 0;
  for_each_string([&](const std::string& text) {
    const uint64_t length = text.size();
    crc = crc_extend(crc, &length, length > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t));
  });
  const uint32_t masked = crc32c_mask(crc);
  crc = crc_extend(crc, &masked, sizeof masked);
  for_each_string(
      [&](const std::string& text) { crc = crc_extend(crc, text.data(), text.size()); });
  return crc;
}

}  // namespace tenon::detail::cpu
