// Feeds every layout to the dense kernels of pow.
#include "cpu/kernels/pow/pow.h"

#include <bit>

#include "cpu/cpu.h"
#include "cpu/elementwise.h"
#include "cpu/pow/cost.h"
#include "platform/float_modes.h"
#include "tenon/core/scalar.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;
using enum PowPlan::Operand;
using platform::DefaultFloatModes;

DenseInput input_of(const PowPlan& plan, const ElementInput& input, RowInput row) {
  if (row.data == nullptr) return {nullptr, input.scalar};
  if (!row.repeats) return {row.data, 0};
  const Scalar value = Scalar::load(plan.dtype, row.data);
  if (plan.dtype == DType::kFloat16) {
    return {nullptr, std::bit_cast<uint32_t>(static_cast<float>(value.raw<float16>()))};
  }
  if (plan.dtype == DType::kBFloat16) return {nullptr, value.raw<uint64_t>() << 16};
  return {nullptr, value.raw<uint64_t>()};
}

/// When neither input changes, there is one result to fill the output with.
void run_once(const PowPlan& plan, PowKernel kernel, Options options) {
  Pattern result = {};
  {
    const DefaultFloatModes modes;
    kernel({result.data(), 1}, {plan.base().data, plan.base().scalar},
           {plan.exponent().data, plan.exponent().scalar});
  }
  const size_t element = size_of(plan.dtype);
  FillPlan filling(plan.out, static_cast<int64_t>(element), repeat(result, element));
  filling.loop = loop_of(plan.loop, kOut);
  filling.simplify();
  fill(filling, options);
}

[[gnu::noinline]] void run_any(const PowPlan& plan, PowKernel kernel, Options options) {
  const Loop<3>& loop = plan.loop;
  if (loop.repeats(kBase) && loop.repeats(kExponent)) return run_once(plan, kernel, options);
  const auto run_row = [&](const DenseOutput& out, const std::array<RowInput, 2>& inputs) {
    kernel(out, input_of(plan, plan.base(), inputs[0]), input_of(plan, plan.exponent(), inputs[1]));
  };
  for_each_row(plan, {cost_of(plan.dtype), kLongPowRow, 0}, options, run_row);
}

}  // namespace

void pow(const PowPlan& plan, Options options) {
  const PowKernel kernel = pow_kernel(plan.dtype);
  if (plan.flat_count == 0 || plan.flat_count > kSmallElementwise)
    return run_any(plan, kernel, options);
  const DefaultFloatModes modes;
  kernel({plan.out, static_cast<size_t>(plan.flat_count)}, {plan.base().data, plan.base().scalar},
         {plan.exponent().data, plan.exponent().scalar});
}

}  // namespace tenon::detail::cpu
