// Visits any layout in row-major order for the CRC kernel, and combines the results of threads.
//
// Operand 0 of the loop is the tensor. A Consumer is given it in dense pieces:
//   consume(crcs, piece)         extends each of `crcs` by its row of the Piece
//   consume.try_directly(...)    may do so for the rows of a transpose without their being gathered
// The other operands are the consumer's own, such as the destination of a copy.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/stage.h"
#include "cpu/tiles.h"
#include "tenon/core/crc_polynomial.h"

namespace tenon::detail::cpu {

/// Rows that are each a loop over elements, and whose bytes lie end to end at `data`.
template <size_t kOperands>
struct Piece {
  const std::byte* data;
  PerOperand<kOperands> at;  // Where its first element is in each operand.
  const Loop<kOperands>& row;
  int64_t row_bytes;
  typename Loop<kOperands>::Axis rows = {1, {}};
};

template <size_t kOperands>
void extend_by_rows(std::span<uint32_t> crcs, const Piece<kOperands>& piece) {
  const std::byte* row = piece.data;
  for (uint32_t& crc : crcs) {
    crc = crc_extend(crc, row, static_cast<size_t>(piece.row_bytes));
    row += piece.row_bytes;
  }
}

/// Roughly how many bytes could be copied in the time that one element takes.
template <size_t kOperands>
int64_t scan_cost(int64_t element, Loop<kOperands> loop) {
  if (for_isa(kIsaNames) == "scalar") return tuning::kTableCrcCost * element;
  const bool has_runs = std::ranges::count(loop.axis(0).stride, element) == kOperands;
  const int64_t run = has_runs ? element * loop.take(0).size : element;
  return element * relative_cost(run, loop);
}

/// Extends `crc` by a tensor of numbers, in as many tasks as the schedule has.
uint32_t crc32c_in_tasks(uint32_t crc, const ScanPlan& plan, const Schedule& schedule);

template <size_t kOperands, class Consumer>
class Scan {
 public:
  Scan(const std::byte* from, int64_t element, const Consumer& consumer)
      : from_(from), element_(element), consumer_(consumer) {}

  /// Extends `crc` over a loop that is not empty, in the schedule's tasks.
  uint32_t run(uint32_t crc, const Loop<kOperands>& loop, const Schedule& schedule) const {
    struct Share {
      uint32_t crc;
      uint64_t bytes;
    };
    if (schedule.tasks == 1) {
      crc = extend(crc, {}, loop);
      finish_stores(schedule.stores);
      return crc;
    }
    // Tiles come in row-major order, so the shares do too.
    const Tiles tiles(loop, loop.count() / schedule.tasks);
    const int64_t tiles_per_share = schedule.range_size(tiles.count());
    std::array<Share, 2 * tuning::kMostTasks> shares;
    schedule.run(tiles.count(), 1, [&](Range some) {
      Share share = {};
      tiles.for_each(some, [&](const Offsets& at, const Loop<kOperands>& tile) {
        share.crc = extend(share.crc, at, tile);
        share.bytes += static_cast<uint64_t>(tile.count() * element_);
      });
      shares[static_cast<size_t>(some.begin / tiles_per_share)] = share;
    });
    const auto count = static_cast<size_t>(divide_up(tiles.count(), tiles_per_share));
    for (const Share& share : std::span(shares.data(), count)) {
      crc = crc32c_combine(crc, share.crc, share.bytes);
    }
    return crc;
  }

 private:
  using Offsets = PerOperand<kOperands>;
  using Gatherer = Stage<tuning::kCrcTile, choose_for_checksum>;

  static Offsets sum(Offsets a, const Offsets& b, int64_t times = 1) {
    for (size_t k = 0; k < kOperands; ++k) a[k] += times * b[k];
    return a;
  }

  /// The hardware takes a while to notice each new run. The address may be past the last one.
  static void prefetch_run(const std::byte* last, int64_t step) {
    const uintptr_t next = reinterpret_cast<uintptr_t>(last) + static_cast<uintptr_t>(step);
    for (int64_t i = 0; i < tuning::kPrefetchedRun; i += kCacheLine) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic out of bounds is undefined.
      __builtin_prefetch(reinterpret_cast<const void*>(next + static_cast<uintptr_t>(i)));
    }
  }

