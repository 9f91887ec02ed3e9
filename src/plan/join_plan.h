// Plans for the operators that have many parts. They borrow the caller's list and work out each
// part's place on demand, so that no number of parts needs memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "plan/plans.h"
#include "tenon/core/view_list.h"

namespace tenon::detail {

/// Whether two valid regions differ only in where they start.
[[gnu::always_inline]] inline bool are_alike(const Region& a, const Region& b) {
  if (a.dtype != b.dtype || a.device != b.device || a.shape.raw() != b.shape.raw()) return false;
  if (a.dense && b.dense) return true;
  bool alike = a.valid && b.valid;
  for (int axis = 0; alike && axis < a.rank(); ++axis) {
    alike = a.byte_stride(axis) == b.byte_stride(axis);
  }
  return alike;
}

/// Pack, concat, unpack and split: `parts` lie end to end along `axis` of `whole`.
/// The whole is not empty, but a part may be.
struct JoinPlan {
  /// How much of the whole's axis a part takes.
  int64_t length(const Region& part) const { return stacked ? 1 : part.size(axis); }

  /// The axis of the whole that a part's axis lies along.
  int whole_axis(int part_axis) const {
    return stacked && part_axis >= axis ? part_axis + 1 : part_axis;
  }

  /// Whether a part whose place starts at index `start` along the axis is already there.
  bool is_in_place(const Region& part, int64_t start) const {
    bool same = part.data == whole.data + start * whole.byte_stride(axis);
    for (int i = 0; same && i < part.rank(); ++i) {
      same = part.size(i) == 1 || part.byte_stride(i) == whole.byte_stride(whole_axis(i));
    }
    return same;
  }

  /// Moves a part that is not empty, whose place starts at index `start` along the axis.
  CopyPlan copy_of(const Region& part, int64_t start) const {
    std::byte* const place = whole.data + start * whole.byte_stride(axis);
    CopyPlan plan(splitting ? part.data : place, splitting ? place : part.data,
                  part.element_size());
    for (int i = part.rank() - 1; i >= 0; --i) {
      const int64_t own = part.byte_stride(i);
      const int64_t placed = whole.byte_stride(whole_axis(i));
      plan.loop.add({part.size(i), {splitting ? own : placed, splitting ? placed : own}});
    }
    plan.simplify();
    return plan;
  }

  /// Calls visit(CopyPlan) for each part in [first, last) that is not empty.
  template <class Visit>
  void for_each_copy(Visit visit, size_t first = 0, size_t last = SIZE_MAX) const {
    last = std::min(last, parts.size());
    int64_t start = 0;
    for (size_t i = 0; i < first; ++i) start += length(parts[i]);
    for (size_t i = first; i < last;) {
      const Region& model = parts[i];
      if (model.empty()) {
        start += length(parts[i++]);
        continue;
      }
      // A row of alike parts shares one plan, moved along.
      CopyPlan plan = copy_of(model, start);
      std::byte* const to = plan.to;
      const std::byte* const from = plan.from;
      const int64_t step = length(model) * whole.byte_stride(axis);
      for (int64_t n = 0; i < last && (n == 0 || are_alike(parts[i], model)); ++n, ++i) {
        plan.to = splitting ? parts[i].data + (to - model.data) : to + n * step;
        plan.from = splitting ? from + n * step : parts[i].data + (from - model.data);
        visit(std::as_const(plan));
        start += length(model);
      }
    }
  }

  /// The number of rows, if the whole is seen as a matrix cut just before the axis.
  int64_t rows() const {
    int64_t product = 1;
    for (int i = 0; i < axis; ++i) product *= whole.size(i);
    return product;
  }

  const Region& whole;
  RegionList parts;
  int axis = 0;
  bool stacked = false;      // The parts lack the axis: pack or unpack.
  bool splitting = false;    // Data moves from the whole to the parts.
  bool dense_parts = false;  // Every part is dense.
  bool alike_parts = false;  // Every part has the same shape and strides.
};

/// pack_padded: each part goes to the first corner of its own index along the whole's axis 0, and
/// `padding` goes everywhere else.
struct PadPlan {
  /// The copying alone.
  JoinPlan join() const { return {.whole = whole, .parts = parts, .stacked = true}; }

  /// Whether a part's place is dense, and is the part's own bytes followed by padding.
  bool is_prefix(const Region& part) const {
    bool prefix = whole.dense && part.dense;
    for (int i = 1; prefix && i < part.rank(); ++i) prefix = part.size(i) == whole.size(i + 1);
    return prefix;
  }

  /// Calls copy(CopyPlan) and fill(FillPlan) so as to write each byte of part i's place once.
  template <class Copy, class Fill>
  void for_each_piece(size_t i, Copy copy, Fill fill) const {
    const Region& part = parts[i];
    const auto start = static_cast<int64_t>(i);
    if (!part.empty()) copy(join().copy_of(part, start));

    // Piece `cut` lies within the part on earlier axes, past it on that one, and anywhere on later.
    for (int cut = 0; cut < part.rank(); ++cut) {
      if (part.size(cut) < whole.size(cut + 1)) {
        const int64_t offset =
            start * whole.byte_stride(0) + part.size(cut) * whole.byte_stride(cut + 1);
        FillPlan plan(whole.data + offset, whole.element_size(), padding);
        for (int axis = part.rank() - 1; axis >= 0; --axis) {
          const int64_t skipped = axis == cut ? part.size(axis) : 0;
          const int64_t size = axis < cut ? part.size(axis) : whole.size(axis + 1) - skipped;
          plan.loop.add({size, {whole.byte_stride(axis + 1)}});
        }
        plan.simplify();
        fill(std::as_const(plan));
      }
      if (part.size(cut) == 0) break;
    }
  }

  const Region& whole;
  RegionList parts;
  Pattern padding;
};

}  // namespace tenon::detail
