// Plans: checked calls, reduced to pointers and loops. Operators make them, and both backends run
// them. No plan is made for an empty result.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plan/loop.h"
#include "plan/pattern.h"
#include "tenon/core/region.h"

namespace tenon::detail {

/// Visits a region in row-major order.
inline Loop<1> row_major_loop(const Region& region) {
  Loop<1> loop;
  if (region.dense) {
    loop.add({region.shape.numel(), {region.element_size()}});
    return loop;
  }
  for (int axis = region.rank() - 1; axis >= 0; --axis) {
    loop.add({region.size(axis), {region.byte_stride(axis)}});
  }
  return loop;
}

/// Reads elements in row-major order, for a checksum or a search. It may be empty.
struct ScanPlan {
  explicit ScanPlan(const Region& input)
      : from(input.data),
        element(input.element_size()),
        count(input.shape.numel()),
        loop(input.empty() ? Loop<1>() : row_major_loop(input)) {}

  bool dense() const { return loop.is_dense(0, element); }

  const std::byte* from;
  int64_t element;
  int64_t count;
  Loop<1> loop;
};

/// Writes `pattern` over a run of bytes at each point of the loop. Strides are positive.
struct FillPlan {
  /// A single run.
  FillPlan(std::byte* first, int64_t bytes, const Pattern& value)
      : to(first), run(bytes), pattern(value) {}

  FillPlan(const Region& out, const Pattern& value) : FillPlan(out.data, out.above, value) {
    if (out.dense) return;
    run = out.element_size();
    for (int axis = out.rank() - 1; axis >= 0; --axis) {
      loop.add({out.size(axis), {out.byte_stride(axis)}});
    }
    simplify();
  }

  /// Call it after adding axes to the loop.
  void simplify() {
    advance(loop.follow_first_operand());
    if (loop.rank > 0 && loop.axes[0].stride[0] == run) run *= loop.take(0).size;
  }

  void advance(PerOperand<1> bytes) { to += bytes[0]; }

  std::byte* to;
  int64_t run;  // A whole number of elements.
  Pattern pattern;
  Loop<1> loop;
};

/// The shape of a copy, wherever it lies: a run of bytes at each point of the loop.
struct Layout {
  enum Operand : size_t { kTo, kFrom };

  explicit Layout(int64_t bytes) : run(bytes) {}

  /// Makes the destination's strides positive and ascending, and the run as long as it can be.
  /// Returns how far each operand's first byte moves.
  PerOperand<2> normalise() {
    const PerOperand<2> moved = loop.follow_first_operand();
    if (loop.axis(0).stride == PerOperand<2>{run, run}) run *= loop.take(0).size;
    return moved;
  }

  int64_t run;  // A whole number of elements.
  Loop<2> loop;
};

/// A normalised layout, and where it is. If `to == from`, everything is already in place.
struct CopyPlan : Layout {
  explicit CopyPlan(const Layout& layout) : Layout(layout) {}

  /// A single run.
  CopyPlan(std::byte* destination, const std::byte* source, int64_t bytes)
      : Layout(bytes), to(destination), from(source) {}

  CopyPlan(const Region& out, const Region& input) : CopyPlan(out.data, input.data, out.above) {
    if (out.dense && input.dense) return;
    run = out.element_size();
    for (int axis = out.rank() - 1; axis >= 0; --axis) {
      loop.add({out.size(axis), {out.byte_stride(axis), input.byte_stride(axis)}});
    }
    simplify();
  }

  /// Call it after adding axes to the loop.
  void simplify() { advance(normalise()); }

  void advance(PerOperand<2> bytes) {
    to += bytes[kTo];
    from += bytes[kFrom];
  }

  std::byte* to = nullptr;
  const std::byte* from = nullptr;
};

}  // namespace tenon::detail
