// Chooses a conversion's kernel, and cuts its loop into a patch for each thread.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

using Corners = Loop<Patches::kCounters>;
constexpr size_t kOperands = 4;
constexpr int64_t kWarp = 32;
constexpr int64_t kPatchesAcrossTile = 8;
constexpr int64_t kMostPatchesInShortRow = 3;

/// The first of each `length` points of an axis.
Corners::Axis every(int64_t length, Corners::Axis axis) {
  axis.size = (axis.size - 1) / length + 1;
  for (size_t k = 0; k < Patches::kCounters; ++k) {
    // A stride in bytes that is never taken might overflow.
    axis.stride[k] *= axis.size > 1 || k >= kOperands ? length : 0;
  }
  return axis;
}

Corners::Axis at_most(int64_t size, const Corners::Axis& axis) {
  return {std::min(size, axis.size), axis.stride};
}

/// An axis of the plan, with the counters that go up along it.
Corners::Axis counting(const Loop<kOperands>::Axis& axis, bool is_columns, bool is_along_steps) {
  const auto& [out, input, scale, shift] = axis.stride;
  return {axis.size, {out, input, scale, shift, is_columns ? 1 : 0, is_along_steps ? 1 : 0}};
}

/// Orders the patches so that what a warp reads and writes at once lies close together.
struct Cut {
  Cut(Loop<kOperands> loop, int64_t lanes, int64_t steps) {
    const int fastest =
        loop.axis(0).stride[ConvertPlan::kInput] != 0 ? loop.fastest_axis(ConvertPlan::kInput) : 0;
    const bool has_room = loop.rank < kMaxRank;  // For an axis to be cut in two.
    const bool steps_along_row =
        fastest == 0 && has_room && (loop.rank < 2 || loop.axes[0].size >= kWarp * steps * lanes);
    x = counting(loop.axis(0), true, steps_along_row);
    y = steps_along_row ? x : counting(loop.take(std::max(fastest, 1)), false, true);

    const Corners::Axis across = every(lanes, x);
    if (steps_along_row) {
      give_each_warp_a_stretch(across, steps);
    } else if (has_room && across.size <= kMostPatchesInShortRow && y.size >= kWarp * steps) {
      corners.add(across);
      give_each_warp_a_stretch(y, steps);
    } else {
      // Steps follow a transposed input, and a warp takes a tile of it.
      const int64_t width = has_room && fastest != 0 ? kPatchesAcrossTile : across.size;
      step = y;
      corners.add(at_most(width, across));
      corners.add(every(steps, y));
      corners.add(every(width, across));
    }
    for (int i = 1; i < loop.rank; ++i) corners.add(counting(loop.axes[i], false, false));
  }

  void give_each_warp_a_stretch(const Corners::Axis& axis, int64_t steps) {
    step = every(kWarp, axis);
    corners.add(at_most(kWarp, axis));
    corners.add(every(steps, step));
  }

  Corners::Axis x;  // The output's fastest axis,
  Corners::Axis y;  // and the one that steps go along.
  Corners::Axis step;
  Corners corners;
};

ElementInput operand_of(const ConvertPlan& plan, size_t k) {
  return k == ConvertPlan::kOut ? ElementInput{plan.out, 0} : plan.inputs[k - 1];
}

template <class Kernel>
Status launch(const Stream& stream, const ConvertPlan& plan, const Cut& cut) {
  Kernel kernel = {};
  for (size_t k = 0; k < kOperands; ++k) {
    const auto [data, scalar] = operand_of(plan, k);
    const int64_t lane = cut.x.stride[k];
    const int64_t step = cut.step.stride[k];
    const int64_t width = Alignment(data, step, loop_of(cut.corners, k)).width();
    kernel.operands[k] = {const_cast<std::byte*>(data), scalar, static_cast<int32_t>(lane),
                          static_cast<int32_t>(step),
                          lane == plan.element[k] && width >= Kernel::kLanes * lane};
  }
  const DTypeTraits& source = traits_of(plan.from);
  kernel.conversion = {plan.to, plan.from, source.family, source.size};
  kernel.scaled = plan.scaled;
  kernel.step_bits = static_cast<uint32_t>(
      std::countr_zero(static_cast<uint64_t>(cut.step.stride[Patches::kAlongSteps])));
  kernel.columns_per_step = static_cast<int32_t>(cut.step.stride[Patches::kColumn]);
  kernel.last_column = cut.x.size - 1;
  kernel.last_along_steps = cut.y.size - 1;
  kernel.count = static_cast<typename Kernel::Index>(cut.corners.count());
  kernel.corners = typename Kernel::Corners(cut.corners);
  return stream.launch(kernel, divide_up(kernel.count, kThreads));
}

template <class Value>
Status convert_through(const Stream& stream, const ConvertPlan& plan) {
  using Ordinary = ConvertKernel<Value, true>;
  const Cut cut(plan.loop, Ordinary::kLanes, Ordinary::kSteps);
  bool is_ordinary = cut.corners.count() < SmallDivider::kLimit;
  for (size_t k = 0; k < kOperands; ++k) {
    is_ordinary = is_ordinary && Alignment(operand_of(plan, k).data).width() >= plan.element[k] &&
                  std::max(std::abs(cut.x.stride[k]), std::abs(cut.step.stride[k])) <= INT32_MAX;
  }
  return is_ordinary ? launch<Ordinary>(stream, plan, cut)
                     : launch<ConvertKernel<Value, false>>(stream, plan, Cut(plan.loop, 1, 1));
}

}  // namespace

Status convert(const Stream& stream, const ConvertPlan& plan) {
  // On their way to 16 bits, a float would round wide integers a first time.
  const bool would_round_twice = !plan.scaled && size_of(plan.to) == 2 && size_of(plan.from) >= 4 &&
                                 plan.from != DType::kFloat32;
  return would_round_twice || arithmetic_dtype(plan.to, plan.from) == DType::kFloat64
             ? convert_through<double>(stream, plan)
             : convert_through<float>(stream, plan);
}

}  // namespace tenon::detail::cuda
