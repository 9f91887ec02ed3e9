// Plans for the operators that have many parts. They borrow the caller's list and work out each
// part's place on demand, so that no number of parts needs memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "plan/plans.h"
#include "plan/range.h"
#include "tenon/core/side.h"
#include "tenon/core/view_list.h"

namespace tenon::detail {

/// Whether `part` differs from a valid `model` only in where it starts, and perhaps, if they are
/// dense, in its size on `free_axis`. Never so for strings, whose alignment has to be checked.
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

/// Consecutive parts, from `first` up to `last`. A batch is such parts that share one layout.
struct Parts {
  int64_t count() const { return static_cast<int64_t>(last - first); }

  size_t first;
  size_t last;
  int64_t start;  // Where the first one's place starts, along the axis of the join.
};

/// Limits the indices of one of the whole's axes. The default limits none.
struct Slice {
  Range clip(int whole_axis, Range range) const {
    return whole_axis == axis ? range.within(indices) : range;
  }

  int axis = -1;
  Range indices;
};

/// The copy of a batch's first part. The others differ from it only in where they are.
struct BatchCopy {
  // With aggregate initialisation, GCC would first zero all of the layout's axes.
  BatchCopy(int64_t run, int64_t part_offset, int64_t whole_offset)
      : layout(run), in_part(part_offset), in_whole(whole_offset) {}

  Layout layout;
  int64_t in_part;   // Bytes from the part's first element to where the copy starts,
  int64_t in_whole;  // and from the whole's.
};

/// Pack, concat, unpack and split: `parts` lie end to end along `axis` of `whole`.
/// The whole is not empty, but a part may be.
struct JoinPlan {
  /// Puts something of a part and the same of its place in the order {destination, source}. Applied
  /// twice, it gives back {part, place}.
  template <class T>
  std::array<T, 2> orient(T of_part, T of_place) const {
    return {splitting ? of_part : of_place, splitting ? of_place : of_part};
  }

  /// How much of the whole's axis a part takes.
  int64_t length(const Region& part) const { return stacked ? 1 : part.size(axis); }

  /// The axis of the whole that a part's axis lies along.
  int whole_axis(int part_axis) const {
    return stacked && part_axis >= axis ? part_axis + 1 : part_axis;
  }

  /// The product of the whole's sizes before the axis.
  int64_t rows() const {
    int64_t product = 1;
    for (int i = 0; i < axis; ++i) product *= whole.size(i);
    return product;
  }

  Parts all_parts() const { return {0, parts.size(), 0}; }

  /// The bytes from the first element of a part's place to its own. Only padding comes between.
  int64_t lead(const Region& part) const {
    return pads_start ? (whole.size(1) - part.size(0)) * whole.byte_stride(1) : 0;
  }

  /// Whether a part whose place starts at index `start` along the axis is already there.
  bool is_in_place(const Region& part, int64_t start) const {
    bool same = part.data == whole.data + start * whole.byte_stride(axis) + lead(part);
    for (int i = 0; same && i < part.rank(); ++i) {
      same = part.size(i) == 1 || part.byte_stride(i) == whole.byte_stride(whole_axis(i));
    }
    return same;
  }

  /// The first batch among `some` parts.
  Parts first_batch(Parts some) const {
    if (alike_parts) return some;
    size_t end = some.first + 1;
    while (end < some.last && is_like(parts[end], parts[some.first])) ++end;
    return {some.first, end, some.start};
  }

  /// Calls visit(batch) for the batches among `some` parts, except those of empty parts.
  template <class Visit>
  void for_each_batch(Parts some, Visit visit) const {
    while (some.first < some.last) {
      const Parts batch = first_batch(some);
      if (!parts[batch.first].empty()) visit(batch);
      some.start += batch.count() * length(parts[batch.first]);
      some.first = batch.last;
    }
  }

  /// The copy of a batch, or of as much of each part as lies in two slices. Those must leave some,
  /// and one of them along the axis of the join counts from the start of each part.
  BatchCopy copy_of(const Parts& batch, const Slice& a = {}, const Slice& b = {}) const {
    const Region& part = parts[batch.first];
    const int64_t element = part.element_size();
    BatchCopy copy{element, 0, batch.start * whole.byte_stride(axis) + lead(part)};
    for (int i = part.rank() - 1; i >= 0; --i) {
      if (part.size(i) == 1) continue;
      const Range range = a.clip(whole_axis(i), b.clip(whole_axis(i), {0, part.size(i)}));
      const int64_t own = part.strides[i] * element;
      const int64_t placed = whole.strides[whole_axis(i)] * element;
      copy.in_part += range.begin * own;
      copy.in_whole += range.begin * placed;
      copy.layout.loop.add({range.size(), orient(own, placed)});
    }
    const PerOperand<2> moved = copy.layout.normalise();
    const auto [in_part, in_whole] = orient(moved[0], moved[1]);
    copy.in_part += in_part;
    copy.in_whole += in_whole;
    return copy;
  }

