// Feeds every layout to the dense kernels of pow: whole, a row at a time, or a tile at a time.
#include "cpu/kernels/pow/pow.h"

#include <algorithm>
#include <bit>

#include "cpu/cpu.h"
#include "cpu/stage.h"
#include "cpu/tiles.h"
#include "platform/float_modes.h"
#include "tenon/core/scalar.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;
using enum PowPlan::Operand;
using platform::DefaultFloatModes;

/// An input that is the same for a whole kernel call.
PowInput repeated(const PowPlan::Input& input, int64_t offset, DType dtype) {
  if (input.data == nullptr) return {nullptr, input.scalar};
  const Scalar value = Scalar::load(dtype, input.data + offset);
  if (dtype == DType::kFloat16) {
    return {nullptr, std::bit_cast<uint32_t>(static_cast<float>(value.raw<float16>()))};
  }
  if (dtype == DType::kBFloat16) return {nullptr, value.raw<uint64_t>() << 16};
  return {nullptr, value.raw<uint64_t>()};
}

/// Runs one row, along which the output is dense and each input is dense or repeated.
void run_row(const PowPlan& plan, PowKernel kernel, const Loop<3>::Axis& row, PerOperand<3> at,
             Stores stores) {
  const auto input = [&](const PowPlan::Input& operand, size_t k) {
    return row.stride[k] == 0 && (row.size > 1 || operand.data == nullptr)
               ? repeated(operand, at[k], plan.dtype)
               : PowInput{operand.data + at[k], 0};
  };
  kernel({plan.out + at[kOut], static_cast<size_t>(row.size), stores}, input(plan.base, kBase),
         input(plan.exponent, kExponent));
}

void run_rows(const PowPlan& plan, PowKernel kernel, Schedule schedule, bool fresh_output) {
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  const Loop<3>::Axis row = plan.loop.axis(0);
  const int64_t count = plan.loop.count();
  const bool in_place = plan.out == plan.base.data || plan.out == plan.exponent.data;
  if (!in_place && row.size * element >= 8 * kLeastStreamed) {
    schedule.stores = choose_stores({count * element, true}, fresh_output, 1);
  }
  const Tiles pieces(plan.loop,
                     schedule.tasks == 1 ? count : std::min(row.size, count / schedule.tasks));
  schedule.run(pieces.count(), 1, [&](Range some) {
    const DefaultFloatModes modes;
    pieces.for_each(some, [&](PerOperand<3> corner, const Loop<3>& piece) {
      for_each_point(piece, 1, [&](PerOperand<3> at) {
        for (const size_t k : {kOut, kBase, kExponent}) at[k] += corner[k];
        run_row(plan, kernel, piece.axis(0), at, schedule.stores);
      });
    });
  });
}

[[gnu::noinline]] void run_tiles(const PowPlan& plan, PowKernel kernel, const Tiles<3>& tiles,
                                 Range some) {
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  Stage<kPowTile> out(element);
  Stage<kPowTile> base(element);
  Stage<kPowTile> exponent(element);
  const DefaultFloatModes modes;
  tiles.for_each(some, [&](const PerOperand<3>& at, const Loop<3>& tile) {
    const auto read = [&](Stage<kPowTile>& stage, const PowPlan::Input& input, size_t k) {
      if (tile.repeats(k)) return repeated(input, at[k], plan.dtype);
      return PowInput{stage.read(input.data + at[k], loop_of(tile, k)), 0};
    };
    out.write(plan.out + at[kOut], loop_of(tile, kOut), [&](std::byte* results) {
      kernel({results, static_cast<size_t>(tile.count())}, read(base, plan.base, kBase),
             read(exponent, plan.exponent, kExponent));
    });
  });
}

/// When neither input changes, there is one result to fill the output with.
void run_once(const PowPlan& plan, PowKernel kernel, Options options) {
  Pattern result = {};
  {
    const DefaultFloatModes modes;
    kernel({result.data(), 1}, {plan.base.data, plan.base.scalar},
           {plan.exponent.data, plan.exponent.scalar});
  }
  const size_t element = size_of(plan.dtype);
  FillPlan filling(plan.out, static_cast<int64_t>(element), repeat(result, element));
  filling.loop = loop_of(plan.loop, kOut);
  filling.simplify();
  fill(filling, options);
}

/// Roughly how many bytes could be copied in the time that one element takes.
int64_t cost_of(DType dtype) {
  if (pow_kernels().float32 == kPortablePowKernels.float32) return kPortablePowCost;
  const DTypeTraits& traits = traits_of(dtype);
  return traits.family == Family::kFloat ? kFloatPowCost * std::max<int64_t>(traits.size, 4)
                                         : kIntegerPowCost * traits.size;
}

bool has_long_flat_rows(const Loop<3>& loop, int64_t element) {
  const Loop<3>::Axis row = loop.axis(0);
  const auto flat = [element](int64_t stride) { return stride == element || stride == 0; };
  return std::ranges::all_of(row.stride, flat) && (loop.rank <= 1 || row.size >= kLongPowRow);
}

[[gnu::noinline]] void run_any(const PowPlan& plan, PowKernel kernel, Options options) {
  const Loop<3>& loop = plan.loop;
  if (loop.repeats(kBase) && loop.repeats(kExponent)) return run_once(plan, kernel, options);
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  const Schedule schedule{options.executor,
                          task_count(options.executor, loop.count(), cost_of(plan.dtype))};
  if (has_long_flat_rows(loop, element))
    return run_rows(plan, kernel, schedule, options.fresh_output);

  const int across = std::max(loop.fastest_axis(kBase), loop.fastest_axis(kExponent));
  const Tiles tiles(loop, kPowTile / element, across, 2 * kCacheLine / element);
  schedule.run(tiles.count(), 1, [&](Range some) { run_tiles(plan, kernel, tiles, some); });
}

}  // namespace

void pow(const PowPlan& plan, Options options) {
  const PowKernel kernel = pow_kernel(plan.dtype);
  if (plan.flat_count == 0 || plan.flat_count > kSmallPow) return run_any(plan, kernel, options);
  const DefaultFloatModes modes;
  kernel({plan.out, static_cast<size_t>(plan.flat_count)}, {plan.base.data, plan.base.scalar},
         {plan.exponent.data, plan.exponent.scalar});
}

}  // namespace tenon::detail::cpu
