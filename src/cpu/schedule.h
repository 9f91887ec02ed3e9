// How a call's work is cut up: into tasks for threads, and into blocks that fit a cache. It also
// decides which cache the output is written to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "cpu/cpu.h"
#include "cpu/kernels/move/move.h"
#include "cpu/tuning.h"
#include "plan/range.h"

namespace tenon::detail::cpu {

constexpr int64_t divide_up(int64_t a, int64_t b) { return (a - 1) / b + 1; }

/// Calls visit(Range) for `range` in blocks of `size`. The last may be shorter.
template <class Visit>
[[gnu::always_inline]] inline void for_each_block(Range range, int64_t size, Visit visit) {
  for (int64_t end = 0; !range.empty(); range.begin = end) {
    end = range.begin + std::min(size, range.size());
    visit(Range{range.begin, end});
  }
}

/// Roughly how many times as long as a dense copy it takes to move `run` bytes at each point.
template <size_t kOperands>
int64_t relative_cost(int64_t run, const Loop<kOperands>& loop) {
  if (loop.rank == 0 || run >= kCacheLine) return 1;
  int64_t touched = 0;  // For each point: memory moves in whole lines.
  for (size_t k = 0; k < kOperands; ++k) {
    touched = std::max(touched, std::abs(loop.axes[loop.fastest_axis(k)].stride[k]));
  }
  return std::max(tuning::kStridedCost, std::min(touched, kCacheLine) / run);
}

/// How many tasks to make of `count` items, each of which takes as long as copying `cost` bytes.
int64_t task_count(Executor* executor, int64_t count, int64_t cost);

/// What a call writes.
struct Output {
  int64_t bytes;
  bool reads_as_much;  // False for a fill, or if the source is broadcast several times over.
  int64_t cost = 1;    // Of each byte, relative to a dense copy.
};

/// The stores for an output that `threads` write between them.
Stores choose_stores(const Output& output, bool is_fresh, int64_t threads);

struct Schedule {
  /// For a call that only moves bytes.
  static Schedule of(const Output& output, Options options) {
    return output.bytes <= tuning::kSmallOutput ? Schedule() : of_large(output, options);
  }
  static Schedule of_large(const Output& output, Options options);

  /// The size of the ranges that `run` makes. It rounds down, because a short extra range costs
  /// less than leaving a thread without one, so there are fewer than twice as many as tasks.
  int64_t range_size(int64_t count, int64_t grain = 1) const {
    return divide_up(std::max<int64_t>(count / tasks, 1), grain) * grain;
  }

  /// Calls work(Range) over [0, count), on the executor. Each range but the last is a multiple of
  /// `grain`. Its streamed stores are visible to other threads when it ends.
  template <class Work>
  void run(int64_t count, int64_t grain, Work work) const {
    const int64_t size = tasks == 1 ? count : range_size(count, grain);
    auto task = [&](size_t i) {
      const int64_t begin = static_cast<int64_t>(i) * size;
      work(Range{begin, begin + std::min(size, count - begin)});
      finish_stores(stores);
    };
    if (tasks == 1) return task(0);
    executor->run(
        static_cast<size_t>(divide_up(count, size)),
        [](void* state, size_t i) { (*static_cast<decltype(task)*>(state))(i); }, &task);
  }

  Executor* executor = nullptr;
  int64_t tasks = 1;
  Stores stores = Stores::kInL1;
};

}  // namespace tenon::detail::cpu
