#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "platform/process.h"
#include "tenon/thread_pool.h"

namespace tenon {
namespace {

constexpr size_t kMostShares = 32;

/// One call of `run`, on its caller's stack. Its tasks are dealt out in shares. Each thread starts
/// with the same share in calls that are alike, and so finds that data in its own cache.
class Job {
 public:
  Job(size_t count, void (*task)(void*, size_t), void* state, size_t threads)
      : task_(task), state_(state), share_count_(std::min({count, threads, kMostShares})) {
    for (size_t i = 0, begin = 0; i < share_count_; ++i) {
      shares_[i].next.store(begin, std::memory_order_relaxed);
      shares_[i].end = begin += (count - begin) / (share_count_ - i);
    }
  }

  /// Runs tasks until none is left. The first that throws cancels those that have not started.
  void work(size_t seat) {
    try {
      for (size_t k = 0; k < share_count_; ++k) {
        Share& share = shares_[(seat + k) % share_count_];
        for (size_t i = share.claim(); i < share.end; i = share.claim()) task_(state_, i);
      }
    } catch (...) {
      for (size_t k = 0; k < share_count_; ++k) shares_[k].next = shares_[k].end;
      // A cancelled thread unwinds with something that is no C++ exception, and must go on.
      if (std::current_exception() == nullptr) throw;
      if (!failed_.exchange(true)) exception_ = std::current_exception();
    }
  }

  /// Call it once no thread is working on the job.
  void rethrow_failure() const {
    if (exception_ != nullptr) std::rethrow_exception(exception_);
  }

  bool has_unclaimed() const {
    return std::any_of(shares_.begin(), shares_.begin() + share_count_, [](const Share& share) {
      return share.next.load(std::memory_order_relaxed) < share.end;
    });
  }

  std::atomic<int> helpers = 0;  // Changed only under the board's mutex.
  Job* older = nullptr;

 private:
  struct alignas(64) Share {
    size_t claim() { return next.fetch_add(1, std::memory_order_relaxed); }

    std::atomic<size_t> next;
    size_t end;
  };

  void (*task_)(void*, size_t);
  void* state_;
  size_t share_count_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr exception_;
  std::array<Share, kMostShares> shares_;
};

/// Tries for a while first: the mutex is held only briefly, and sleeping takes far longer.
std::unique_lock<std::mutex> acquire(std::mutex& mutex) {
  for (int tries = 0; tries < 256; ++tries) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
  }
  return std::unique_lock(mutex);
}

}  // namespace

/// Where workers find jobs. Scheduled work points here and never at a job, so it may run late.
class PoolExecutor::JobBoard {
 public:
  bool was_forked() const { return process_.was_forked(); }

  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  /// Returns how many more calls of `help` to schedule. Those still waiting to start will do too.
  int post(Job& job, int wanted) {
    const auto lock = acquire(mutex_);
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
    auto lock = acquire(mutex_);
    Job** link = &newest_;
    while (*link != &job) link = &(*link)->older;
    *link = job.older;
    helper_left_.wait(lock, [&] { return job.helpers == 0; });
  }

 private:
  /// Numbers the workers from 1, in the order in which they first came. The caller is 0.
  size_t take_seat() {
    const std::thread::id self = std::this_thread::get_id();
    size_t i = 0;
    while (i < seats_.size() && seats_[i] != self && seats_[i] != std::thread::id()) ++i;
    if (i < seats_.size()) seats_[i] = self;
    return i + 1;
  }

  void work_on_jobs() {
    auto lock = acquire(mutex_);
    --waiting_;
    const size_t seat = take_seat();
    for (Job* job = newest_; job != nullptr;) {
      if (!job->has_unclaimed()) {
        job = job->older;
        continue;
      }
      ++job->helpers;
      lock.unlock();
      job->work(seat);
      lock = acquire(mutex_);
      --job->helpers;
      helper_left_.notify_all();
      job = newest_;
    }
  }

  detail::platform::ForkDetector process_;
  std::atomic<int> references_ = 1;
  std::mutex mutex_;
  std::condition_variable helper_left_;
  Job* newest_ = nullptr;
  int waiting_ = 0;
  std::array<std::thread::id, kMostShares> seats_;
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
  Job job(count, task, state, static_cast<size_t>(concurrency()));
  if (count < 2 || board_ == nullptr || board_->was_forked()) {
    job.work(0);
    return job.rethrow_failure();
  }

  const auto wanted = static_cast<int>(std::min(count - 1, static_cast<size_t>(workers_)));
  for (int more = board_->post(job, wanted); more > 0; --more) {
    try {
      schedule_(pool_, JobBoard::help, board_);
    } catch (...) {
      board_->cancel_help();  // The caller does that share of the work instead.
    }
  }
  try {
    job.work(0);
  } catch (...) {
    board_->withdraw(job);  // This thread was cancelled, and the job is on its stack.
    throw;
  }
  board_->withdraw(job);
  job.rethrow_failure();
}

}  // namespace tenon
