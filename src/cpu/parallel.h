// Splits work over an executor, when there is enough of it to pay for waking a thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "tenon/context.h"

namespace tenon::detail::cpu {

inline constexpr int64_t kMostTasks = 256;

constexpr int64_t divide_up(int64_t a, int64_t b) { return (a - 1) / b + 1; }

/// Work that takes less time than copying this many bytes is never split.
inline constexpr int64_t kLeastSplit = 256 << 10;

/// How many tasks to make of `count` items, each of which takes as long as copying `cost` bytes.
inline int64_t task_count(Executor* executor, int64_t count, int64_t cost) {
  if (executor == nullptr) return 1;
  const int64_t bytes = std::min(count, int64_t{1} << 40) * cost;
  if (bytes < kLeastSplit) return 1;
  const int64_t threads = executor->concurrency();
  if (threads < 2 || !executor->is_worth_splitting(static_cast<size_t>(bytes))) return 1;
  // Several per thread, so that one that starts late still finishes with the others.
  const int64_t per_thread = std::clamp<int64_t>(bytes / threads / (512 << 10), 1, 8);
  return std::min({threads * per_thread, bytes / (kLeastSplit / 2), kMostTasks, count});
}

/// Rounded down, because a short extra piece costs less than leaving a thread without one. So
/// there are fewer than twice as many pieces as tasks.
constexpr int64_t piece_size(int64_t tasks, int64_t count, int64_t grain = 1) {
  return divide_up(std::max<int64_t>(count / tasks, 1), grain) * grain;
}

/// Calls work(begin, end) over [0, count), in pieces. Each but the last is a multiple of `grain`.
template <class Work>
void parallel_for(Executor* executor, int64_t tasks, int64_t count, int64_t grain, Work work) {
  if (tasks == 1) return work(int64_t{0}, count);
  const int64_t piece = piece_size(tasks, count, grain);
  auto task = [&](size_t i) {
    const int64_t begin = static_cast<int64_t>(i) * piece;
    work(begin, begin + std::min(piece, count - begin));
  };
  executor->run(
      static_cast<size_t>(divide_up(count, piece)),
      [](void* state, size_t i) { (*static_cast<decltype(task)*>(state))(i); }, &task);
}

}  // namespace tenon::detail::cpu
