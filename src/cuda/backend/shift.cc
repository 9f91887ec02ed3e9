// A copy between two sides that overlap. Blocks run in no order, so it goes through a buffer, a
// slab at a time, starting from the end that the data moves towards.
#include <algorithm>
#include <cstdlib>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

/// Large enough to hide the cost of two launches, and small enough to stay in a large GPU's cache.
constexpr int64_t kMostSlabBytes = int64_t{16} << 20;

int64_t bytes_in(const Layout& layout) { return layout.run * layout.loop.count(); }

Status shift_slab(const Stream& stream, const CopyPlan& slab, std::byte* buffer) {
  int64_t span = slab.run;
  for (int i = 0; i < slab.loop.rank; ++i) {
    span += (slab.loop.axes[i].size - 1) * slab.loop.axes[i].stride[CopyPlan::kTo];
  }
  if (std::abs(slab.to - slab.from) >= span) return copy(stream, slab);

  CopyPlan there(buffer, slab.from, slab.run);
  CopyPlan back(slab.to, buffer, slab.run);
  for (int i = 0; i < slab.loop.rank; ++i) {
    const auto& [size, stride] = slab.loop.axes[i];
    const int64_t in_buffer = bytes_in(there);
    there.loop.add({size, {in_buffer, stride[CopyPlan::kFrom]}});
    back.loop.add({size, {stride[CopyPlan::kTo], in_buffer}});
  }
  TENON_TRY(copy(stream, there));
  return copy(stream, back);
}

/// Cuts the outermost axis, or else the run, until the pieces fit the buffer.
Status shift_in_slabs(const Stream& stream, const CopyPlan& plan, std::byte* buffer) {
  if (bytes_in(plan) <= kMostSlabBytes) return shift_slab(stream, plan, buffer);
  CopyPlan inner = plan;
  const bool is_run = plan.loop.rank == 0;
  const Loop<2>::Axis outer =
      is_run ? Loop<2>::Axis{plan.run, {1, 1}} : inner.loop.take(plan.loop.rank - 1);
  const int64_t length = std::max<int64_t>(kMostSlabBytes / (bytes_in(plan) / outer.size), 1);
  const int64_t slabs = (outer.size - 1) / length + 1;
  for (int64_t i = 0; i < slabs; ++i) {
    const int64_t start = (plan.to < plan.from ? i : slabs - 1 - i) * length;
    const int64_t size = std::min(length, outer.size - start);
    CopyPlan slab = inner;
    if (is_run) {
      slab.run = size;
    } else {
      slab.loop.add({size, outer.stride});
    }
    slab.advance({start * outer.stride[0], start * outer.stride[1]});
    TENON_TRY(shift_in_slabs(stream, slab, buffer));
  }
  return {};
}

}  // namespace

Status shift(const Stream& stream, const CopyPlan& plan) {
  Result<Tensor> buffer = stream.scratch(std::min(bytes_in(plan), kMostSlabBytes), DType::kUInt8);
  TENON_TRY(buffer);
  return shift_in_slabs(stream, plan, bytes_of(*buffer));
}

}  // namespace tenon::detail::cuda
