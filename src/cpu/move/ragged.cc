// Pads, unpads and masks a ragged batch. Threads share its rows.
#include "cpu/kernels/move/ragged.h"

#include "cpu/move/route.h"
#include "cpu/schedule.h"

namespace tenon::detail::cpu {
namespace {

/// Whether the values are one run, and each padded row is another.
bool has_flat_rows(const RaggedPlan& plan) {
  if (plan.values != nullptr && !plan.values->dense) return false;
  const Region& padded = plan.padded;
  int64_t elements = 1;
  for (int axis = padded.rank() - 1; axis > 0; elements *= padded.size(axis--)) {
    if (padded.size(axis) > 1 && padded.strides[axis] != elements) return false;
  }
  return true;
}

RaggedRows flat_rows_of(const RaggedPlan& plan) {
  int64_t cell = plan.padded.element_size();
  for (int axis = 2; axis < plan.padded.rank(); ++axis) cell *= plan.padded.size(axis);
  return {.padded = plan.padded.data,
          .pitch = plan.padded.byte_stride(0),
          .row_bytes = cell * plan.width(),
          .values = plan.values != nullptr ? plan.values->data : nullptr,
          .values_bytes = plan.values != nullptr ? plan.values->above : 0,
          .cell = cell,
          .offsets = plan.offsets,
          .pads_start = plan.side == Side::kStart,
          .padding = plan.padding,
          .one = plan.one};
}

RaggedKernel kernel_for(const RaggedPlan& plan, const RaggedRows& batch) {
  if (batch.row_bytes > tuning::kShortRaggedRow) return nullptr;
  const RaggedKernels& kernels = *for_isa(kRaggedKernels);
  const bool spills = plan.kind == RaggedPlan::kUnpad || batch.row_bytes < 16;
  if (spills && !plan.padded.dense) return nullptr;
  if (plan.kind == RaggedPlan::kUnpad) return kernels.unpad;
  return plan.kind == RaggedPlan::kPad ? kernels.pad : kernels.mask;
}

void move_flat_row(RaggedPlan::Kind kind, const RaggedRows& batch, int64_t row, Stores stores) {
  const int64_t begin = batch.offsets[row];
  const int64_t bytes = (batch.offsets[row + 1] - begin) * batch.cell;
  const int64_t margin = batch.row_bytes - bytes;
  std::byte* const place = batch.padded + row * batch.pitch;
  std::byte* const held = batch.pads_start ? place + margin : place;
  if (kind == RaggedPlan::kUnpad)
    return copy_run(batch.values + begin * batch.cell, held, bytes, stores);
  if (kind == RaggedPlan::kPad) copy_run(held, batch.values + begin * batch.cell, bytes, stores);
  if (kind == RaggedPlan::kMask && bytes > 0) move_kernels().fill(held, bytes, batch.one, stores);
  if (margin > 0)
    move_kernels().fill(batch.pads_start ? place : place + bytes, margin, batch.padding, stores);
}

}  // namespace

void ragged(const RaggedPlan& plan, Options options) {
  const bool is_flat = has_flat_rows(plan);
  const Output output{plan.padded.bytes(), plan.kind != RaggedPlan::kMask,
                      is_flat ? 1 : tuning::kStridedCost};
  Schedule schedule = Schedule::of(output, options);
  // The values and the padding of a short row meet in too many cache lines to stream them.
  if (schedule.stores == Stores::kStreamed &&
      output.bytes / plan.rows() < 16 * tuning::kLeastStreamed) {
    schedule.stores = Stores::kInL3;
  }
  if (plan.rows() < schedule.tasks && plan.rows() < tuning::kRowsToShare) {
    return plan.for_each_piece(
        {0, plan.rows()}, [&](const CopyPlan& piece) { copy(piece, options); },
        [&](const FillPlan& piece) { fill(piece, options); });
  }
  const Stores stores = schedule.stores;
  schedule.run(plan.rows(), 1, [&](Range rows) {
    if (!is_flat) {
      return plan.for_each_piece(
          rows, [&](const CopyPlan& piece) { copy_here(piece, stores); },
          [&](const FillPlan& piece) { fill_here(piece, stores); });
    }
    const RaggedRows batch = flat_rows_of(plan);
    const RaggedKernel kernel = kernel_for(plan, batch);
    for (; !rows.empty(); ++rows.begin) {
      if (kernel != nullptr) rows.begin = kernel(batch, rows);
      if (!rows.empty()) move_flat_row(plan.kind, batch, rows.begin, stores);
    }
  });
}

}  // namespace tenon::detail::cpu
