// Plans a copy as byte shuffles. That suits any layout in which one vector of output holds several
// cells whose sources lie close together: a reversed axis, one channel, BGR to RGB, narrow rows.
#pragma once

#include "cpu/move/route.h"

namespace tenon::detail::cpu {

/// Completes the route and returns true, if these kernels can do the layout and would pay.
bool try_shuffle(Route& route, const Layout& layout, const ShuffleKernels& kernels);

}  // namespace tenon::detail::cpu