  /// Calls visit(to, from) with the two ends of each part's copy, given those of the first.
  template <class Visit>
  void for_each_place(const Parts& batch, int64_t in_part, int64_t in_whole, Visit visit) const {
    const RegionList list =
        parts;  // Local copies: byte stores may alias members and force reloads.
    const bool splits = splitting;
    const int64_t step = length(list[batch.first]) * whole.byte_stride(axis);
    std::byte* const first_place = whole.data + in_whole;
    for (size_t first = batch.first, last = batch.last, i = first; i < last; ++i) {
      std::byte* const own = list[i].data + in_part;
      std::byte* const place = first_place + static_cast<int64_t>(i - first) * step;
      visit(splits ? own : place, splits ? place : own);
    }
  }

  /// Calls visit(CopyPlan) for each part that is not empty.
  template <class Visit>
  void for_each_copy(Visit visit) const {
    for_each_batch(all_parts(), [&](const Parts& batch) {
      const BatchCopy copy = copy_of(batch);
      CopyPlan plan(copy.layout);
      for_each_place(batch, copy.in_part, copy.in_whole, [&](std::byte* to, std::byte* from) {
        plan.to = to;
        plan.from = from;
        visit(std::as_const(plan));
      });
    });
  }

  const Region& whole;
  RegionList parts;
  int axis = 0;
  bool stacked = false;      // The parts lack the axis: pack or unpack.
  bool splitting = false;    // Data moves from the whole to the parts.
  bool dense_parts = false;  // Every part is dense.
  bool alike_parts = false;  // The parts are all one batch.
  bool pads_start = false;   // Each part lies at the far end of the whole's axis 1.
};

/// pack_padded: a pack on axis 0 whose parts may be smaller than their places. Each goes to a
/// corner of its place, and `padding` goes in the margins around it.
struct PadPlan : JoinPlan {
  PadPlan(const Region& out, RegionList inputs, const Pattern& value, Side side)
      : JoinPlan{.whole = out,
                 .parts = inputs,
                 .stacked = true,
                 .pads_start = side == Side::kStart && out.rank() > 1},
        padding(value) {}

  /// Whether a part's place is dense, and is the part's own bytes with padding before or after.
  bool is_flat(const Region& part) const {
    bool flat = whole.dense && part.dense;
    for (int i = 1; flat && i < part.rank(); ++i) flat = part.size(i) == whole.size(i + 1);
    return flat;
  }

  /// Calls fill(FillPlan) so as to write each byte of a batch's padding in `slice` once.
  template <class Fill>
  void for_each_margin(const Parts& batch, const Slice& slice, Fill fill) const {
    const Region& part = parts[batch.first];
    // Margin `cut` is inside the part on earlier axes, beside it on that one, and anywhere on
    // later.
    for (int cut = 0; cut < part.rank(); ++cut) {
      if (part.size(cut) == whole.size(cut + 1)) continue;
      FillPlan plan(whole.data + batch.start * whole.byte_stride(0), whole.element_size(), padding);
      int i = part.rank() - 1;
      for (; i >= 0; --i) {
        const int64_t size = whole.size(i + 1);
        Range range{i == cut ? part.size(i) : 0, i < cut ? part.size(i) : size};
        if (i == 0 && pads_start) range = {size - range.end, size - range.begin};
        range = slice.clip(i + 1, range);
        if (range.empty()) break;
        plan.to += range.begin * whole.byte_stride(i + 1);
        plan.loop.add({range.size(), {whole.byte_stride(i + 1)}});
      }
      if (i >= 0) continue;
      plan.loop.add({batch.count(), {whole.byte_stride(0)}});
      plan.simplify();
      fill(std::as_const(plan));
    }
  }

  /// Calls copy(CopyPlan) and fill(FillPlan) so as to write each byte of the whole once.
  template <class Copy, class Fill>
  void for_each_piece(Copy copy, Fill fill) const {
    for_each_copy(copy);
    for (Parts rest = all_parts(); rest.first < rest.last;) {
      const Parts batch = first_batch(rest);
      for_each_margin(batch, {}, fill);
      rest = {batch.last, rest.last, batch.start + batch.count()};
    }
  }

  Pattern padding;
  bool has_part_in_place = false;
};

}  // namespace tenon::detail
