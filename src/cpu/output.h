// Decides how a call writes its output: in how many tasks, and whether through the cache.
#pragma once

#include <cstdint>

#include "cpu/cpu.h"
#include "cpu/kernels/move.h"
#include "cpu/parallel.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tenon::detail::cpu {

/// No output this small is split or streamed.
inline constexpr int64_t kSmallOutput = kLeastSplit - 1;

int64_t last_level_cache_bytes();

/// Makes this thread's streamed stores visible to others, in order with its later ones.
inline void finish_stores([[maybe_unused]] Stores stores) {
#if defined(__x86_64__)
  if (stores == Stores::kStreamed) _mm_sfence();
#endif
}

class Output {
 public:
  /// A copy is better streamed from two fifths of the cache's size, and a fill from twice it; but
  /// not to fresh pages, which the system has just zeroed into the cache.
  Output(int64_t bytes, bool reads_as_much, Options options)
      : executor_(options.executor),
        tasks_(task_count(options.executor, reads_as_much ? bytes : bytes / 2)) {
    if (bytes > kSmallOutput && !(options.fresh_output && bytes >= kNeverRecycled) &&
        bytes > last_level_cache_bytes() * (reads_as_much ? 2 : 10) / 5) {
      stores_ = Stores::kStreamed;
    }
  }

  Stores stores() const { return stores_; }
  int64_t tasks() const { return tasks_; }

  /// Like parallel_for. Each task's streamed stores are visible to other threads when it ends.
  template <class Work>
  void write(int64_t count, int64_t grain, Work work) const {
    parallel_for(executor_, tasks_, count, grain, [&](int64_t begin, int64_t end) {
      work(begin, end);
      finish_stores(stores_);
    });
  }

 private:
  // malloc reuses smaller blocks, so their pages are seldom fresh.
  static constexpr int64_t kNeverRecycled = 30 << 20;

  Executor* executor_;
  int64_t tasks_;
  Stores stores_ = Stores::kCached;
};

}  // namespace tenon::detail::cpu
