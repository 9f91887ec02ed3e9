// Copy after its checks, which Fill's graph form shares.
#pragma once

#include "cpu/cpu.h"
#include "tenon/context.h"

namespace tenon::detail {

Status run_copy(const char* op, const Region& out, const Region& input, const Context& context,
                cpu::Options options);

}  // namespace tenon::detail
