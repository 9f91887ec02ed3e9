// The arithmetic of slice, select, permute and the rest. Each takes a valid Region, and builds the
// view `V` straight into its Result: copying a region costs as much as working it out.
#pragma once

#include <cstdint>
#include <utility>

#include "tenon/core/broadcast.h"
#include "tenon/core/list.h"
#include "tenon/core/region.h"

namespace tenon::detail {

/// A view of `source` that starts `offset` bytes on, and whose axis i is axis_at(i).
template <class V, class AxisAt>
Result<V> derived(const Region& source, int64_t offset, int rank, AxisAt axis_at) {
  return Result<V>(std::in_place, std::in_place, source, offset, rank, axis_at);
}

/// Takes `count` elements along `axis`, `step` apart, starting at `first`.
template <class V>
Result<V> stepped(const Region& region, int axis, int64_t first, int64_t count, int64_t step) {
  const int64_t stride = region.strides[axis] * (count > 1 && !region.empty() ? step : 1);
  return derived<V>(region, count == 0 ? 0 : first * region.byte_stride(axis), region.rank(),
                    [&](int i) {
                      return i == axis ? Region::Axis{count, stride} : region.along(i);
                    });
}

template <class V>
Result<V> slice(const Region& region, int axis, int64_t begin, int64_t end, int64_t step) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("slice", axis, region.rank());
  if (step <= 0) return invalid("slice: step is ", step, ", but must be positive; flip reverses");
  const int64_t size = region.size(at);
  const int64_t first = begin < 0 ? begin + size : begin;
  const int64_t last = end < 0 ? end + size : end;
  if (first < 0 || last < first || last > size) {
    return invalid("slice: [", begin, ", ", end, ") is not a range within axis ", axis,
                   " of shape ", region.shape);
  }
  const int64_t count = step == 1 || first == last ? last - first : (last - first - 1) / step + 1;
  return stepped<V>(region, at, first, count, step);
}

template <class V>
Result<V> flip(const Region& region, int axis) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("flip", axis, region.rank());
  return stepped<V>(region, at, region.size(at) - 1, region.size(at), -1);
}

template <class V>
Result<V> select(const Region& region, int axis, int64_t index) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("select", axis, region.rank());
  const int64_t position = wrap(index, region.size(at));
  if (position < 0) {
    return invalid("select: index ", index, " is out of range for axis ", axis, " of shape ",
                   region.shape);
  }
  return derived<V>(region, position * region.byte_stride(at), region.rank() - 1,
                    [&](int i) { return region.along(i < at ? i : i + 1); });
}

template <class V>
Result<V> permute(const Region& region, List<int> axes) {
  if (axes.size() != region.shape.dims().size()) {
    return invalid("permute: got ", axes.size(), " axes for shape ", region.shape);
  }
  PerAxis<bool> used = {};
  for (const int axis : axes) {
    const int at = wrap(axis, region.rank());
    if (at < 0) return bad_axis("permute", axis, region.rank());
    if (std::exchange(used[at], true)) return invalid("permute: axis ", at, " appears twice");
  }
  return derived<V>(region, 0, region.rank(), [&](int i) {
    return region.along(wrap(axes[static_cast<size_t>(i)], region.rank()));
  });
}

template <class V>
Result<V> unsqueeze(const Region& region, int axis) {
  if (region.rank() == kMaxRank) {
    return invalid("unsqueeze: the result would have rank 9, but the limit is ", kMaxRank);
  }
  const int at = wrap(axis, region.rank() + 1);
  if (at < 0) return bad_axis("unsqueeze", axis, region.rank() + 1);
  return derived<V>(region, 0, region.rank() + 1, [&](int i) {
    return i == at ? Region::Axis{1, 1} : region.along(i < at ? i : i - 1);
  });
}

template <class V>
Result<V> squeeze(const Region& region, int axis) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("squeeze", axis, region.rank());
  if (region.size(at) != 1) {
    return invalid("squeeze: axis ", axis, " of shape ", region.shape, " does not have size 1");
  }
  return select<V>(region, at, 0);
}

template <class V>
Result<V> reshape(const Region& region, const Shape& shape) {
  if (!shape.ok()) return shape.refusal("reshape: shape");
  if (shape.numel() != region.shape.numel()) {
    return invalid("reshape: shape ", shape, " has ", shape.numel(), " elements, but ",
                   region.shape, " has ", region.shape.numel());
  }
  if (region.dense)
    return Result<V>(std::in_place, region.data, region.dtype, shape, region.device);

  // From the last axis on, carves each new axis out of a run of evenly spaced elements.
  Strides strides = {};
  int source = region.rank();
  int64_t run = 1;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    while (run % shape[axis] != 0) {
      if (region.size(--source) == 1) continue;
      if (run == 1) stride = region.strides[source];
      int64_t next = 0;
      if (__builtin_mul_overflow(run, stride, &next) || next != region.strides[source]) {
        return invalid("reshape: this strided view of shape ", region.shape, " cannot become ",
                       shape, " without a copy; call copy first");
      }
      run *= region.size(source);
    }
    strides[axis] = stride;
    run /= shape[axis];
    if (run > 1) stride *= shape[axis];
  }
  return derived<V>(region, 0, shape.rank(), [&](int i) {
    return Region::Axis{shape[i], strides[i]};
  });
}

template <class V>
Result<V> broadcast_to(const Region& region, const Shape& shape) {
  if (!is_storable(shape, region.dtype)) return not_storable(shape, region.dtype, "broadcast_to: ");
  Dims common;
  TENON_TRY(broadcast_dims("broadcast_to", "the view", region.shape.raw(), "the target",
                           shape.raw(), common));
  if (common != shape.raw()) {
    return invalid("broadcast_to: shape ", region.shape, " cannot shrink to ", shape);
  }
  return derived<V>(region, 0, shape.rank(), [&](int i) {
    const int source = i - shape.rank() + region.rank();
    const bool stretched = source < 0 || region.size(source) != shape[i];
    return Region::Axis{shape[i], stretched ? 0 : region.strides[source]};
  });
}

}  // namespace tenon::detail
