#include "cpu/shuffle.h"

#include <algorithm>
#include <cstdlib>

#include "cpu/copy.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

using enum CopyPlan::Operand;

constexpr int64_t kWidth = Shuffle::kWidth;
constexpr int64_t kWidestWindow = kWidth * Shuffle::kMostLoads;

/// The innermost axes of a plan, as far as they make at most one vector of dense output.
struct Pixel {
  explicit Pixel(const CopyPlan& plan) : bytes(plan.run), high(plan.run) {
    for (; rank + 1 < plan.loop.rank; ++rank) {
      const auto& [size, stride] = plan.loop.axes[rank];
      if (stride[kTo] != bytes || size > kWidth / bytes) break;
      bytes *= size;
      (stride[kFrom] < 0 ? low : high) += (size - 1) * stride[kFrom];
    }
  }

  int rank = 0;
  int64_t bytes;
  int64_t low = 0;  // Its source is within [low, high).
  int64_t high;
};

}  // namespace

bool try_shuffle(const CopyPlan& plan) {
  // Building the table takes as long as copying this many cells.
  constexpr int64_t kLeastCells = 192;
  const auto kernel = move_kernels().shuffle;
  if (kernel == nullptr || plan.run > kWidth / 2 || plan.loop.count() < kLeastCells) return false;
  const Pixel pixel(plan);
  const auto& [pixels, stride] = plan.loop.axes[pixel.rank];
  const int64_t step = stride[kFrom];
  const int64_t spare = kWidestWindow - (pixel.high - pixel.low);
  if (stride[kTo] != pixel.bytes || step == 0 || spare < 0) return false;
  if (std::abs(step) > kWidestWindow) {
    return false;  // Loads touch the gaps, and a wide one may be unmapped.
  }

  // One vector holds a group of pixels, picked from a window of the source.
  const int64_t group = std::min(kWidth / pixel.bytes, spare / std::abs(step) + 1);
  const int64_t window = pixel.high - pixel.low + (group - 1) * std::abs(step);
  Shuffle shuffle{.loads = divide_up(window, kWidth),
                  .to_step = group * pixel.bytes,
                  .from_step = group * step};
  // Loads and stores overshoot toward later pixels, so the last few are left to copy by cell.
  const int64_t overshoot =
      std::max(divide_up(kWidth - shuffle.to_step + 1, pixel.bytes),
               divide_up(shuffle.loads * kWidth - window + 1, std::abs(step)));
  const int64_t groups = (pixels - overshoot) / group;
  if (groups < 4 || shuffle.to_step / plan.run <= shuffle.loads) return false;
  const int64_t origin = step > 0 ? pixel.low : pixel.high - shuffle.loads * kWidth;

  CopyPlan rest = plan;
  rest.loop.rank = pixel.rank + 1;
  rest.loop.axes[pixel.rank].size = group;
  for_each_point(rest.loop, 0, [&](PerOperand<2> at) {
    for (int64_t i = 0; i < plan.run; ++i) shuffle.pick(at[kTo] + i, at[kFrom] + i - origin);
  });
  for_each_point(plan.loop, pixel.rank + 1, [&](PerOperand<2> at) {
    kernel(plan.to + at[kTo], plan.from + at[kFrom] + origin, groups, shuffle);
  });
  rest.to += groups * shuffle.to_step;
  rest.from += groups * shuffle.from_step;
  rest.loop.rank = plan.loop.rank;
  rest.loop.axes[pixel.rank].size = pixels - groups * group;
  copy_cell_by_cell(rest);
  return true;
}

}  // namespace tenon::detail::cpu
