// Conversion between any two layouts. A thread takes a patch of elements through each stage in
// turn: load, widen, scale, narrow and store. The dtypes are chosen once for a patch, which costs
// so little that they need no kernels of their own.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cuda/kernels/convert_lanes.h"
#include "cuda/kernels/device.h"
#include "cuda/kernels/indexer.h"
#include "plan/elementwise.h"

namespace tenon::detail::cuda {

/// The parameters of a conversion. A patch is a few steps, and a step is a few lanes that are
/// neighbours in a row of the output. Steps go either along that row, or to other rows.
struct Patches {
  /// The loop over the patches counts these two indices beside the bytes of each
  /// ConvertPlan::Operand.
  enum Counter : size_t { kColumn = 4, kAlongSteps, kCounters };

  struct Operand {
    std::byte* data;  // Null for a scalar.
    uint64_t scalar;
    int32_t lane;  // Both in bytes.
    int32_t step;
    bool is_packed;  // One access can move all the lanes of a step.
  };

  Operand operands[4];
  Conversion conversion;
  bool scaled;
  uint32_t step_bits;        // Steps are 2^step_bits elements apart.
  int32_t columns_per_step;  // As many, or 0 if steps go to other rows.
  int64_t last_column;
  int64_t last_along_steps;
};

/// `Value` is float or double. Unless kOrdinary, a patch is one element, moved a byte at a time,
/// which needs no alignment and puts no limit on strides or on the number of patches.
template <class Value, bool kOrdinary>
struct ConvertKernel : Patches {
  static constexpr int32_t kLanes = kOrdinary ? Vector<Value>::kLanes : 1;
  static constexpr int32_t kSteps = kOrdinary ? 4 : 1;
  using Shared = NoShared;
  using Corners = Indexer<kCounters, std::conditional_t<kOrdinary, SmallDivider, Divider>>;
  using Index = typename Corners::Index;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& /*shared*/) const {
    block.phase([&](uint32_t thread) {
      const Index index = Index{block.index()} * kThreads + thread;
      if (index >= count) return;
      const Patch patch = patch_at(index);
      if (patch.last_step < 0) return;
      Grid<Value> values;
      if (conversion.size == 4) {
        read<uint32_t>(patch, values);
      } else if (conversion.size == 2) {
        read<uint16_t>(patch, values);
      } else if (conversion.size == 1) {
        read<uint8_t>(patch, values);
      } else {
        read<uint64_t>(patch, values);
      }
      if (scaled) scale(patch, values);
      write(patch, values);
    });
  }

  Index count;
  Corners corners;

 private:
  /// All the lanes of a step, which one access can move.
  template <class T>
  struct alignas(kLanes * sizeof(T) < kVectorBytes ? kLanes * sizeof(T) : kVectorBytes) Step {
    T lanes[static_cast<size_t>(kLanes)];
  };

  template <class T>
  using Grid = Step<T>[static_cast<size_t>(kSteps)];

  struct Patch {
    PerOperand<kCounters> corner;
    int32_t last_step;    // Negative if the whole patch is past the end of a row.
    int32_t last_column;  // From the corner, or at least far enough.
  };

  TENON_DEVICE Patch patch_at(Index index) const {
    const PerOperand<kCounters> corner = corners.offsets(index);
    const auto at_most = [](int64_t value, int32_t most) {
      return value < most ? static_cast<int32_t>(value) : most;
    };
    const int32_t column = at_most(last_column - corner[kColumn], INT32_MAX);
    const int32_t step = at_most((last_along_steps - corner[kAlongSteps]) >> step_bits, kSteps - 1);
    return {corner, column < 0 ? -1 : step, column};
  }

  template <class Visit>
  TENON_DEVICE static void each_element(Visit visit) {
    TENON_UNROLL
    for (int32_t step = 0; step < kSteps; ++step) {
      TENON_UNROLL
      for (int32_t lane = 0; lane < kLanes; ++lane) visit(step, lane);
    }
  }

  template <class Word>
  TENON_DEVICE void read(const Patch& patch, Grid<Value>& values) const {
    Grid<Word> words = {};
    move<false>(patch, ConvertPlan::kInput, words);
    conversion.with_widening<Value, Word>([&](auto widen) {
      each_element([&](int32_t i, int32_t j) { values[i].lanes[j] = widen(words[i].lanes[j]); });
    });
  }

