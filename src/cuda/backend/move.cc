// Fill, copy, pad and ragged batches, each of which is a list of pieces for a Mover.
#include <bit>

#include "cuda/backend/mover.h"
#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

/// Copying one small run to every place is a fill, which can write whole vectors.
bool is_fill(const CopyPlan& plan) {
  return plan.loop.rank > 0 && plan.loop.repeats(CopyPlan::kFrom) && plan.run <= kVectorBytes &&
         std::has_single_bit(static_cast<uint64_t>(plan.run));
}

Status fill_with(const Stream& stream, const FillPlan& plan, const FillValue& value) {
  return Mover::run(stream, value, [&](Mover& mover) { mover.fill(plan); });
}

}  // namespace

Status fill(const Stream& stream, const FillPlan& plan) {
  return fill_with(stream, plan, {{plan.pattern}});
}

Status copy(const Stream& stream, const CopyPlan& plan) {
  if (is_fill(plan)) {
    FillPlan places(plan.to, plan.run, {});
    places.loop = loop_of(plan.loop, CopyPlan::kTo);
    places.simplify();
    return fill_with(stream, places, {{}, plan.from, static_cast<uint32_t>(plan.run)});
  }
  return Mover::run(stream, {}, [&](Mover& mover) { mover.copy(plan); });
}

Status pad(const Stream& stream, const PadPlan& plan) {
  return Mover::run(stream, {{plan.padding}}, [&](Mover& mover) {
    plan.for_each_piece([&](const CopyPlan& piece) { mover.copy(piece); },
                        [&](const FillPlan& piece) { mover.fill(piece); });
  });
}

Status ragged(const Stream& stream, const RaggedPlan& plan) {
  return Mover::run(stream, {{plan.padding, plan.one}}, [&](Mover& mover) {
    plan.for_each_piece(
        {0, plan.rows()}, [&](const CopyPlan& piece) { mover.copy(piece); },
        [&](const FillPlan& piece) { mover.fill(piece); });
  });
}

}  // namespace tenon::detail::cuda
