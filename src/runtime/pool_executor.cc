#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>
#include <utility>

#include "tenon/thread_pool.h"

namespace tenon {
namespace {

/// One call of `run`, on its caller's stack.
struct Job {
  void work() {
    for (size_t i = claim(); i < count; i = claim()) task(state, i);
  }
  size_t claim() { return next.fetch_add(1, std::memory_order_relaxed); }
  bool has_unclaimed() const { return next.load(std::memory_order_relaxed) < count; }

  size_t count;
  void (*task)(void*, size_t);
  void* state;
  std::atomic<size_t> next = 0;
  std::atomic<int> helpers = 0;  // Changed only under the board's mutex.
  Job* older = nullptr;
};

}  // namespace

/// Where workers find jobs. Scheduled work points here and never at a job, so it may run late.
class PoolExecutor::JobBoard {
 public:
  bool was_forked() const { return getpid() != process_; }

  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  /// Returns how many more calls of `help` to schedule. Those still waiting to start will do too.
  int post(Job& job, int wanted) {
    const std::lock_guard lock(mutex_);
    job.older = std::exchange(newest_, &job);
    const int more = std::max(wanted - waiting_, 0);
    waiting_ += more;
    references_.fetch_add(more, std::memory_order_relaxed);
    return more;
  }

  /// Undoes `post` for a call that could not be scheduled.
  void cancel_help() {
    const std::lock_guard lock(mutex_);
    --waiting_;
    references_.fetch_sub(1, std::memory_order_relaxed);
  }

  static void help(void* board) {
    static_cast<JobBoard*>(board)->work_on_jobs();
    static_cast<JobBoard*>(board)->release();
  }

  /// Takes the job down, and waits for the tasks that others have claimed.
  void withdraw(Job& job) {
    // They are usually about to finish, and waking from sleep would take longer.
    constexpr int kSpins = 1 << 17;
    for (int i = 0; i < kSpins && job.helpers.load(std::memory_order_relaxed) > 0;) ++i;
    std::unique_lock lock(mutex_);
    Job** link = &newest_;
    while (*link != &job) link = &(*link)->older;
    *link = job.older;
    helper_left_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  void work_on_jobs() {
    std::unique_lock lock(mutex_);
    --waiting_;
    for (Job* job = newest_; job != nullptr;) {
      if (!job->has_unclaimed()) {
        job = job->older;
        continue;
      }
      ++job->helpers;
      lock.unlock();
      job->work();
      lock.lock();
      --job->helpers;
      helper_left_.notify_all();
      job = newest_;
    }
  }

  const pid_t process_ = getpid();
  std::atomic<int> references_ = 1;
  std::mutex mutex_;
  std::condition_variable helper_left_;
  Job* newest_ = nullptr;
  int waiting_ = 0;
};

PoolExecutor::PoolExecutor(void* pool, Schedule schedule, int workers)
    : pool_(pool),
      schedule_(schedule),
      workers_(workers),
      board_(workers > 0 ? new (std::nothrow) JobBoard : nullptr) {}

PoolExecutor::~PoolExecutor() {
  if (board_ != nullptr && !board_->was_forked()) board_->release();
}

int PoolExecutor::concurrency() const { return board_ == nullptr ? 1 : workers_ + 1; }

void PoolExecutor::run(size_t count, void (*task)(void*, size_t), void* state) {
  Job job{count, task, state};
  if (count < 2 || board_ == nullptr || board_->was_forked()) return job.work();

  const auto wanted = static_cast<int>(std::min(count - 1, static_cast<size_t>(workers_)));
  for (int more = board_->post(job, wanted); more > 0; --more) {
    try {
      schedule_(pool_, JobBoard::help, board_);
    } catch (...) {
      board_->cancel_help();  // The caller does that share of the work instead.
    }
  }
  job.work();
  board_->withdraw(job);
}

}  // namespace tenon
