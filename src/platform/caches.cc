#include "platform/caches.h"

#include <initializer_list>

#if defined(__x86_64__)
#include "platform/cpuid.h"
#else
#include <unistd.h>
#endif

namespace tenon::detail::platform {
namespace {

Caches detect_caches() {
  Caches sizes;
#if defined(__x86_64__)
  // Intel and AMD describe each cache in the same way, but under different leaves.
  for (const unsigned leaf : {4U, 0x8000001dU}) {
    for (unsigned index = 0; index < 8; ++index) {
      const CpuidLeaf cache(leaf, index);
      if (cache.eax == 0) break;
      const unsigned level = cache.eax >> 5 & 7;
      const bool holds_data = (cache.eax & 1) != 0;
      if (!holds_data || level > 3) continue;
      const int64_t ways = (cache.ebx >> 22) + 1;
      const int64_t partitions = (cache.ebx >> 12 & 0x3ff) + 1;
      const int64_t line = (cache.ebx & 0xfff) + 1;
      (level == 1   ? sizes.l1
       : level == 2 ? sizes.l2
                    : sizes.l3) = ways * partitions * line * (int64_t{cache.ecx} + 1);
    }
  }
#elif defined(_SC_LEVEL3_CACHE_SIZE)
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
  static const Caches sizes = detect_caches();
  return sizes;
}

}  // namespace tenon::detail::platform
