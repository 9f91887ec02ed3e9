// Ragged batches: rows of different lengths, end to end in one tensor, to and from a padded one.
//
// Row i is values[offsets[i]] up to values[offsets[i + 1]], along axis 0. `offsets` is an int32 or
// int64 vector of rows + 1 entries in host memory, which never decreases and stays within `values`.
// The padded form is [rows, width, ...], and a row that is longer than the width is refused.
#pragma once

#include "tenon/context.h"
#include "tenon/core/scalar.h"
#include "tenon/core/side.h"
#include "tenon/core/tensor.h"

namespace tenon {

/// The rows that `offsets` marks in `values`, each padded to the length of the longest.
TENON_API Result<Tensor> pad_ragged(const View& values, const View& offsets, const Scalar& padding,
                                    Side side, const Context& context = {});

/// The rows that `offsets` marks in `values`, each padded to the width of `out`.
TENON_API Status pad_ragged_into(const MutableView& out, const View& values, const View& offsets,
                                 const Scalar& padding, Side side, const Context& context = {});

/// The reverse of pad_ragged. Elements of `values` that are in no row are left alone.
TENON_API Status unpad_ragged_into(const MutableView& values, const View& padded,
                                   const View& offsets, Side side, const Context& context = {});

/// Sets `mask`, which is [rows, width] of bool or any number, to 1 where pad_ragged puts a value
/// and to 0 elsewhere.
TENON_API Status ragged_mask_into(const MutableView& mask, const View& offsets, Side side,
                                  const Context& context = {});

}  // namespace tenon
