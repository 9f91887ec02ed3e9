#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "cpu/copy.h"
#include "cpu/cpu.h"
#include "cpu/kernels/crc.h"
#include "cpu/output.h"
#include "cpu/walk.h"
#include "tenon/core/crc_polynomial.h"

namespace tenon::detail::cpu {
namespace {

constexpr int64_t kBufferBytes = 32 << 10;

uint32_t extend(uint32_t crc, const std::byte* from, int64_t bytes) {
  return crc_extend(crc, from, static_cast<size_t>(bytes));
}

using Buffer = std::array<std::byte, kBufferBytes>;

/// For a tensor whose memory runs along an outer axis, as a transpose's does. Checksums a band of
/// neighbouring indices of that axis side by side, so that each cache line is read only once.
uint32_t extend_in_bands(uint32_t crc, const std::byte* from, int64_t element, const Loop<1>& loop,
                         int across, Buffer& buffer) {
  constexpr int64_t kMostRows = 64;
  const Loop<1>::Axis band = loop.axes[across];
  const int64_t depth = std::min(band.size, kMostRows);
  Loop<1> row = loop;
  row.rank = across;
  const Tiles tiles(row, kBufferBytes / element / depth);
  const uint32_t past_row = crc_advance(kCrcOne, static_cast<uint64_t>(row.count() * element));

  for_each_point(loop, across + 1, [&](PerOperand<1> outer) {
    for (int64_t first = 0; first < band.size; first += depth) {
      const int64_t rows = std::min(depth, band.size - first);
      std::array<uint32_t, kMostRows> all_crcs = {};
      const std::span crcs(all_crcs.data(), static_cast<size_t>(rows));
      tiles.for_each(0, tiles.count(), [&](PerOperand<1> at, Loop<1> tile) {
        const int64_t bytes = tile.count() * element;
        tile.add({rows, band.stride});
        gather(buffer.data(), from + outer[0] + first * band.stride[0] + at[0], element, tile, 0);
        const std::byte* piece = buffer.data();
        for (uint32_t& own : crcs) own = extend(own, std::exchange(piece, piece + bytes), bytes);
      });
      for (const uint32_t own : crcs) crc = crc_multiply(past_row, crc) ^ own;
    }
  });
  return crc;
}

/// Long runs are read where they are. Anything else is gathered into a buffer first.
uint32_t extend_strided(uint32_t crc, const std::byte* from, int64_t element, const Loop<1>& loop) {
  constexpr int64_t kLongRun = 1024;
  const auto inner = loop.axis(0);
  const int64_t run = inner.size * element;
  if (inner.stride[0] == element && run >= kLongRun) {
    for_each_point(loop, 1, [&](PerOperand<1> at) { crc = extend(crc, from + at[0], run); });
    return crc;
  }
  alignas(kCacheLine) Buffer buffer;
  const int across = loop.fastest_axis(0);
  int64_t row_bytes = element;
  for (int i = 0; i < across; ++i) row_bytes *= loop.axes[i].size;
  if (row_bytes > kBufferBytes / kCacheLine * element) {
    return extend_in_bands(crc, from, element, loop, across, buffer);
  }

  const Tiles tiles(loop, kBufferBytes / element);
  tiles.for_each(0, tiles.count(), [&](PerOperand<1> at, const Loop<1>& tile) {
    gather(buffer.data(), from + at[0], element, tile, 0);
    crc = extend(crc, buffer.data(), tile.count() * element);
  });
  return crc;
}

/// Roughly how many bytes could be copied in the time that one element takes.
int64_t cost_of(const ScanPlan& plan) {
  if (for_isa(kIsaNames) == "scalar") return 32 * plan.element;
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
  // Tiles come in row-major order, and a piece is kept at the place of its first.
  const Tiles tiles(plan.loop, plan.count / tasks);
  const int64_t tiles_per_piece = piece_size(tasks, tiles.count());
  std::array<Piece, 2 * kMostTasks> pieces;
  parallel_for(executor, tasks, tiles.count(), 1, [&](int64_t first, int64_t last) {
    Piece piece = {};
    tiles.for_each(first, last, [&](PerOperand<1> at, const Loop<1>& tile) {
      piece.crc = extend_strided(piece.crc, plan.from + at[0], plan.element, tile);
      piece.bytes += static_cast<uint64_t>(tile.count() * plan.element);
    });
    pieces[static_cast<size_t>(first / tiles_per_piece)] = piece;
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
