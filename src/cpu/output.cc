#include "cpu/output.h"

#include <algorithm>

#include "platform/caches.h"

namespace tenon::detail::cpu {

void Output::choose(int64_t bytes, bool reads_as_much, bool is_fresh, int64_t cost) {
  platform::Caches caches = platform::caches();
  // A larger one is shared by so many cores that one call cannot count on it.
  caches.l3 = std::min<int64_t>(caches.l3, 32 << 20);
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
  if (bytes > most_cached && !is_fresh) stores_ = Stores::kStreamed;
}

}  // namespace tenon::detail::cpu
