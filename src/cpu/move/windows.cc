// Cuts a join into windows for threads: first between columns, and then between rows.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "cpu/move/join.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

/// count * numerator / denominator, without overflow.
int64_t fraction_of(int64_t count, int64_t numerator, int64_t denominator) {
  return count / denominator * numerator + count % denominator * numerator / denominator;
}

/// A boundary between the columns of two tasks.
struct Cut {
  int64_t column(const JoinMatrix& matrix) const {
    return start * matrix.columns_per_index + offset;
  }

  size_t part;     // The part that it is in, or just before.
  int64_t start;   // That part's index along the axis of the join.
  int64_t offset;  // Columns into that part.
};

/// The cut at or shortly before `column`. It searches on from `previous`.
Cut find_cut(const JoinMatrix& matrix, Cut previous, int64_t column) {
  const JoinPlan& plan = matrix.plan;
  Cut cut = previous;
  if (plan.alike_parts || plan.stacked) {
    const int64_t parts = column / matrix.width(plan.parts[0]);
    cut = {static_cast<size_t>(parts), parts * plan.length(plan.parts[0]), 0};
  }
  while (cut.start * matrix.columns_per_index + matrix.width(plan.parts[cut.part]) <= column) {
    cut.start += plan.length(plan.parts[cut.part++]);
  }
  cut.offset = column - cut.start * matrix.columns_per_index;
  // If either side lies along this axis, two tasks should not share its cache lines.
  if (matrix.is_dense ||
      (cut.offset > 0 &&
       std::min(std::abs(plan.whole.byte_stride(plan.axis)),
                std::abs(plan.parts[cut.part].byte_stride(plan.axis))) < kCacheLine)) {
    cut.offset &= -kCacheLine;
  }
  return cut;
}

/// Calls visit(Window) for the columns between two cuts: the end of one part, whole parts, and the
/// start of another.
template <class Visit>
void for_each_window_between(const JoinPlan& plan, Cut a, Cut b, Range rows, Visit visit) {
  const auto visit_within = [&](const Cut& cut, Range columns) {
    if (!columns.empty()) visit(Window{{cut.part, cut.part + 1, cut.start}, rows, columns});
  };
  if (a.part == b.part) return visit_within(a, {a.offset, b.offset});
  if (a.offset > 0) {
    visit_within(a, {.begin = a.offset});
    a.start += plan.length(plan.parts[a.part++]);
  }
  if (a.part < b.part) visit(Window{{a.part, b.part, a.start}, rows});
  visit_within(b, {0, b.offset});
}

/// Whether the rows of a strided join lie outside its columns, in the whole and in its first part.
bool has_outer_rows(const JoinMatrix& matrix) {
  const JoinPlan& plan = matrix.plan;
  if (matrix.row_axis < 0 || plan.stacked) return false;
  const auto is_outer = [&](const Region& region) {
    return std::abs(region.byte_stride(matrix.row_axis)) > std::abs(region.byte_stride(plan.axis));
  };
  return is_outer(plan.whole) && is_outer(plan.parts[0]);
}

}  // namespace

void for_each_window(const JoinMatrix& matrix, const Schedule& schedule,
                     void (*visit)(const void* state, const Window&), const void* state) {
  const JoinPlan& plan = matrix.plan;
  // Each range of rows looks at every part again, so there can be only so many.
  const int64_t most_row_ranges = std::clamp<int64_t>(
      plan.whole.bytes() / kBytesPerPartVisited / std::ssize(plan.parts), 1, matrix.rows);
  int64_t column_ranges = schedule.tasks;
  if (matrix.parts_share_rows || has_outer_rows(matrix)) {
    // A few rows do not share out evenly, and narrow columns would share cache lines.
    const int64_t row_bytes = plan.whole.bytes() / matrix.rows;
    const bool rows_suffice =
        most_row_ranges >= schedule.tasks && matrix.rows >= 2 * schedule.tasks;
    column_ranges =
        rows_suffice ? 1 : std::clamp<int64_t>(row_bytes / kWidePart, 1, schedule.tasks);
  }

  std::array<Cut, kMostTasks + 1> cuts;
  Cut* cut = cuts.data();
  *cut = {0, 0, 0};
  Cut next = *cut;
  int64_t widest = 1;
  for (int64_t done = 1; done <= column_ranges; ++done) {
    const int64_t begin = cut->column(matrix);
    const int64_t end = fraction_of(matrix.columns, done, column_ranges);
    next = done == column_ranges ? Cut{plan.parts.size(), plan.whole.size(plan.axis), 0}
                                 : find_cut(matrix, next, end);
    widest = std::max(widest, next.column(matrix) - begin);
    if (next.column(matrix) > begin) *++cut = next;
  }

  // The rows are cut until the widest range of columns is about one task's share.
  const int64_t bytes = plan.whole.bytes();
  const int64_t share = divide_up(bytes, schedule.tasks);
  const int64_t row_ranges = std::clamp<int64_t>(
      (bytes / matrix.columns * widest + share / 4 * 3) / share, 1, most_row_ranges);
  const int64_t count = (cut - cuts.data()) * row_ranges;
  Schedule{schedule.executor, count, schedule.stores}.run(count, 1, [&](Range task) {
    const auto row_at = [&](int64_t i) { return fraction_of(matrix.rows, i, row_ranges); };
    const Cut* const first = &cuts[static_cast<size_t>(task.begin / row_ranges)];
    const Range rows{row_at(task.begin % row_ranges), row_at(task.begin % row_ranges + 1)};
    for_each_window_between(plan, first[0], first[1], rows,
                            [&](const Window& window) { visit(state, window); });
  });
}

}  // namespace tenon::detail::cpu
