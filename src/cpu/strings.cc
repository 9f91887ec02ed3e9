#include "cpu/strings.h"

#include <algorithm>
#include <string>

#include "cpu/walk.h"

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

Status fill_strings(const char* op, const FillPlan& plan, std::string_view value) {
  return catch_bad_alloc(op, [&] { assign(plan, std::string(value)); });
}

Status copy_strings(const char* op, const CopyPlan& plan) {
  return catch_bad_alloc(op, [&] { assign(plan); });
}

Status join_strings(const char* op, const JoinPlan& plan) {
  return catch_bad_alloc(op,
                         [&] { plan.for_each_copy([](const CopyPlan& piece) { assign(piece); }); });
}

Status pad_strings(const char* op, const PadPlan& plan, std::string_view padding) {
  return catch_bad_alloc(op, [&] {
    const std::string value(padding);
    plan.for_each_piece([](const CopyPlan& piece) { assign(piece); },
                        [&](const FillPlan& piece) { assign(piece, value); });
  });
}

}  // namespace tenon::detail::cpu
