#include "plan/overlap.h"

#include <cstdlib>

#include "plan/plans.h"
#include "plan/sums.h"

namespace tenon::detail {
namespace {

uint64_t magnitude(int64_t number) { return static_cast<uint64_t>(std::abs(number)); }

}  // namespace

bool may_overlap_itself(const Region& region) {
  if (region.dense) return false;
  Loop<1> loop = row_major_loop(region);
  loop.follow_first_operand();
  int64_t inner_reach = 0;
  for (int i = 0; i < loop.rank; ++i) {
    const auto [size, stride] = loop.axes[i];
    if (stride[0] == 0) return true;
    if (stride[0] <= inner_reach) {
      // Can one or more steps along this axis be undone by steps either way along inner ones?
      Sums sums;
      sums.add(magnitude(stride[0]), magnitude(size - 2));
      for (int j = 0; j < i; ++j) {
        sums.add(magnitude(loop.axes[j].stride[0]), 2 * magnitude(loop.axes[j].size - 1));
      }
      if (sums.may_reach(magnitude(inner_reach - stride[0]))) return true;
    }
    inner_reach += (size - 1) * stride[0];
  }
  return false;
}

bool is_shifted(const Region& out, const Region& input) {
  const CopyPlan plan(out, input);
  int64_t span = plan.run;
  for (int i = 0; i < plan.loop.rank; ++i) {
    const auto [size, stride] = plan.loop.axes[i];
    if (stride[0] != stride[1] || stride[0] < span) return false;
    span += (size - 1) * stride[0];
  }
  return true;
}

bool elements_may_meet(const Region& a, const Region& b) {
  // Steps up from a's lowest byte and down from b's highest must cover the distance between.
  Sums sums;
  sums.add(1, magnitude(a.element_size() + b.element_size() - 2));
  for (const Region* region : {&a, &b}) {
    for (int axis = 0; axis < region->rank(); ++axis) {
      sums.add(magnitude(region->byte_stride(axis)), magnitude(region->size(axis) - 1));
    }
  }
  return sums.may_reach(span_of(b).end - 1 - span_of(a).begin);
}

}  // namespace tenon::detail
