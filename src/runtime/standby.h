// Waking a thread can cost its caller more than the work that it is woken for. So a ThreadPool's
// workers stand by for a moment after each call, and modest calls use them only in a burst.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <mutex>

namespace tenon::detail {

/// Hands out tickets, each for one piece of work, to threads that stand by.
class Standby {
 public:
  /// Adds a ticket. If it returns true, the caller must have one more thread call `serve`.
  bool post();

  /// Calls work() for each ticket that it takes, until none has come for a while.
  template <class Work>
  void serve(Work work) {
    for (; take(); ++takers_) work();
  }

 private:
  bool take();

  std::mutex posting_;  // Or two posts could count on the one thread that either adds.
  std::atomic<int> tickets_ = 0;
  std::atomic<int> takers_ = 0;  // Threads that stand by, or soon will.
};

/// Adds up the work of calls that follow each other closely. Any threads may share it: a lost
/// update only changes whether some call is split.
class Burst {
 public:
  using Clock = std::chrono::steady_clock;

  /// Whether work that takes as long as copying `bytes`, and starts at `now`, should be split.
  bool is_worth_threads(size_t bytes, Clock::time_point now);

  /// Notes that the workers were busy until `now`.
  void extend(Clock::time_point now);

 private:
  std::atomic<Clock::time_point> deadline_;
  std::atomic<size_t> bytes_ = 0;
};

}  // namespace tenon::detail
