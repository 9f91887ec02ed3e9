// Feeds every layout to the dense kernel of convert.
#include "cpu/kernels/convert/convert.h"

#include "cpu/cpu.h"
#include "cpu/elementwise.h"
#include "platform/float_modes.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

DenseInput factor_of(const ConvertPlan& plan, ConvertPlan::Operand operand, RowInput row) {
  if (row.data == nullptr) return {nullptr, plan.inputs[operand - 1].scalar};
  if (!row.repeats) return {row.data, 0};
  return {nullptr, load_pattern(row.data, plan.element[operand])[0]};
}

[[gnu::noinline]] void run_any(const ConvertPlan& plan, ConvertKernel kernel, Options options) {
  const auto run_row = [&](const DenseOutput& out, const std::array<RowInput, 3>& inputs) {
    kernel(out, {plan.to, plan.from, inputs[0].data, plan.scaled,
                 factor_of(plan, ConvertPlan::kScale, inputs[1]),
                 factor_of(plan, ConvertPlan::kShift, inputs[2])});
  };
  const int64_t cost = kernel == convert_portably ? kPortableConversionCost
                                                  : std::max(plan.element[0], plan.element[1]) *
                                                        (plan.flat_count == 0 ? kStridedCost : 1);
  for_each_row(plan, {cost, kLongConversionRow, 1}, options, run_row);
}

}  // namespace

void convert(const ConvertPlan& plan, Options options) {
  const ConvertKernel kernel = convert_kernel();
  if (plan.flat_count == 0 || plan.flat_count > kSmallElementwise)
    return run_any(plan, kernel, options);
  const platform::DefaultFloatModes modes;
  kernel({plan.out, static_cast<size_t>(plan.flat_count)},
         {plan.to,
          plan.from,
          plan.input().data,
          plan.scaled,
          {plan.scale().data, plan.scale().scalar},
          {plan.shift().data, plan.shift().scalar}});
}

}  // namespace tenon::detail::cpu