  TENON_DEVICE void write(const Patch& patch, const Grid<Value>& values) const {
    conversion.with_narrowing<Value>([&](auto narrow) {
      Grid<decltype(narrow(Value()))> words;
      each_element([&](int32_t i, int32_t j) { words[i].lanes[j] = narrow(values[i].lanes[j]); });
      move<true>(patch, ConvertPlan::kOut, words);
    });
  }

  TENON_DEVICE void scale(const Patch& patch, Grid<Value>& values) const {
    const auto apply = [&](auto factors_of) {
      TENON_UNROLL
      for (int32_t i = 0; i < kSteps; ++i) {
        const Step<Value> times = factors_of(ConvertPlan::kScale, i);
        const Step<Value> plus = factors_of(ConvertPlan::kShift, i);
        TENON_UNROLL
        for (int32_t j = 0; j < kLanes; ++j) {
          values[i].lanes[j] = std::fma(values[i].lanes[j], times.lanes[j], plus.lanes[j]);
        }
      }
    };
    // Scalars, and factors for each plane, get a copy that has no branches.
    if (operands[ConvertPlan::kScale].lane == 0 && operands[ConvertPlan::kShift].lane == 0) {
      return apply([&](size_t operand, int32_t step) { return one_factor(patch, operand, step); });
    }
    apply([&](size_t operand, int32_t step) { return factors(patch, operand, step); });
  }

  /// In every lane.
  TENON_DEVICE Step<Value> one_factor(const Patch& patch, size_t operand, int32_t step) const {
    auto value = bits_as<Value>(operands[operand].scalar);
    if (operands[operand].data != nullptr) move_one<false>(patch, operand, step, 0, value);
    Step<Value> all;
    TENON_UNROLL
    for (Value& lane : all.lanes) lane = value;
    return all;
  }

  TENON_DEVICE Step<Value> factors(const Patch& patch, size_t operand, int32_t step) const {
    if (operands[operand].lane == 0) return one_factor(patch, operand, step);
    if (moves_whole_steps(patch, operand))
      return load<Step<Value>>(address(patch, operand, step, 0));
    Step<Value> all = {};
    move_lanes<false>(patch, operand, step, all);
    return all;
  }

  TENON_DEVICE bool moves_whole_steps(const Patch& patch, size_t operand) const {
    return kOrdinary && operands[operand].is_packed &&
           last_lane(patch, patch.last_step) >= kLanes - 1;
  }

  /// The loads are all in flight together.
  template <bool kStore, class T>
  TENON_DEVICE void move(const Patch& patch, size_t operand, Grid<T>& grid) const {
    const auto each_step = [&](auto visit) {
      TENON_UNROLL
      for (int32_t i = 0; i < kSteps; ++i) {
        if (!kStore || i <= patch.last_step) visit(i);
      }
    };
    if constexpr (sizeof(Step<T>) <= kVectorBytes) {
      if (moves_whole_steps(patch, operand)) {
        return each_step(
            [&](int32_t i) { exchange<kStore>(address(patch, operand, i, 0), grid[i]); });
      }
    }
    each_step([&](int32_t i) { move_lanes<kStore>(patch, operand, i, grid[i]); });
  }

  template <bool kStore, class T>
  TENON_DEVICE void move_lanes(const Patch& patch, size_t operand, int32_t step,
                               Step<T>& all) const {
    TENON_UNROLL
    for (int32_t j = 0; j < kLanes; ++j) move_one<kStore>(patch, operand, step, j, all.lanes[j]);
  }

  template <bool kStore, class T>
  TENON_DEVICE void move_one(const Patch& patch, size_t operand, int32_t step, int32_t lane,
                             T& value) const {
    if constexpr (kOrdinary) {
      exchange<kStore>(address(patch, operand, step, lane), value);
    } else {
      exchange_bytes<kStore>(address(patch, operand, step, lane), value);
    }
  }

  TENON_DEVICE int32_t last_lane(const Patch& patch, int32_t step) const {
    return patch.last_column - step * columns_per_step;
  }

  /// Past the patch's edge it repeats an element, so that no lane needs a test.
  TENON_DEVICE std::byte* address(const Patch& patch, size_t operand, int32_t step,
                                  int32_t lane) const {
    const Operand& own = operands[operand];
    const int32_t i = step == 0 ? 0 : std::min(step, patch.last_step);
    const int32_t j = lane == 0 ? 0 : std::min(lane, last_lane(patch, i));
    return own.data + patch.corner[operand] + int64_t{i} * own.step + int64_t{j} * own.lane;
  }
};

}  // namespace tenon::detail::cuda
