// Feeds every layout to the dense kernels, a tile at a time.
#include "cpu/kernels/pow.h"

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/copy.h"
#include "cpu/cpu.h"
#include "cpu/output.h"
#include "cpu/walk.h"
#include "platform/float_modes.h"
#include "tenon/core/scalar.h"

namespace tenon::detail::cpu {
namespace {

using enum PowPlan::Operand;
using platform::DefaultFloatModes;

constexpr int64_t kTileBytes = 8 << 10;
using TileBuffer = std::array<std::byte, kTileBytes>;

// A row this long is worth a kernel call of its own.
constexpr int64_t kLongRow = 192;

// A flat call of up to this many elements goes straight to its kernel.
constexpr int64_t kNeverSplit = 1 << 14;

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

/// Runs the innermost axis of `loop`, along which the output is dense and each input is dense or
/// repeated.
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

/// Presents one input of successive tiles as dense or repeated.
class TileInput {
 public:
  TileInput(const PowPlan& plan, const PowPlan::Input& input, size_t operand)
      : input_(input), dtype_(plan.dtype), operand_(operand) {}

  PowInput read(const PerOperand<3>& at, const Loop<3>& tile) {
    const int64_t offset = at[operand_];
    const auto element = static_cast<int64_t>(size_of(dtype_));
    if (tile.repeats(operand_)) return repeated(input_, offset, dtype_);
    if (tile.is_dense(operand_, element)) return {input_.data + offset, 0};
    // A broadcast input is often the same in one tile after another.
    if (offset != held_offset_ || !(tile == held_)) {
      gather(buffer_.data(), input_.data + offset, element, tile, operand_);
      held_offset_ = offset;
      held_ = tile;
    }
    return {buffer_.data(), 0};
  }

 private:
  alignas(kCacheLine) TileBuffer buffer_;
  const PowPlan::Input& input_;
  DType dtype_;
  size_t operand_;
  int64_t held_offset_ = 0;
  Loop<3> held_;
};

[[gnu::noinline]] void run_tiles(const PowPlan& plan, PowKernel kernel, const Tiles<3>& tiles,
                                 int64_t first, int64_t last) {
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  TileInput base(plan, plan.base, kBase);
  TileInput exponent(plan, plan.exponent, kExponent);
  alignas(kCacheLine) TileBuffer buffer;
  const DefaultFloatModes modes;
  tiles.for_each(first, last, [&](const PerOperand<3>& at, const Loop<3>& tile) {
    std::byte* const out = plan.out + at[kOut];
    const bool direct = tile.is_dense(kOut, element);
    kernel({direct ? out : buffer.data(), static_cast<size_t>(tile.count())}, base.read(at, tile),
           exponent.read(at, tile));
    if (!direct) scatter(out, buffer.data(), element, tile, kOut);
  });
}

/// Roughly how many bytes could be copied in the time that one element takes.
int64_t cost_of(const PowPlan& plan) {
  if (pow_kernels().float32 == kPortablePowKernels.float32) return 256;
  const DTypeTraits& traits = traits_of(plan.dtype);
  return traits.family == Family::kFloat ? 4 * std::max<int64_t>(traits.size, 4)
                                         : int64_t{2} * traits.size;
}

bool has_long_flat_rows(const Loop<3>& loop, int64_t element) {
  const Loop<3>::Axis row = loop.axis(0);
  const auto flat = [element](int64_t stride) { return stride == element || stride == 0; };
  return std::ranges::all_of(row.stride, flat) && (loop.rank <= 1 || row.size >= kLongRow);
}

void run_by_rows(const PowPlan& plan, PowKernel kernel, int64_t tasks, Options options) {
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  const Loop<3>::Axis row = plan.loop.axis(0);
  const int64_t count = plan.loop.count();
  const bool in_place = plan.out == plan.base.data || plan.out == plan.exponent.data;
  const bool may_stream = !in_place && row.size * element >= 8 * kLeastStreamed;
  const Stores stores =
      may_stream ? Output(count * element, true, {nullptr, options.fresh_output}).stores()
                 : Stores::kInL1;

  if (tasks == 1) {
    const DefaultFloatModes modes;
    for_each_point(plan.loop, 1, [&](PerOperand<3> at) { run_row(plan, kernel, row, at, stores); });
    return finish_stores(stores);
  }
  const Tiles pieces(plan.loop, std::min(row.size, count / tasks));
  parallel_for(options.executor, tasks, pieces.count(), 1, [&](int64_t first, int64_t last) {
    const DefaultFloatModes modes;
    pieces.for_each(first, last, [&](PerOperand<3> at, const Loop<3>& piece) {
      run_row(plan, kernel, piece.axis(0), at, stores);
    });
    finish_stores(stores);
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

[[gnu::noinline]] void run_any(const PowPlan& plan, PowKernel kernel, Options options) {
  if (plan.loop.repeats(kBase) && plan.loop.repeats(kExponent))
    return run_once(plan, kernel, options);
  const auto element = static_cast<int64_t>(size_of(plan.dtype));
  const Loop<3>& loop = plan.loop;
  const int64_t tasks = task_count(options.executor, loop.count(), cost_of(plan));
  if (has_long_flat_rows(loop, element)) return run_by_rows(plan, kernel, tasks, options);

  const int across = std::max(loop.fastest_axis(kBase), loop.fastest_axis(kExponent));
  const Tiles tiles(loop, kTileBytes / element, across, 2 * kCacheLine / element);
  parallel_for(options.executor, tasks, tiles.count(), 1,
               [&](int64_t first, int64_t last) { run_tiles(plan, kernel, tiles, first, last); });
}

}  // namespace

void pow(const PowPlan& plan, Options options) {
  const PowKernel kernel = pow_kernel(plan.dtype);
  if (plan.flat_count == 0 || plan.flat_count > kNeverSplit) return run_any(plan, kernel, options);
  const DefaultFloatModes modes;
  kernel({plan.out, static_cast<size_t>(plan.flat_count)}, {plan.base.data, plan.base.scalar},
         {plan.exponent.data, plan.exponent.scalar});
}

}  // namespace tenon::detail::cpu
