// What joins and padding share: a view of the whole as a matrix, and its division into tasks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/move/route.h"
#include "cpu/schedule.h"
#include "plan/join_plan.h"

namespace tenon::detail::cpu {

/// Some rows of some parts; or of some columns of one part, counted from its start.
struct Window {
  bool cuts_a_part() const { return columns.begin != 0 || columns.end != INT64_MAX; }

  Parts parts;
  Range rows;
  Range columns = {};
};

/// The whole as a matrix, in which each part has some of the columns.
///
/// If everything is dense, a row is all the axes from that of the join on, and a column is a byte.
/// Otherwise the columns are the axis of the join, and the rows are the other axis that is best
/// cut. A small whole is never cut, so it has one such row.
struct JoinMatrix {
  explicit JoinMatrix(const JoinPlan& join)
      : plan(join),
        is_dense(join.whole.dense && join.dense_parts),
        columns(join.whole.size(join.axis)) {
    const Region& whole = plan.whole;
    if (!is_dense) {
      if (whole.bytes() > tuning::kSmallOutput) choose_row_axis();
      return;
    }
    columns_per_index = whole.element_size();
    for (int axis = plan.axis + 1; axis < whole.rank(); ++axis) {
      columns_per_index *= whole.size(axis);
    }
    // The rows of a lone part follow each other on both sides.
    (plan.parts.size() == 1 ? columns_per_index : rows) *= plan.rows();
    columns *= columns_per_index;
    parts_share_rows = rows > 1;
  }

  int64_t width(const Region& part) const { return plan.length(part) * columns_per_index; }

  /// For a window that is one batch, and holds some of its elements.
  BatchCopy copy_of(const Window& window) const;

  /// Chooses a route for such a window, and runs it for each part.
  void move(const Window& window, Stores stores) const;

  const JoinPlan& plan;
  bool is_dense;
  bool parts_share_rows = false;  // So cutting between rows is better than cutting between parts.
  int row_axis = -1;
  int64_t rows = 1;
  int64_t columns_per_index = 1;
  int64_t columns;

 private:
  void choose_row_axis();
};

/// Calls visit(state, window) for windows that cover the matrix, on the schedule's threads. Finding
/// them takes at most one pass over the parts, however many tasks there are.
void for_each_window(const JoinMatrix& matrix, const Schedule& schedule,
                     void (*visit)(const void* state, const Window&), const void* state);

template <class Visit>
void for_each_window(const JoinMatrix& matrix, const Schedule& schedule, const Visit& visit) {
  if (schedule.tasks == 1) {
    visit(Window{matrix.plan.all_parts(), {0, matrix.rows}});
    return finish_stores(schedule.stores);
  }
  for_each_window(
      matrix, schedule,
      [](const void* state, const Window& window) { (*static_cast<const Visit*>(state))(window); },
      &visit);
}

/// The order in which a join moves its bytes.
enum class JoinOrder {
  kRows,    // Row by row, with a plain copy for each part. Everything is dense.
  kParts,   // Part by part, with a route for each batch.
  kBlocks,  // The same, but the parts take turns over a block of rows while it is in the cache.
  kPlanes,  // As one transpose, whose rows are the parts.
};

/// When pack_padded writes its padding.
enum class PadOrder {
  kMargins,     // Around each batch, after it is copied.
  kFillBlocks,  // Over a block of short places, before their parts are copied.
  kFillAll,     // Over the whole, before any part is copied.
};

/// The choice for a join.
struct JoinRoute {
  JoinRoute(const JoinMatrix& matrix, Stores stores);

  BatchCopy plane;  // For kPlanes, the copy of the first part.
  JoinOrder order;
};

PadOrder choose(const PadPlan& plan);

}  // namespace tenon::detail::cpu
