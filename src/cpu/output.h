// Decides how a call writes its output: in how many tasks, and into which cache.
#pragma once

#include <cstdint>

#include "cpu/cpu.h"
#include "cpu/kernels/move.h"
#include "cpu/parallel.h"
#include "cpu/walk.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tenon::detail::cpu {

/// An output this small is in L1 on any machine, and is never split.
inline constexpr int64_t kSmallOutput = 16 << 10;

/// Makes this thread's streamed stores visible to others, in order with its later ones.
inline void finish_stores([[maybe_unused]] Stores stores) {
#if defined(__x86_64__)
  if (stores == Stores::kStreamed) _mm_sfence();
#endif
}

class Output {
 public:
  /// `cost` is relative to that of dense work.
  Output(int64_t bytes, bool reads_as_much, Options options, int64_t cost = 1)
      : executor_(options.executor) {
    if (bytes > kSmallOutput) choose(bytes, reads_as_much, options.fresh_output, cost);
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

  /// Calls work(offsets, run, loop) for pieces of a plan that writes `run` bytes at each point of
  /// `loop`. If the points are few, each run is cut instead. See Tiles for `across`.
  template <size_t kOperands, class Work>
  void write_runs(int64_t run, const Loop<kOperands>& loop, int across, Work work) const {
    const int64_t points = loop.count();
    if (tasks_ == 1 || points < tasks_) {
      return write(run, kCacheLine, [&](int64_t begin, int64_t end) {
        PerOperand<kOperands> offsets;
        offsets.fill(begin);
        work(offsets, end - begin, loop);
      });
    }
    const Tiles tiles(loop, points / tasks_, across, divide_up(4 * kCacheLine, run));
    write(tiles.count(), 1, [&](int64_t first, int64_t last) {
      tiles.for_each(first, last, [&](PerOperand<kOperands> at, const Loop<kOperands>& tile) {
        work(at, run, tile);
      });
    });
  }

 private:
  void choose(int64_t bytes, bool reads_as_much, bool is_fresh, int64_t cost);

  Executor* executor_;
  int64_t tasks_ = 1;
  Stores stores_ = Stores::kInL1;
};

}  // namespace tenon::detail::cpu
