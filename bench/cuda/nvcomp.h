// nvCOMP, the peer for dense CRC32C.
#pragma once

#include <optional>

#include "tenon/tenon.h"

namespace tenon::bench {

/// With the kernel that nvCOMP finds fastest. Nothing if it is not built in, or `input` has gaps.
std::optional<double> nvcomp_microseconds(const View& input, const Context& gpu);

}  // namespace tenon::bench
