#include "cpu/output.h"

#include <unistd.h>

#include <algorithm>

namespace tenon::detail::cpu {

int64_t last_level_cache_bytes() {
  static const int64_t bytes = [] {
    // Beyond this the cache is shared by so many cores that one call cannot count on it.
    constexpr int64_t kMostForOneCall = int64_t{32} << 20;
#if defined(_SC_LEVEL3_CACHE_SIZE)
    const int64_t reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (reported > 0) return std::min(reported, kMostForOneCall);
#endif
    return kMostForOneCall;
  }();
  return bytes;
}

}  // namespace tenon::detail::cpu
