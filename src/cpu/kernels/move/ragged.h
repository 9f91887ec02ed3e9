// The kernels for the short rows of a ragged batch. They take the same steps whatever a row's
// length, since a wrongly predicted branch would cost as much as the row.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/isa.h"
#include "plan/integers.h"
#include "plan/pattern.h"
#include "plan/range.h"

namespace tenon::detail::cpu {

/// A ragged batch whose values are dense, as each padded row is.
struct RaggedRows {
  std::byte* padded;
  int64_t pitch;      // Bytes from one padded row to the next.
  int64_t row_bytes;  // For the kernels, up to tuning::kShortRaggedRow.
  std::byte* values;
  int64_t values_bytes;
  int64_t cell;  // Bytes for each step of the offsets.
  Integers offsets;
  bool pads_start;
  Pattern padding;
  Pattern one;
};

/// Does some rows in order, and returns the first that it did not: one too near an end of the
/// memory for whole vectors.
using RaggedKernel = int64_t (*)(const RaggedRows& batch, Range rows);

/// These are null where the instruction set has no vectors. To unpad, or if a row has under 16
/// bytes, the padded rows must follow each other.
struct RaggedKernels {
  RaggedKernel pad;
  RaggedKernel unpad;
  RaggedKernel mask;
};

extern const PerIsa<const RaggedKernels*> kRaggedKernels;

}  // namespace tenon::detail::cpu
