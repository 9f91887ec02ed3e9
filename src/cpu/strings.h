// Fill, copy and join of std::string elements. Running out of memory can leave only some written.
#pragma once

#include <string_view>

#include "plan/join_plan.h"

namespace tenon::detail::cpu {

Status fill_strings(const char* op, const FillPlan& plan, std::string_view value);
Status copy_strings(const char* op, const CopyPlan& plan);
Status join_strings(const char* op, const JoinPlan& plan);
Status pad_strings(const char* op, const PadPlan& plan, std::string_view padding);

}  // namespace tenon::detail::cpu
