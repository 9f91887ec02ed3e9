// Pack, concat, unpack and split.
#include "cpu/join.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "cpu/copier.h"
#include "cpu/copy.h"
#include "cpu/dense_join.h"
#include "cpu/output.h"
#include "cpu/permute.h"
#include "cpu/planes.h"

namespace tenon::detail::cpu {
namespace {

// The parts take turns over a slice of the whole while it is in the cache.
constexpr int64_t kSliceBytes = 32 << 10;

// With fewer, the lines that one part touches are still in L2 for the next.
constexpr int64_t kManyRows = 1024;

/// If the parts alternate closely in the whole's memory, for longer than the cache holds, the
/// longest axis along which they do.
int axis_to_slice(const JoinPlan& plan) {
  const Region& whole = plan.whole;
  const int64_t step = std::abs(whole.byte_stride(plan.axis));
  const int64_t row = std::max<int64_t>(step * (whole.size(plan.axis) - 1), 1);
  const int64_t parts = std::ssize(plan.parts);
  if (parts == 1 || row / parts >= kWidePart || whole.bytes() / row < kManyRows) {
    return -1;
  }
  int best = -1;
  for (int axis = 0; axis < whole.rank(); ++axis) {
    const bool is_outside = std::abs(whole.byte_stride(axis)) > step;
    if (is_outside && (best < 0 || whole.size(axis) > whole.size(best))) best = axis;
  }
  return best;
}

void move_parts(const JoinPlan& plan, size_t first, size_t last, Stores stores,
                const Slice& slice = {}) {
  plan.for_each_batch(first, last,
                      [&](const Batch& batch) { move_batch(plan, batch, stores, slice); });
}

void join_by_slices(const JoinPlan& plan, int axis, const Output& output) {
  const int64_t size = plan.whole.size(axis);
  // Deep enough for a part that lies along this axis to use whole cache lines.
  const int64_t depth = std::max(kSliceBytes / (plan.whole.bytes() / size), kCacheLine);
  output.write(size, 1, [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += depth) {
      move_parts(plan, 0, plan.parts.size(), Stores::kInL2,
                 {axis, begin, std::min(depth, end - begin)});
    }
  });
}

/// A part that is too large for one task is split on its own. The others are shared out.
void join_by_parts(const JoinPlan& plan, const Output& output, Options options) {
  const int64_t large = 4 * (plan.whole.bytes() / output.tasks());
  const auto is_large = [&](const Batch& batch) {
    return plan.parts[batch.first].bytes() >= std::min(large, plan.whole.bytes() / 4 * 3);
  };
  bool has_small = false;
  plan.for_each_batch(0, plan.parts.size(), [&](const Batch& batch) {
    has_small |= !is_large(batch);
    if (!is_large(batch)) return;
    plan.for_each_copy(batch, [&](const CopyPlan& piece) { copy(piece, options); });
  });
  if (!has_small) return;
  output.write(std::ssize(plan.parts), 1, [&](int64_t first, int64_t last) {
    plan.for_each_batch(static_cast<size_t>(first), static_cast<size_t>(last),
                        [&](const Batch& batch) {
                          if (!is_large(batch)) move_batch(plan, batch, output.stores());
                        });
  });
}

}  // namespace

void move_batch(const JoinPlan& plan, const Batch& batch, Stores stores, const Slice& slice) {
  if (plan.parts[batch.first].empty()) return;
  CopyPlan piece = plan.copy_of(plan.parts[batch.first], batch.start, slice);
  if (piece.loop.rank == 0) {
    return plan.for_each_place(batch, piece,
                               [stores, bytes = piece.run](std::byte* to, const std::byte* from) {
                                 if (to != from) copy_run(to, from, bytes, stores);
                               });
  }
  if (batch.count() == 1 || piece.loop.count() >= kLeastPermuted) {
    return plan.for_each_copy(batch, piece, [&](const CopyPlan& each) { copy_here(each, stores); });
  }
  const Copier copier(piece, stores, batch.count());
  plan.for_each_place(batch, piece, std::cref(copier));
}

void join(const JoinPlan& plan, Options options) {
  const Region& sample = plan.parts[0];
  const bool is_broadcast = 2 * (sample.below + sample.above) < sample.bytes();
  const bool is_dense = plan.whole.dense && plan.dense_parts;
  const Output output(plan.whole.bytes(), !is_broadcast, options, is_dense ? 1 : kStridedCost);
  if (plan.alike_parts && plan.whole.shape.numel() >= 32 && try_planes(plan, output)) return;
  if (is_dense) return join_dense(plan, output);
  if (plan.whole.bytes() > kSliceBytes) {
    if (const int axis = axis_to_slice(plan); axis >= 0) return join_by_slices(plan, axis, output);
    if (output.tasks() > 1) return join_by_parts(plan, output, options);
  }
  move_parts(plan, 0, plan.parts.size(), output.stores());
  finish_stores(output.stores());
}

}  // namespace tenon::detail::cpu
