// Finds the first negative exponent of an integer pow.
#include <atomic>

#include "cpu/cpu.h"
#include "cpu/kernels/pow/pow.h"
#include "cpu/stage.h"
#include "cpu/tiles.h"

namespace tenon::detail::cpu {
namespace {

/// Looks in any order, and at a broadcast element only once.
bool has_negative(const ScanPlan& plan, Executor* executor) {
  const auto scan = pow_kernels().has_negative;
  const int64_t element = plan.element;
  Loop<1> loop;
  for (int i = 0; i < plan.loop.rank; ++i) {
    if (plan.loop.axes[i].stride[0] != 0) loop.add(plan.loop.axes[i]);
  }
  const std::byte* const from = plan.from + loop.follow_first_operand()[0];
  const int64_t count = loop.count();
  const int64_t tasks = task_count(executor, count, element);
  const bool dense = loop.is_dense(0, element);
  if (dense && tasks == 1) return scan(from, count * element, element);

  std::atomic<bool> found = false;
  const Tiles tiles(loop, dense ? count / tasks : tuning::kElementwiseTile / element);
  Schedule{executor, tasks}.run(tiles.count(), 1, [&](Range some) {
    Stage<tuning::kElementwiseTile> stage;
    tiles.for_each(some, [&](PerOperand<1> at, const Loop<1>& tile) {
      if (scan(stage.read(from + at[0], plan.element, tile), tile.count() * element, element))
        found = true;
    });
  });
  return found;
}

}  // namespace

Negative find_negative(const ScanPlan& plan, Executor* executor) {
  Negative first;
  if (!has_negative(plan, executor)) return first;
  int64_t index = 0;
  for_each_point(plan.loop, 0, [&](PerOperand<1> at) {
    const std::byte* const element = plan.from + at[0];
    if (first.index < 0 && static_cast<int8_t>(element[plan.element - 1]) < 0) {
      first = {index, -1};  // The bytes not overwritten extend the sign.
      copy_short<sizeof first.value>(reinterpret_cast<std::byte*>(&first.value), element,
                                     plan.element);
    }
    ++index;
  });
  return first;
}

}  // namespace tenon::detail::cpu
