// The plan of a ragged batch. It borrows the caller's offsets, and works out each row on demand.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "plan/integers.h"
#include "plan/plans.h"
#include "plan/range.h"
#include "tenon/core/side.h"

namespace tenon::detail {

/// Row i of `padded` holds the values from offsets[i] up to offsets[i + 1], which fit, and padding.
/// `padded` is not empty.
struct RaggedPlan {
  enum Kind { kPad, kUnpad, kMask };

  int64_t rows() const { return padded.size(0); }
  int64_t width() const { return padded.size(1); }

  /// Calls copy(CopyPlan) and fill(FillPlan) so as to write each byte of some rows once.
  template <class Copy, class Fill>
  void for_each_piece(Range some, Copy copy, Fill fill) const {
    for (int64_t row = some.begin; row < some.end; ++row) {
      const int64_t length = offsets[row + 1] - offsets[row];
      const int64_t margin = width() - length;
      const Range held = side == Side::kStart ? Range{margin, width()} : Range{0, length};
      const Range rest = side == Side::kStart ? Range{0, margin} : Range{length, width()};
      if (length > 0) kind == kMask ? fill(fill_of(row, held, one)) : copy(copy_of(row, held));
      if (margin > 0 && kind != kUnpad) fill(fill_of(row, rest, padding));
    }
  }

  Kind kind;
  const Region& padded;
  const Region* values;  // Null for a mask.
  Integers offsets;
  Side side;
  Pattern padding = {};
  Pattern one = {};  // What a mask has in place of values.

 private:
  std::byte* place(int64_t row, Range columns) const {
    return padded.data + row * padded.byte_stride(0) + columns.begin * padded.byte_stride(1);
  }

  FillPlan fill_of(int64_t row, Range columns, const Pattern& pattern) const {
    FillPlan plan(place(row, columns), padded.element_size(), pattern);
    for (int axis = padded.rank() - 1; axis > 0; --axis) {
      plan.loop.add({axis == 1 ? columns.size() : padded.size(axis), {padded.byte_stride(axis)}});
    }
    plan.simplify();
    return plan;
  }

  CopyPlan copy_of(int64_t row, Range columns) const {
    const auto orient = [this](auto of_padded, auto of_values) {
      return kind == kPad ? std::array{of_padded, of_values} : std::array{of_values, of_padded};
    };
    const auto [to, from] =
        orient(place(row, columns), values->data + offsets[row] * values->byte_stride(0));
    CopyPlan plan(to, from, padded.element_size());
    for (int axis = padded.rank() - 1; axis > 0; --axis) {
      plan.loop.add({axis == 1 ? columns.size() : padded.size(axis),
                     orient(padded.byte_stride(axis), values->byte_stride(axis - 1))});
    }
    plan.simplify();
    return plan;
  }
};

}  // namespace tenon::detail
