// Executors: one with threads of its own, and one that borrows the application's.
#pragma once

#include <cstddef>

#include "tenon/context.h"

namespace tenon {

/// Runs on any pool that can be handed a function to call later.
///
/// The caller claims tasks like any worker and waits only for those already claimed, so a busy pool
/// slows a call but never blocks it. Any thread may call `run`, a task included. In a forked child
/// it runs everything on the caller.
///
/// If a task throws, on any thread, tasks that have not started are dropped. `run` waits for those
/// that have, and then throws the first exception to its caller.
class TENON_API PoolExecutor : public Executor {
 public:
  /// Has `pool` call work(argument) once, at any time, even after this executor is gone.
  using Schedule = void (*)(void* pool, void (*work)(void*), void* argument);

  /// `workers` does not count the caller.
  PoolExecutor(void* pool, Schedule schedule, int workers);
  PoolExecutor(const PoolExecutor&) = delete;
  PoolExecutor& operator=(const PoolExecutor&) = delete;
  ~PoolExecutor() override;

  int concurrency() const override;
  void run(size_t count, void (*task)(void*, size_t), void* state) override;

 private:
  class JobBoard;

  void* pool_;
  Schedule schedule_;
  int workers_;
  JobBoard* board_;  // Shared with scheduled work. Null if there was no memory for it.
};

/// A PoolExecutor over threads of its own, which sleep once they have been idle for 0.1 ms.
/// They block asynchronous signals.
class TENON_API ThreadPool final : public Executor {
 public:
  /// `threads` counts the caller. If some cannot start, the pool works with the rest.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  /// Says so if the pool has fewer threads than were asked for.
  Status status() const;

  int concurrency() const override;
  bool is_worth_splitting(size_t bytes) override;
  void run(size_t count, void (*task)(void*, size_t), void* state) override;

 private:
  class Workers;

  int requested_;
  Workers* workers_;
  PoolExecutor executor_;
};

}  // namespace tenon
