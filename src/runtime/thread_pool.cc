#include "tenon/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "platform/process.h"
#include "runtime/standby.h"

// Renamed, so that an application's own Eigen, of any version, cannot collide with this one.
#define Eigen tenon_eigen
#define EIGEN_NO_DEBUG
#define EIGEN_DONT_VECTORIZE
#include <unsupported/Eigen/CXX11/ThreadPool>
#undef Eigen

namespace tenon {
namespace {

/// A thread that starts first and is told what to run later. Eigen's pool cannot recover when one
/// of its threads fails to start, so it is made only once their number is certain.
class Thread {
 public:
  Thread()
      : thread_(detail::platform::start_thread_without_signals([this] {
          { const std::lock_guard wait(gate_); }
          if (loop_) loop_();
        })) {}

  ~Thread() {
    if (closed_) closed_.unlock();
    thread_.join();
  }

  void assign(std::function<void()> loop) { assigned_ = std::move(loop); }

  void begin() {
    loop_.swap(assigned_);
    closed_.unlock();
  }

  void OnCancel() {}  // NOLINT(readability-identifier-naming): Eigen calls it.

 private:
  std::function<void()> assigned_;
  std::function<void()> loop_;
  std::mutex gate_;
  std::unique_lock<std::mutex> closed_{gate_};
  std::thread thread_;
};

/// Hands Eigen the threads, and tasks that need no allocation.
struct Environment {
  using EnvThread = Thread;
  struct Task {
    std::function<void()> f;
  };

  // NOLINTBEGIN(readability-identifier-naming): Eigen calls these.
  Thread* CreateThread(std::function<void()> loop) {
    (*threads)[given]->assign(std::move(loop));
    return (*threads)[given++].release();
  }
  static Task CreateTask(std::function<void()> f) { return {std::move(f)}; }
  static void ExecuteTask(const Task& task) { task.f(); }
  // NOLINTEND(readability-identifier-naming)

  std::vector<std::unique_ptr<Thread>>* threads;
  size_t given = 0;
};

constexpr int kMostWorkers = 4096;

}  // namespace

class ThreadPool::Workers {
 public:
  /// Starts as many as it can. Null if that is none.
  static Workers* start(int count) {
    std::vector<std::unique_ptr<Thread>> threads;
    try {
      while (std::ssize(threads) < std::min(count, kMostWorkers)) {
        threads.push_back(std::make_unique<Thread>());
      }
    } catch (const std::exception&) {
      // status() reports the shortfall.
    }
    try {
      return threads.empty() ? nullptr : new Workers(threads);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  /// The executor always gives the same work and argument, so any thread may serve any ticket.
  static void schedule(void* workers, void (*work)(void*), void* argument) {
    auto* const self = static_cast<Workers*>(workers);
    self->work_.store(work, std::memory_order_relaxed);
    if (!self->standby_.post()) return;
    self->pool_->Schedule([self, argument] {
      self->standby_.serve([&] { self->work_.load(std::memory_order_relaxed)(argument); });
    });
  }

  detail::Burst& burst() { return burst_; }

  int count() const { return pool_->NumThreads(); }
  bool was_forked() const { return process_.was_forked(); }

 private:
  explicit Workers(std::vector<std::unique_ptr<Thread>>& threads) {
    std::vector<Thread*> handed_over(threads.size());
    std::ranges::transform(threads, handed_over.begin(), [](auto& thread) { return thread.get(); });
    pool_.emplace(static_cast<int>(threads.size()), /*allow_spinning=*/false,
                  Environment{&threads});
    for (Thread* thread : handed_over) thread->begin();
  }

  detail::platform::ForkDetector process_;
  std::atomic<void (*)(void*)> work_;  // A third capture would make std::function allocate.
  detail::Standby standby_;
  detail::Burst burst_;
  std::optional<tenon_eigen::ThreadPoolTempl<Environment>> pool_;
};

ThreadPool::ThreadPool(int threads)
    : requested_(threads),
      workers_(Workers::start(std::max(threads, 1) - 1)),
      executor_(workers_, Workers::schedule, workers_ == nullptr ? 0 : workers_->count()) {}

ThreadPool::~ThreadPool() {
  // A forked child has none of the threads, and would wait for them for ever.
  if (workers_ != nullptr && !workers_->was_forked()) delete workers_;
}

Status ThreadPool::status() const {
  if (requested_ < 1) {
    return detail::invalid("ThreadPool: threads is ", requested_, ", but must be at least 1");
  }
  if (concurrency() == requested_) return {};
  return detail::failure(Code::kOutOfMemory, "ThreadPool: only ", concurrency(), " of ", requested_,
                         " threads could start");
}

int ThreadPool::concurrency() const { return executor_.concurrency(); }

bool ThreadPool::is_worth_splitting(size_t bytes) {
  return workers_ != nullptr &&
         workers_->burst().is_worth_threads(bytes, detail::Burst::Clock::now());
}

void ThreadPool::run(size_t count, void (*task)(void*, size_t), void* state) {
  executor_.run(count, task, state);
  if (workers_ != nullptr && count > 1) workers_->burst().extend(detail::Burst::Clock::now());
}

}  // namespace tenon
