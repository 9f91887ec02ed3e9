// Pack, concat, unpack and split: one function for each JoinOrder.
#include "cpu/move/join.h"

#include <algorithm>
#include <array>
#include <span>

#include "cpu/move/transpose.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

void move_parts(const JoinMatrix& matrix, const Window& window, Stores stores) {
  matrix.plan.for_each_batch(window.parts, [&](const Parts& batch) {
    matrix.move({batch, window.rows, window.columns}, stores);
  });
}

/// The direction and width(part) are fixed at compile time, since parts of a few bytes are common.
template <bool kSplitting, class Width>
void move_rows(const JoinMatrix& matrix, const Window& window, Stores stores, Width width) {
  const RegionList parts = matrix.plan.parts;  // Local copy: byte stores may alias members.
  std::byte* corner = matrix.plan.whole.data + window.parts.start * matrix.columns_per_index;
  const Range all{static_cast<int64_t>(window.parts.first),
                  static_cast<int64_t>(window.parts.last)};
  for_each_block(all, kPartsPerPass, [&](Range some) {
    std::byte* const first = corner;
    for (int64_t row = window.rows.begin; row < window.rows.end; ++row) {
      std::byte* place = first + row * matrix.columns;
      for (int64_t i = some.begin; i < some.end; ++i) {
        const Region& part = parts[static_cast<size_t>(i)];
        const int64_t bytes = width(part);
        std::byte* const own = part.data + row * bytes;
        copy_run(kSplitting ? own : place, kSplitting ? place : own, bytes, stores);
        place += bytes;
      }
      corner = place - row * matrix.columns;
    }
  });
}

template <bool kSplitting>
void move_rows(const JoinMatrix& matrix, const Window& window, Stores stores) {
  const JoinPlan& plan = matrix.plan;
  const auto move = [&](auto width) { move_rows<kSplitting>(matrix, window, stores, width); };
  if (plan.alike_parts || plan.stacked) {
    return move([bytes = matrix.width(plan.parts[0])](const Region&) { return bytes; });
  }
  move([axis = plan.axis, unit = matrix.columns_per_index](const Region& part) {
    return part.size(axis) * unit;
  });
}

/// Batches that take turns over blocks of rows. Each keeps its route from one block to the next.
class BlockMover {
 public:
  BlockMover(const JoinMatrix& matrix, const Window& window) : matrix_(matrix), window_(window) {}

  void add(const Parts& batch) {
    turns_[count_++].batch = batch;
    columns_ += batch.count() * matrix_.width(matrix_.plan.parts[batch.first]);
    if (count_ == turns_.size()) flush();
  }

  void flush() {
    if (count_ == 0) return;
    const int64_t row_bytes =
        matrix_.plan.whole.bytes() / matrix_.rows / matrix_.columns * columns_;
    const int64_t height = matrix_.is_dense
                               ? std::max(kDenseBlock / row_bytes, kDenseBlockRows)
                               : std::max(kStridedBlock / row_bytes, kStridedBlockRows);
    int64_t chosen_for = 0;
    for_each_block(window_.rows, height, [&](Range rows) {
      for (Turn& turn : std::span(turns_.data(), count_)) {
        const BatchCopy copy = matrix_.copy_of({turn.batch, rows, window_.columns});
        if (rows.size() != chosen_for) {
          choose(turn.route, copy.layout, Stores::kInL2, turn.batch.count());
        }
        matrix_.plan.for_each_place(
            turn.batch, copy.in_part, copy.in_whole,
            [&route = turn.route](std::byte* to, const std::byte* from) { run(route, to, from); });
      }
      chosen_for = rows.size();
    });
    count_ = 0;
    columns_ = 0;
  }

 private:
  struct Turn {
    Parts batch;
    Route route;
  };

  const JoinMatrix& matrix_;
  const Window& window_;
  size_t count_ = 0;
  int64_t columns_ = 0;
  std::array<Turn, kMostBatches> turns_;
};

[[gnu::noinline]] void move_blocks(const JoinMatrix& matrix, const Window& window) {
  BlockMover mover(matrix, window);
  matrix.plan.for_each_batch(window.parts, [&](const Parts& batch) { mover.add(batch); });
  mover.flush();
}

/// Dense parts that lie end to end in a small whole. It is common, and needs no choice at all.
template <bool kSplitting>
void join_flat(const JoinPlan& plan) {
  const RegionList parts = plan.parts;
  std::byte* place = plan.whole.data;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::byte* const own = parts[i].data;
    const int64_t bytes = parts[i].above;
    copy_run(kSplitting ? own : place, kSplitting ? place : own, bytes, Stores::kInL1);
    place += bytes;
  }
}

[[gnu::noinline, gnu::flatten]] void join_any(const JoinPlan& plan, Options options) {
  const JoinMatrix matrix(plan);
  const Region& sample = plan.parts[0];
  const bool is_broadcast = 2 * (sample.below + sample.above) < sample.bytes();
  const Schedule schedule = Schedule::of(
      {plan.whole.bytes(), !is_broadcast, matrix.is_dense ? 1 : kStridedCost}, options);
  const Stores stores = schedule.stores;
  const JoinRoute route(matrix, stores);
  const JoinOrder order = route.order;
  if (order == JoinOrder::kPlanes) return join_planes(plan, route.plane, schedule);
  for_each_window(matrix, schedule, [&](const Window& window) {
    if (order == JoinOrder::kBlocks) return move_blocks(matrix, window);
    if (order == JoinOrder::kParts || window.cuts_a_part()) {
      return move_parts(matrix, window, stores);
    }
    plan.splitting ? move_rows<true>(matrix, window, stores)
                   : move_rows<false>(matrix, window, stores);
  });
}

}  // namespace

void join(const JoinPlan& plan, Options options) {
  const bool is_flat =
      plan.whole.dense && plan.dense_parts && (plan.parts.size() == 1 || plan.rows() == 1);
  if (!is_flat || plan.whole.above > kSmallOutput) return join_any(plan, options);
  plan.splitting ? join_flat<true>(plan) : join_flat<false>(plan);
}

}  // namespace tenon::detail::cpu