  /// Long runs are read where they are. Anything else is gathered into a buffer first.
  uint32_t extend(uint32_t crc, const Offsets& start, const Loop<kOperands>& loop) const {
    const auto inner = loop.axis(0);
    const int64_t run = inner.size * element_;
    const bool has_runs = loop.rank == 0 || std::ranges::count(inner.stride, element_) == kOperands;
    if (!has_runs || (loop.rank > 1 && run < tuning::kLongCrcRun))
      return extend_strided(crc, start, loop);
    Consumer consume = consumer_;
    Loop<kOperands> row;
    row.add(inner);
    for_each_point(loop, 1, [&](const Offsets& outer) {
      const Offsets at = sum(start, outer);
      if (loop.rank > 1) prefetch_run(from_ + at[0], loop.axes[1].stride[0]);
      consume({&crc, 1}, {from_ + at[0], at, row, run});
    });
    return crc;
  }

  uint32_t extend_strided(uint32_t crc, const Offsets& start, const Loop<kOperands>& loop) const {
    const int across = std::max(loop.fastest_axis(0), loop.fastest_axis(kOperands - 1));
    Loop<kOperands> row = loop;
    row.rank = across;
    if (row.count() <= tuning::kCrcTile / kCacheLine) return extend_gathered(crc, start, loop);
    for_each_point(loop, across + 1, [&](const Offsets& outer) {
      crc = extend_side_by_side(crc, sum(start, outer), row, loop.axes[across]);
    });
    return crc;
  }

  [[gnu::noinline]] uint32_t extend_gathered(uint32_t crc, const Offsets& start,
                                             const Loop<kOperands>& loop) const {
    Gatherer stage;
    Consumer consume = consumer_;
    const Tiles tiles(loop, tuning::kCrcTile / element_);
    tiles.for_each({0, tiles.count()}, [&](const Offsets& corner, const Loop<kOperands>& tile) {
      const Offsets at = sum(start, corner);
      consume({&crc, 1}, {stage.read(from_ + at[0], element_, loop_of(tile, 0)), at, tile,
                          tile.count() * element_});
    });
    return crc;
  }

  /// For memory that runs along an outer axis, as a transpose's does. Checksums neighbouring rows
  /// side by side, so that each cache line is visited only once.
  [[gnu::noinline]] uint32_t extend_side_by_side(
      uint32_t crc, const Offsets& start, const Loop<kOperands>& row,
      const typename Loop<kOperands>::Axis& across) const {
    const uint32_t past_row = crc_advance(kCrcOne, static_cast<uint64_t>(row.count() * element_));
    for_each_block({0, across.size}, tuning::kCrcBlockRows, [&](Range block) {
      std::array<uint32_t, tuning::kCrcBlockRows> all_crcs;
      const std::span crcs(all_crcs.data(), static_cast<size_t>(block.size()));
      std::ranges::fill(crcs, 0);
      const Offsets first = sum(start, across.stride, block.begin);
      if (!consumer_.try_directly(crcs, from_ + first[0], first, row, across.stride)) {
        gather_rows(crcs, first, row, across.stride);
      }
      for (const uint32_t own : crcs) crc = crc_multiply(past_row, crc) ^ own;
    });
    return crc;
  }

  /// Out of line, so that its buffer is not on the stack beside those of a direct transpose.
  [[gnu::noinline]] void gather_rows(std::span<uint32_t> crcs, const Offsets& start,
                                     const Loop<kOperands>& row, const Offsets& step) const {
    Gatherer stage;
    Consumer consume = consumer_;
    const int64_t depth = std::min<int64_t>(std::ssize(crcs), tuning::kCrcTileRows);
    const Tiles tiles(row, tuning::kCrcTile / element_ / depth);
    for_each_block({0, std::ssize(crcs)}, depth, [&](Range rows) {
      tiles.for_each({0, tiles.count()}, [&](const Offsets& corner, const Loop<kOperands>& part) {
        const Offsets at = sum(sum(start, corner), step, rows.begin);
        Loop<1> tile = loop_of(part, 0);
        tile.add({rows.size(), {step[0]}});
        const std::byte* const data = stage.read(from_ + at[0], element_, tile);
        consume(crcs.subspan(static_cast<size_t>(rows.begin), static_cast<size_t>(rows.size())),
                {data, at, part, part.count() * element_, {rows.size(), step}});
      });
    });
  }

  const std::byte* from_;
  int64_t element_;
  const Consumer& consumer_;
};

}  // namespace tenon::detail::cpu
