// The arithmetic of slice, select, permute and the rest. Each takes a valid Region.
#pragma once

#include <cstdint>

#include "tenon/core/broadcast.h"
#include "tenon/core/list.h"
#include "tenon/core/region.h"

namespace tenon::detail {

/// Builds a region over the memory of another, one axis at a time.
class RegionBuilder {
 public:
  explicit RegionBuilder(const Region& source) : source_(source) {}

  void add(int64_t size, int64_t stride) {
    strides_[dims_.rank] = stride;
    dims_[dims_.rank++] = size;
  }

  /// Adds the source's axes [first, last) as they are.
  void keep(int first, int last) {
    for (int axis = first; axis < last; ++axis) add(source_.size(axis), source_.strides[axis]);
  }

  /// The result starts at `index` along the source's `axis`.
  Region build(int axis = 0, int64_t index = 0) const {
    const Shape shape(dims_.span());
    const int64_t offset = index == 0 || shape.numel() == 0 ? 0 : index * source_.byte_stride(axis);
    return {source_.data + offset, source_.dtype, shape, source_.device, strides_};
  }

 private:
  const Region& source_;
  Dims dims_;
  Strides strides_ = {};
};

// Takes `count` elements along `axis`, `step` apart, starting at `first`.
inline Region stepped(const Region& region, int axis, int64_t first, int64_t count, int64_t step) {
  RegionBuilder result(region);
  result.keep(0, axis);
  result.add(count, region.strides[axis] * (count > 1 && !region.empty() ? step : 1));
  result.keep(axis + 1, region.rank());
  return result.build(axis, first);
}

inline Result<Region> slice(const Region& region, int axis, int64_t begin, int64_t end,
                            int64_t step) {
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
  return stepped(region, at, first, first == last ? 0 : (last - first - 1) / step + 1, step);
}

inline Result<Region> flip(const Region& region, int axis) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("flip", axis, region.rank());
  return stepped(region, at, region.size(at) - 1, region.size(at), -1);
}

inline Result<Region> select(const Region& region, int axis, int64_t index) {
  const int at = wrap(axis, region.rank());
  if (at < 0) return bad_axis("select", axis, region.rank());
  const int64_t place = wrap(index, region.size(at));
  if (place < 0) {
    return invalid("select: index ", index, " is out of range for axis ", axis, " of shape ",
                   region.shape);
  }
  RegionBuilder result(region);
  result.keep(0, at);
  result.keep(at + 1, region.rank());
  return result.build(at, place);
}

inline Result<Region> permute(const Region& region, List<int> axes) {
  if (axes.size() != region.shape.dims().size()) {
    return invalid("permute: got ", axes.size(), " axes for shape ", region.shape);
  }
  RegionBuilder result(region);
  PerAxis<bool> used = {};
  for (const int axis : axes) {
    const int at = wrap(axis, region.rank());
    if (at < 0) return bad_axis("permute", axis, region.rank());
    if (used[at]) return invalid("permute: axis ", at, " appears twice");
    used[at] = true;
    result.keep(at, at + 1);
  }
  return result.build();
}

inline Result<Region> unsqueeze(const Region& region, int axis) {
  if (region.rank() == kMaxRank) {
    return invalid("unsqueeze: the result would have rank 9, but the limit is ", kMaxRank);
  }
  const int at = wrap(axis, region.rank() + 1);
  if (at < 0) return bad_axis("unsqueeze", axis, region.rank() + 1);
  RegionBuilder result(region);
  result.keep(0, at);
  result.add(1, 1);
  result.keep(at, region.rank());
  return result.build();
}

inline Result<Region> reshape(const Region& region, const Shape& shape) {
  if (!shape.ok()) return shape.refusal("reshape: shape");
  if (shape.numel() != region.shape.numel()) {
    return invalid("reshape: shape ", shape, " has ", shape.numel(), " elements, but ",
                   region.shape, " has ", region.shape.numel());
  }
  if (region.dense) return Region(region.data, region.dtype, shape, region.device);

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
  return Region(region.data, region.dtype, shape, region.device, strides);
}

inline Result<Region> broadcast_to(const Region& region, const Shape& shape) {
  if (!is_storable(shape, region.dtype)) return not_storable(shape, region.dtype, "broadcast_to: ");
  Dims common;
  TENON_TRY(broadcast_dims("broadcast_to", "the view", region.shape.raw(), "the target",
                           shape.raw(), common));
  if (common != shape.raw()) {
    return invalid("broadcast_to: shape ", region.shape, " cannot shrink to ", shape);
  }
  RegionBuilder result(region);
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int source = axis - shape.rank() + region.rank();
    const bool stretched = source < 0 || region.size(source) != shape[axis];
    result.add(shape[axis], stretched ? 0 : region.strides[source]);
  }
  return result.build();
}

}  // namespace tenon::detail
