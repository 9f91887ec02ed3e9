#include "cpu/schedule.h"

#include "platform/caches.h"

namespace tenon::detail::cpu {

using namespace tuning;

int64_t task_count(Executor* executor, int64_t count, int64_t cost) {
  if (executor == nullptr) return 1;
  const int64_t work = std::min(count, kMostWork) * cost;
  if (work < kLeastSplit) return 1;
  const int64_t threads = executor->concurrency();
  if (threads < 2 || !executor->is_worth_splitting(static_cast<size_t>(work))) return 1;
  const int64_t each = std::clamp<int64_t>(work / threads / kWorkPerTask, 1, kMostTasksPerThread);
  return std::min({threads * each, work / (kLeastSplit / 2), kMostTasks, count});
}

Stores choose_stores(const Output& output, bool is_fresh, int64_t threads) {
  const platform::Caches& caches = platform::caches();
  const int64_t sixths = !output.reads_as_much ? kCachedFill
                         : threads == 1        ? kCachedCopy
                                               : kCachedCopyOnThreads;
  // The system zeroes fresh pages through the cache, so streaming to them gains nothing.
  if (!is_fresh && output.bytes > std::min(caches.l3, kMostLastLevel) * sixths / 6) {
    return Stores::kStreamed;
  }
  const int64_t each = threads == 1 ? output.bytes : output.bytes / threads;
  const int halve = output.reads_as_much ? 1 : 0;
  if (each <= caches.l1 >> halve) return Stores::kInL1;
  return each < caches.l2 >> halve ? Stores::kInL2 : Stores::kInL3;
}

Schedule Schedule::of_large(const Output& output, Options options) {
  Executor* const executor = options.executor;
  const int64_t tasks =
      task_count(executor, output.reads_as_much ? output.bytes : output.bytes / 2, output.cost);
  const int64_t threads = tasks == 1 ? 1 : std::clamp<int64_t>(executor->concurrency(), 1, tasks);
  return {executor, tasks, choose_stores(output, options.fresh_output, threads)};
}

}  // namespace tenon::detail::cpu
