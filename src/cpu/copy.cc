#include "cpu/copy.h"

#include "cpu/copier.h"
#include "cpu/output.h"
#include "cpu/permute.h"

namespace tenon::detail::cpu {

namespace {

using enum CopyPlan::Operand;

/// False if the source is broadcast several times over.
bool reads_as_much(const Loop<2>& loop) {
  for (int i = 0; i < loop.rank; ++i) {
    if (loop.axes[i].stride[kFrom] == 0 && loop.axes[i].size > 2) return false;
  }
  return true;
}

}  // namespace

void copy_here(const CopyPlan& plan, Stores stores) {
  if (plan.to == plan.from) return;
  if (plan.loop.rank == 0) return copy_run(plan.to, plan.from, plan.run, stores);
  if (plan.loop.count() >= kLeastPermuted && try_permute(plan, stores)) return;
  Copier(plan, stores)(plan.to, plan.from);
}

void copy(const CopyPlan& plan, Options options) {
  const int64_t bytes = plan.run * plan.loop.count();
  if (bytes <= kSmallOutput || plan.to == plan.from) return copy_here(plan);
  const Output output(bytes, reads_as_much(plan.loop), options, relative_cost(plan.run, plan.loop));
  output.write_runs(plan.run, plan.loop, plan.loop.fastest_axis(kFrom),
                    [&](PerOperand<2> at, int64_t run, const Loop<2>& loop) {
                      CopyPlan piece(plan.to + at[kTo], plan.from + at[kFrom], run);
                      piece.loop = loop;
                      copy_here(piece, output.stores());
                    });
}

}  // namespace tenon::detail::cpu
