// The sizes of this machine's data caches.
#pragma once

#include <cstdint>

namespace tenon::detail::platform {

/// In bytes. The defaults are for a system that does not tell.
struct Caches {
  int64_t l1 = 32 << 10;
  int64_t l2 = 1 << 20;
  int64_t l3 = 32 << 20;
};

const Caches& caches();

}  // namespace tenon::detail::platform
