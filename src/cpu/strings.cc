#include "cpu/strings.h"

#include <algorithm>
#include <string>

#include "cpu/tiles.h"

namespace tenon::detail::cpu {
namespace {

int64_t strings_in(int64_t run) { return run / int64_t{sizeof(std::string)}; }

void assign(const FillPlan& plan, const std::string& value) {
  for_each_point(plan.loop, 0, [&](PerOperand<1> at) {
    std::fill_n(reinterpret_cast<std::string*>(plan.to + at[0]), strings_in(plan.run), value);
  });
}

void assign(const CopyPlan& plan) {
  for_each_point(plan.loop, 0, [&](PerOperand<2> at) {
    std::copy_n(reinterpret_cast<const std::string*>(plan.from + at[CopyPlan::kFrom]),
                strings_in(plan.run), reinterpret_cast<std::string*>(plan.to + at[CopyPlan::kTo]));
  });
}

}  // namespace

// A value is copied first, since it may borrow from an element that is about to change.

void fill_strings(const FillPlan& plan, std::string_view value) {
  assign(plan, std::string(value));
}

void copy_strings(const CopyPlan& plan) { assign(plan); }

void shift_strings(const CopyPlan& plan) {
  CopyPlan singly = plan;
  singly.run = sizeof(std::string);
  singly.loop = {};
  singly.loop.add({strings_in(plan.run), {singly.run, singly.run}});
  for (int i = 0; i < plan.loop.rank; ++i) singly.loop.add(plan.loop.axes[i]);
  if (plan.to > plan.from) singly.advance(singly.loop.reverse());
  assign(singly);
}

void join_strings(const JoinPlan& plan) { plan.for_each_copy(copy_strings); }

void pad_strings(const PadPlan& plan, std::string_view padding) {
  const std::string value(padding);
  plan.for_each_piece(copy_strings, [&](const FillPlan& piece) { assign(piece, value); });
}

void ragged_strings(const RaggedPlan& plan, std::string_view padding) {
  const std::string value(padding);
  plan.for_each_piece({0, plan.rows()}, copy_strings,
                      [&](const FillPlan& piece) { assign(piece, value); });
}

}  // namespace tenon::detail::cpu
