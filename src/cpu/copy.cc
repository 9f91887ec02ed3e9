#include "cpu/copy.h"

#include "cpu/copier.h"
#include "cpu/output.h"
#include "cpu/permute.h"
#include "cpu/walk.h"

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
  const int64_t points = plan.loop.count();
  if (plan.run * points <= kSmallOutput || plan.to == plan.from) return copy_here(plan);
  const Output output(plan.run * points, reads_as_much(plan.loop), options);
  const auto copy_piece = [&](PerOperand<2> at, int64_t run, const Loop<2>& loop) {
    CopyPlan piece(plan.to + at[kTo], plan.from + at[kFrom], run);
    piece.loop = loop;
    copy_here(piece, output.stores());
  };
  if (output.tasks() == 1 || points < output.tasks()) {
    return output.write(plan.run, kCacheLine, [&](int64_t begin, int64_t end) {
      copy_piece({begin, begin}, end - begin, plan.loop);
    });
  }
  const Tiles tiles(plan.loop, points / output.tasks(), plan.loop.fastest_axis(kFrom),
                    divide_up(4 * kCacheLine, plan.run));
  output.write(tiles.count(), 1, [&](int64_t first, int64_t last) {
    tiles.for_each(first, last,
                   [&](PerOperand<2> at, const Loop<2>& tile) { copy_piece(at, plan.run, tile); });
  });
}

}  // namespace tenon::detail::cpu
