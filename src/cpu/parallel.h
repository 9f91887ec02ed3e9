// Splits work over an executor, when there is enough of it to pay for waking a thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "tenon/context.h"

namespace tenon::detail::cpu {

inline constexpr int64_t kMostTasks = 256;

constexpr int64_t divide_up(int64_t a, int64_t b) { return (a - 1) / b + 1; }

/// How many tasks to make of work that takes as long as copying `bytes`.
inline int64_t task_count(Executor* executor, int64_t bytes) {
  constexpr int64_t kLeastPerTask = 512 << 10;
  // Several per thread, so that one that starts late still finishes with the others.
  constexpr int64_t kPerThread = 8;
  if (executor == nullptr || bytes < 2 * kLeastPerTask) return 1;
  const int threads = executor->concurrency();
  return threads < 2 ? 1 : std::min({bytes / kLeastPerTask, threads * kPerThread, kMostTasks});
}

/// Calls work(begin, end) over [0, count), in at most `tasks` pieces. Each but the last is a
/// multiple of `grain`.
template <class Work>
void parallel_for(Executor* executor, int64_t tasks, int64_t count, int64_t grain, Work work) {
  if (tasks == 1) return work(int64_t{0}, count);
  const int64_t piece = divide_up(divide_up(count, tasks), grain) * grain;
  auto task = [&](size_t i) {
    const int64_t begin = static_cast<int64_t>(i) * piece;
    work(begin, begin + std::min(piece, count - begin));
  };
  executor->run(
      static_cast<size_t>(divide_up(count, piece)),
      [](void* state, size_t i) { (*static_cast<decltype(task)*>(state))(i); }, &task);
}

}  // namespace tenon::detail::cpu
