// Plans a copy as byte shuffles. That suits any layout in which one vector of output holds several
// cells whose sources lie close together: a reversed axis, one channel, BGR to RGB, narrow rows.
#pragma once

#include <cstdint>

#include "cpu/copier.h"

namespace tenon::detail::cpu {

/// Sets the method's kernel and inner axis, and the table that they use, if shuffles would pay.
bool try_shuffle(const CopyPlan& plan, int64_t uses, CopyMethod& method, Shuffle& table);

}  // namespace tenon::detail::cpu
