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

/// Whether `part` differs from a valid `model` only in where it starts, and perhaps, if they are
/// dense, in its size on `free_axis`. No strings do, since where they start has to be checked.
[[gnu::always_inline]] inline bool is_like(const Region& part, const Region& model,
                                           int free_axis = -1) {
  if (!part.has_kind_of(model) || part.rank() != model.rank() || model.dtype == DType::kString) {
    return false;
  }
  for (int axis = 0; axis < model.rank(); ++axis) {
    if (part.size(axis) != model.size(axis) && !(model.dense && axis == free_axis)) return false;
    if (!model.dense && part.strides[axis] != model.strides[axis]) return false;
  }
  return true;
}

/// The first part after `first` that is not like it, or `limit`.
inline size_t end_of_batch(RegionList parts, size_t first, size_t limit) {
  size_t end = first + 1;
  while (end < limit && is_like(parts[end], parts[first])) ++end;
  return end;
}

/// Consecutive parts that are alike, and so can share one plan.
struct Batch {
  int64_t count() const { return static_cast<int64_t>(last - first); }

  size_t first;
  size_t last;
  int64_t start;  // The first one's index along the axis of the join.
};

/// Some indices of one of the whole's axes.
struct Slice {
  int axis = -1;
  int64_t begin = 0;
  int64_t size = 0;
};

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

  /// Moves a part that is not empty, whose place starts at index `start` along the axis. The slice
  /// is of another axis.
  CopyPlan copy_of(const Region& part, int64_t start, const Slice& slice = {}) const {
    std::byte* const place = whole.data + start * whole.byte_stride(axis);
    const int64_t element = part.element_size();
    CopyPlan plan(splitting ? part.data : place, splitting ? place : part.data, element);
    for (int i = part.rank() - 1; i >= 0; --i) {
      if (part.size(i) == 1) continue;
      const int64_t own = part.strides[i] * element;
      const int64_t placed = whole.strides[whole_axis(i)] * element;
      Loop<2>::Axis moved{part.size(i), {splitting ? own : placed, splitting ? placed : own}};
      if (whole_axis(i) == slice.axis) {
        plan.to += slice.begin * moved.stride[CopyPlan::kTo];
        plan.from += slice.begin * moved.stride[CopyPlan::kFrom];
        moved.size = slice.size;
      }
      plan.loop.add(moved);
    }
    plan.simplify();
    return plan;
  }

  /// Calls visit(Batch) for the parts in [first, last).
  template <class Visit>
  void for_each_batch(size_t first, size_t last, Visit visit) const {
    if (alike_parts) {
      return visit(Batch{first, last, static_cast<int64_t>(first) * length(parts[0])});
    }
    int64_t start = 0;
    for (size_t i = 0; i < first; ++i) start += length(parts[i]);
    while (first < last) {
      const Batch batch{first, end_of_batch(parts, first, last), start};
      visit(batch);
      start += batch.count() * length(parts[first]);
      first = batch.last;
    }
  }

  /// Calls visit(to, from) with the ends that `plan`, made for a batch's first part, has for each.
  template <class Visit>
  void for_each_place(const Batch& batch, const CopyPlan& plan, Visit visit) const {
    // Copies, because the compiler must assume that storing bytes changes any member.
    const RegionList list = parts;
    const bool splits = splitting;
    const Region& model = list[batch.first];
    const int64_t step = length(model) * whole.byte_stride(axis);
    const int64_t own_offset = (splits ? plan.to : plan.from) - model.data;
    std::byte* const first_place = splits ? const_cast<std::byte*>(plan.from) : plan.to;
    for (size_t i = batch.first, first = i, last = batch.last; i < last; ++i) {
      std::byte* const own = list[i].data + own_offset;
      std::byte* const place = first_place + static_cast<int64_t>(i - first) * step;
      visit(splits ? own : place, splits ? place : own);
    }
  }

  /// Moves `plan`, made for a batch's first part, to each in turn, and calls visit(CopyPlan).
  template <class Visit>
  void for_each_copy(const Batch& batch, CopyPlan& plan, Visit visit) const {
    for_each_place(batch, plan, [&](std::byte* to, const std::byte* from) {
      plan.to = to;
      plan.from = from;
      visit(std::as_const(plan));
    });
  }

  /// Calls visit(CopyPlan) for each of a batch's parts, unless they are empty.
  template <class Visit>
  void for_each_copy(const Batch& batch, Visit visit) const {
    if (parts[batch.first].empty()) return;
    CopyPlan plan = copy_of(parts[batch.first], batch.start);
    for_each_copy(batch, plan, visit);
  }

  template <class Visit>
  void for_each_copy(Visit visit) const {
    for_each_batch(0, parts.size(), [&](const Batch& batch) { for_each_copy(batch, visit); });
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
  bool alike_parts = false;  // The parts are all one batch.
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

  /// Calls fill(FillPlan) so as to write each byte of a batch's padding once.
  template <class Fill>
  void for_each_margin(const Batch& batch, Fill fill) const {
    const Region& part = parts[batch.first];
    // Margin `cut` lies within the part on earlier axes, past it on that one, and anywhere on
    // later.
    for (int cut = 0; cut < part.rank(); ++cut) {
      if (part.size(cut) < whole.size(cut + 1)) {
        const int64_t offset =
            batch.start * whole.byte_stride(0) + part.size(cut) * whole.byte_stride(cut + 1);
        FillPlan plan(whole.data + offset, whole.element_size(), padding);
        for (int axis = part.rank() - 1; axis >= 0; --axis) {
          const int64_t skipped = axis == cut ? part.size(axis) : 0;
          const int64_t size = axis < cut ? part.size(axis) : whole.size(axis + 1) - skipped;
          plan.loop.add({size, {whole.byte_stride(axis + 1)}});
        }
        plan.loop.add({batch.count(), {whole.byte_stride(0)}});
        plan.simplify();
        fill(std::as_const(plan));
      }
      if (part.size(cut) == 0) break;
    }
  }

  /// Calls copy(CopyPlan) and fill(FillPlan) so as to write each byte of the whole once.
  template <class Copy, class Fill>
  void for_each_piece(Copy copy, Fill fill) const {
    const JoinPlan copies = join();
    copies.for_each_batch(0, parts.size(), [&](const Batch& batch) {
      copies.for_each_copy(batch, copy);
      for_each_margin(batch, fill);
    });
  }

  const Region& whole;
  RegionList parts;
  Pattern padding;
  bool has_part_in_place = false;
};

}  // namespace tenon::detail
