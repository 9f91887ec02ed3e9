#include "platform/caches.h"

#include <unistd.h>

namespace tenon::detail::platform {
namespace {

Caches detect() {
  Caches sizes;
#if defined(_SC_LEVEL3_CACHE_SIZE)
  const auto ask = [](int name, int64_t& size) {
    if (const int64_t reported = sysconf(name); reported > 0) size = reported;
  };
  ask(_SC_LEVEL1_DCACHE_SIZE, sizes.l1);
  ask(_SC_LEVEL2_CACHE_SIZE, sizes.l2);
  ask(_SC_LEVEL3_CACHE_SIZE, sizes.l3);
#endif
  return sizes;
}

}  // namespace

const Caches& caches() {
  static const Caches sizes = detect();
  return sizes;
}

}  // namespace tenon::detail::platform
