// Fill, copy and join of std::string elements. They throw std::bad_alloc, and may then have
// written only some.
#pragma once

#include <string_view>

#include "plan/join_plan.h"
#include "plan/ragged_plan.h"

namespace tenon::detail::cpu {

void fill_strings(const FillPlan& plan, std::string_view value);
void copy_strings(const CopyPlan& plan);
void shift_strings(const CopyPlan& plan);
void join_strings(const JoinPlan& plan);
void pad_strings(const PadPlan& plan, std::string_view padding);
void ragged_strings(const RaggedPlan& plan, std::string_view padding);

}  // namespace tenon::detail::cpu
