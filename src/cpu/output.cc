#include "cpu/output.h"

#include <unistd.h>

#include <algorithm>

namespace tenon::detail::cpu {
namespace {

// malloc reuses smaller blocks, so their pages are seldom fresh.
constexpr int64_t kNeverRecycled = 30 << 20;

/// Sizes in bytes. The defaults are for a system that does not tell.
struct Caches {
  Caches() {
#if defined(_SC_LEVEL3_CACHE_SIZE)
    const auto ask = [](int name, int64_t fallback) {
      const int64_t reported = sysconf(name);
      return reported > 0 ? reported : fallback;
    };
    l1 = ask(_SC_LEVEL1_DCACHE_SIZE, l1);
    l2 = ask(_SC_LEVEL2_CACHE_SIZE, l2);
    // A larger one is shared by so many cores that one call cannot count on it.
    l3 = std::min(ask(_SC_LEVEL3_CACHE_SIZE, l3), l3);
#endif
  }

  int64_t l1 = 32 << 10;
  int64_t l2 = 1 << 20;
  int64_t l3 = 32 << 20;
};

}  // namespace

void Output::choose(int64_t bytes, bool reads_as_much, bool is_fresh, int64_t cost) {
  static const Caches caches;
  tasks_ = task_count(executor_, reads_as_much ? bytes : bytes / 2, cost);
  const int64_t each =
      tasks_ == 1 ? bytes : bytes / std::clamp<int64_t>(executor_->concurrency(), 1, tasks_);
  const int halve = reads_as_much ? 1 : 0;
  stores_ = each <= caches.l1 >> halve  ? Stores::kInL1
            : each < caches.l2 >> halve ? Stores::kInL2
                                        : Stores::kInL3;
  // A copy shares the cache with its source. Streaming is no faster on more threads, so those
  // keep to the cache for longer; and so do fresh pages, which the system has just zeroed into it.
  const int64_t most_cached =
      !reads_as_much ? caches.l3 * 3 / 2 : caches.l3 / (tasks_ == 1 ? 3 : 2);
  if (bytes > most_cached && !(is_fresh && bytes >= kNeverRecycled)) stores_ = Stores::kStreamed;
}

}  // namespace tenon::detail::cpu
