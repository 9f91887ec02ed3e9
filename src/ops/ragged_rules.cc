#include "ops/ragged_rules.h"

#include <algorithm>

#include "plan/integers.h"

namespace tenon::detail {
namespace {

TENON_COLD Status first_bad_offset(const char* op, Integers offsets, int64_t limit, int64_t width) {
  for (int64_t i = 0;; ++i) {
    const Argument entry("offsets", static_cast<size_t>(i));
    const int64_t before = offsets[std::max<int64_t>(i - 1, 0)];
    const int64_t offset = offsets[i];
    if (offset < 0) return invalid(op, ": ", entry, " is ", offset, ", but must not be negative");
    if (offset < before) {
      return invalid(op, ": ", entry, " is ", offset, ", but offsets[", i - 1, "] is ", before,
                     "; offsets must not decrease");
    }
    if (offset > limit) {
      return invalid(op, ": ", entry, " is ", offset, ", but values has only ", limit,
                     " entries on axis 0");
    }
    if (offset - before > width) {
      return invalid(op, ": row ", i - 1, ", from offsets[", i - 1, "] to ", entry, ", has length ",
                     offset - before, ", but the width is ", width);
    }
  }
}

}  // namespace

Result<int64_t> ragged_rows_rule(const char* op, DType dtype, const Dims& offsets) {
  if (dtype != DType::kInt32 && dtype != DType::kInt64) {
    return invalid(op, ": offsets has dtype ", dtype, ", but must be int32 or int64");
  }
  if (offsets.rank != 1 || offsets[0] == 0) {
    return invalid(op, ": offsets has shape ", offsets,
                   ", but must be a vector with one entry more than there are rows");
  }
  return offsets[0] < 0 ? kUnknown : offsets[0] - 1;
}

Status padded_shape_rule(const char* op, const Dims& values, int64_t rows, int64_t width,
                         Dims& padded) {
  if (values.rank == 0 || values.rank == kMaxRank) {
    return invalid(op, ": values has rank ", values.rank, ", but must have rank 1 to ",
                   kMaxRank - 1);
  }
  padded.rank = values.rank + 1;
  padded[0] = rows;
  padded[1] = width;
  for (int axis = 1; axis < values.rank; ++axis) padded[axis + 1] = values[axis];
  return {};
}

Status unpadded_shape_rule(const char* op, const Dims& padded, int64_t rows, int64_t length,
                           Dims& values) {
  if (padded.rank < 2 || (padded[0] != rows && padded[0] >= 0 && rows >= 0)) {
    return invalid(op, ": padded has shape ", padded, ", but must start with the offsets' rows, ",
                   Dims{1, {{rows}}}, ", and a width");
  }
  values.rank = padded.rank - 1;
  values[0] = length;
  for (int axis = 1; axis < values.rank; ++axis) values[axis] = padded[axis + 1];
  return {};
}

Status check_offsets(const char* op, const Region& offsets, int64_t limit, int64_t width) {
  // Whatever is wrong makes some number negative. Only a failure looks for where.
  const Integers entries(offsets);
  const int64_t rows = offsets.size(0) - 1;
  const uint64_t signs = entries.with_reader([rows, width](auto entry) {
    const auto at = [&](int64_t i) { return static_cast<uint64_t>(entry(i)); };
    uint64_t bits = at(0);
    for (int64_t i = 0; i < rows; ++i) {
      const uint64_t length = at(i + 1) - at(i);
      bits |= at(i + 1) | length | (static_cast<uint64_t>(width) - length);
    }
    return bits;
  });
  return signs <= INT64_MAX && entries[rows] <= limit ? Status()
                                                      : first_bad_offset(op, entries, limit, width);
}

Result<int64_t> longest_row(const char* op, const Region& offsets, int64_t limit, int64_t width) {
  TENON_TRY(check_offsets(op, offsets, limit, width));
  const Integers entries(offsets);
  int64_t longest = 0;
  for (int64_t i = 1; i < offsets.size(0); ++i)
    longest = std::max(longest, entries[i] - entries[i - 1]);
  return longest;
}

}  // namespace tenon::detail
