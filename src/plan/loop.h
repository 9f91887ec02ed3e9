// Loop: a nest of strided loops over several operands. Every plan is built around one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "tenon/core/shape.h"

namespace tenon::detail {

/// One number per operand, such as a stride or an offset in bytes.
template <size_t kOperands>
using PerOperand = std::array<int64_t, kOperands>;

template <size_t kOperands>
struct Loop {
  struct Axis {
    bool operator==(const Axis&) const = default;

    int64_t size;
    PerOperand<kOperands> stride;  // In bytes.
  };

  /// Adds an axis outside all the others, or merges it into the outermost if it continues that.
  void add(const Axis& axis) {
    if (axis.size == 1) return;
    if (rank > 0 && continues(axes[rank - 1], axis)) {
      axes[rank - 1].size *= axis.size;
    } else {
      assign(axes[rank++], axis);
    }
  }

  /// Like axes[i], but past the rank gives an axis of size 1.
  Axis axis(int i) const {
    Axis found{1, {}};
    if (i < rank) assign(found, axes[i]);
    return found;
  }

  int64_t count() const {
    int64_t product = 1;
    for (int i = 0; i < rank; ++i) product *= axes[i].size;
    return product;
  }

  /// Removes axes[i] and returns it.
  Axis take(int i) {
    Axis taken = axis(i);
    if (i >= rank) return taken;
    for (--rank; i < rank; ++i) assign(axes[i], axes[i + 1]);
    return taken;
  }

  /// Reorders and reverses axes so that operand 0 is visited by ascending address. Returns how far
  /// each operand's first element moves.
  PerOperand<kOperands> follow_first_operand() {
    PerOperand<kOperands> moved = {};
    for (int i = 0; i < rank; ++i) {
      if (axes[i].stride[0] < 0) reverse(axes[i], moved);
      for (int j = i; j > 0 && axes[j].stride[0] < axes[j - 1].stride[0]; --j) {
        std::swap(axes[j], axes[j - 1]);
      }
    }
    const int unmerged = std::exchange(rank, 0);
    for (int i = 0; i < unmerged; ++i) add(axes[i]);
    return moved;
  }

  /// Visits the points in the opposite order. Returns how far each operand's first element moves.
  PerOperand<kOperands> reverse() {
    PerOperand<kOperands> moved = {};
    for (int i = 0; i < rank; ++i) reverse(axes[i], moved);
    return moved;
  }

  /// The axis along which `operand` takes its shortest steps, other than none; 0 if it takes none.
  int fastest_axis(size_t operand) const {
    int best = 0;
    for (int i = 1; i < rank; ++i) {
      const int64_t step = std::abs(axes[i].stride[operand]);
      const int64_t least = std::abs(axes[best].stride[operand]);
      if (step != 0 && (least == 0 || step < least)) best = i;
    }
    return best;
  }

  /// Whether `operand` is one element, visited again and again.
  bool repeats(size_t operand) const {
    for (int i = 0; i < rank; ++i) {
      if (axes[i].stride[operand] != 0) return false;
    }
    return true;
  }

  /// Whether `operand`'s elements lie side by side in the loop's order.
  bool is_dense(size_t operand, int64_t element) const {
    for (int i = 0; i < rank; element *= axes[i++].size) {
      if (axes[i].stride[operand] != element) return false;
    }
    return true;
  }

  bool operator==(const Loop& other) const {
    return std::equal(axes.values, axes.values + rank, other.axes.values,
                      other.axes.values + other.rank);
  }

  int rank = 0;
  PerAxis<Axis> axes;  // Innermost first. Each has a size of 2 or more.

 private:
  /// Field by field: a wide copy would wait for the narrow stores that have just made `from`.
  static void assign(Axis& to, const Axis& from) {
    to.size = from.size;
    for (size_t k = 0; k < kOperands; ++k) to.stride[k] = from.stride[k];
  }

  static void reverse(Axis& axis, PerOperand<kOperands>& moved) {
    for (size_t k = 0; k < kOperands; ++k) {
      moved[k] += (axis.size - 1) * axis.stride[k];
      axis.stride[k] = -axis.stride[k];
    }
  }

  static bool continues(const Axis& inner, const Axis& outer) {
    for (size_t k = 0; k < kOperands; ++k) {
      // Unsigned, because the product may pass the end of the address space.
      const uint64_t end =
          static_cast<uint64_t>(inner.stride[k]) * static_cast<uint64_t>(inner.size);
      if (end != static_cast<uint64_t>(outer.stride[k])) return false;
    }
    return true;
  }
};

/// One operand's share of a loop, whose axes may merge further on their own.
template <size_t kOperands>
Loop<1> loop_of(const Loop<kOperands>& loop, size_t operand) {
  Loop<1> own;
  for (int i = 0; i < loop.rank; ++i) {
    const PerOperand<1> stride = {loop.axes[i].stride[operand]};
    own.add(Loop<1>::Axis{loop.axes[i].size, stride});
  }
  return own;
}

}  // namespace tenon::detail
