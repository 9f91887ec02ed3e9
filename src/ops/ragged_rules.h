// The dtype and shape rules of ragged batches, and the checks of their offsets.
#pragma once

#include <cstdint>

#include "ops/checks.h"

namespace tenon::detail {

/// Checks the type of `offsets`. Gives the number of rows, or kUnknown.
Result<int64_t> ragged_rows_rule(const char* op, DType dtype, const Dims& offsets);

/// The shape of the padded form.
Status padded_shape_rule(const char* op, const Dims& values, int64_t rows, int64_t width,
                         Dims& padded);

/// The reverse, where `values` is `length` long.
Status unpadded_shape_rule(const char* op, const Dims& padded, int64_t rows, int64_t length,
                           Dims& values);

/// Reads `offsets`, whose type is right, and refuses any that decrease or pass `limit`, and any row
/// longer than `width`.
Status check_offsets(const char* op, const Region& offsets, int64_t limit, int64_t width);

/// The same, and gives the length of the longest row.
Result<int64_t> longest_row(const char* op, const Region& offsets, int64_t limit, int64_t width);

}  // namespace tenon::detail
