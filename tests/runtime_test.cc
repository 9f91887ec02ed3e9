// Executors and start-up.
#if !defined(_WIN32)
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <atomic>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "support/calls.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

/// Fill, Pow, Pack and CRC32C, each on `count` floats or more.
Result<uint32_t> job(int64_t count, const Context& context) {
  Result<Tensor> twos = full(count, 2, kFloat32, context);
  TENON_TRY(twos);
  const Result<Tensor> eights = pow(*twos, 3, context);
  TENON_TRY(eights);
  const Result<Tensor> pairs = pack({*twos, *eights}, 1, context);
  TENON_TRY(pairs);
  return crc32c(*pairs, context);
}

uint32_t checksum_of_job(int64_t count) {
  return reference::crc32c(reference::repeat(bytes_of({2.0F, 8.0F}), count));
}

constexpr int64_t kWorthThreads = 1'100'003;

// The priority puts it before every initialiser that the library might have.
__attribute__((init_priority(101))) const Result<uint32_t> kJobAtStartUp = [] {
  ThreadPool pool(2);
  return find_op("Pow") == nullptr ? 0 : job(100, {.executor = &pool});
}();

TEST(StartUp, OperatorsWorkDuringStaticInitialisation) {
  EXPECT_EQ(*kJobAtStartUp, checksum_of_job(100));
}

// ---- Executors ----

void run(Executor& executor, size_t count, std::function<void(size_t)> task) {
  executor.run(
      count, [](void* state, size_t i) { (*static_cast<decltype(task)*>(state))(i); }, &task);
}

/// The counts are not atomic, so that ThreadSanitizer checks the ordering that `run` promises.
bool runs_each_once(Executor& executor, size_t count) {
  std::vector<int> runs(count);
  run(executor, count, [&](size_t i) { ++runs[i]; });
  return runs == std::vector<int>(count, 1);
}

/// Returns once `absent` threads have called it. GCC 12's std::latch can miss a wake-up on Windows.
void meet(std::atomic<int>& absent) {
  for (--absent; absent > 0;) std::this_thread::yield();
}

TEST(Threads, RunEachTaskOnce) {
  for (const int threads : {-1, 0, 1, 2, 7}) {
    ThreadPool pool(threads);
    EXPECT_EQ(pool.concurrency(), std::max(threads, 1));
    EXPECT_TRUE(threads < 1 ? fails(pool.status(), {"ThreadPool"}) : succeeds(pool.status()));
    for (const size_t count : {0U, 1U, 2U, 7U, 1000U}) EXPECT_TRUE(runs_each_once(pool, count));
  }
}

TEST(Threads, RunAtTheSameTime) {
  ThreadPool pool(4);
  for (int round = 0; round < 20; ++round) {
    std::array<std::thread::id, 4> ids;
    std::atomic<int> absent = 4;
    run(pool, 4, [&](size_t i) {
      ids[i] = std::this_thread::get_id();
      meet(absent);
    });
    EXPECT_EQ(std::ranges::count(ids, std::this_thread::get_id()), 1);
  }
}

TEST(Threads, ServeManyCallers) {
  ThreadPool pool(3);
  std::vector<std::jthread> callers(80);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (size_t count = 0; count < 40; ++count) EXPECT_TRUE(runs_each_once(pool, count));
    });
  }
}

TEST(Threads, CanBeNested) {
  ThreadPool pool(3);
  std::atomic<int> leaves = 0;
  const std::function<void(int)> descend = [&](int depth) {
    run(pool, depth < 4 ? 4 : 2, [&](size_t i) {
      if (depth < 4 || (depth < 100 && i == 0)) return descend(depth + 1);
      ++leaves;
    });
  };
  descend(3);
  EXPECT_EQ(leaves, 4 * 98);

  const uint32_t expected = checksum_of_job(kWorthThreads);
  run(pool, 3, [&](size_t) { EXPECT_EQ(*job(kWorthThreads, {.executor = &pool}), expected); });
}

TEST(Threads, SleepWhenIdle) {
#if defined(_WIN32)
  GTEST_SKIP() << "clock() counts idle time too on Windows";
#endif
  ThreadPool pool(4);
  EXPECT_TRUE(runs_each_once(pool, 100));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
}

TEST(Threads, AreWokenOnlyForLargeWorkOrABurst) {
  constexpr size_t kModest = 1 << 20;
  ThreadPool pool(2);
  const auto rest = [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
  for (int call = 0; call < 10; ++call, rest()) EXPECT_FALSE(pool.is_worth_splitting(kModest));
  EXPECT_TRUE(pool.is_worth_splitting(4 * kModest));

  int calls = 1;
  while (calls < 100'000 && !pool.is_worth_splitting(kModest)) ++calls;
  EXPECT_LT(calls, 100'000);
  rest();
  EXPECT_FALSE(pool.is_worth_splitting(kModest));
}

// Calls that come just as the workers go to sleep must still get them.
TEST(Threads, MissNoCallAroundTheEndOfStandby) {
  ThreadPool pool(3);
  for (int gap = 0; gap < 400; ++gap) {
    std::atomic<int> started = 0;
    std::atomic<int> met = 0;
    // Each task waits for the other two, so they can all meet only if each has a thread.
    run(pool, 3, [&](size_t) {
      ++started;
      const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(30);
      while (started < 3 && std::chrono::steady_clock::now() < limit) std::this_thread::yield();
      if (started == 3) ++met;
    });
    ASSERT_EQ(met, 3) << "after a gap of " << gap;
    const auto end = std::chrono::steady_clock::now() + std::chrono::nanoseconds(500 * gap);
    while (std::chrono::steady_clock::now() < end) std::this_thread::yield();
  }
}

TEST(Threads, ThatCannotStartAreReported) {
#if !defined(__GLIBC__)
  GTEST_SKIP() << "only glibc can be made to refuse threads";
#else
  pthread_attr_t usual;
  pthread_attr_t impossible;
  ASSERT_EQ(pthread_getattr_default_np(&usual), 0);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
  ThreadPool pool(4);
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
  pthread_attr_destroy(&impossible);

  EXPECT_TRUE(fails(pool.status(), {"ThreadPool", "4"}, Code::kOutOfMemory));
  EXPECT_EQ(pool.concurrency(), 1);
  EXPECT_TRUE(runs_each_once(pool, 10));
#endif
}

TEST(Threads, AreNotMissedInAForkedChild) {
#if defined(_WIN32)
  GTEST_SKIP() << "Windows has no fork";
#else
  const uint32_t expected = checksum_of_job(kWorthThreads);
  auto pool = std::make_unique<ThreadPool>(3);
  EXPECT_TRUE(runs_each_once(*pool, 100));
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(60);
    const bool right =
        runs_each_once(*pool, 100) && *job(kWorthThreads, {.executor = pool.get()}) == expected;
    pool.reset();
    _exit(right ? 0 : 1);
  }
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(runs_each_once(*pool, 100));
#endif
}

TEST(Threads, PassATasksExceptionToTheCaller) {
  for (const int threads : {1, 4}) {
    ThreadPool pool(threads);
    for (size_t thrower = 0; thrower < 200; ++thrower) {
      std::atomic<int> running = 0;
      const auto task = [&](size_t i) {
        if (i == thrower % 16 || i == thrower % 5) Status(Code::kUnsupported, "no").value();
        ++running;
        std::this_thread::yield();
        --running;
      };
      EXPECT_THROW(run(pool, 16, task), Error);
      EXPECT_EQ(running, 0);
      EXPECT_TRUE(runs_each_once(pool, 16));
    }
  }
}

TEST(Threads, PassOnAnExceptionFromEitherSide) {
  ThreadPool pool(2);
  for (const bool on_caller : {false, true}) {
    std::atomic<int> absent = 2;
    const auto task = [&, caller = std::this_thread::get_id()](size_t) {
      meet(absent);
      if ((std::this_thread::get_id() == caller) == on_caller) throw std::range_error("thrown");
    };
    EXPECT_THROW(run(pool, 2, task), std::range_error);
  }
}

TEST(Threads, StartNoTaskAfterOneHasThrown) {
  ThreadPool alone(1);
  int started = 0;
  const auto task = [&](size_t) { throw std::range_error(std::to_string(++started)); };
  EXPECT_THROW(run(alone, 10, task), std::range_error);
  EXPECT_EQ(started, 1);
}

TEST(Threads, LeaveSignalsToTheApplication) {
#if defined(_WIN32)
  GTEST_SKIP() << "Windows has no signal masks";
#else
  const auto is_blocked = [](int signal) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    return sigismember(&mask, signal) == 1;
  };
  ThreadPool pool(3);
  std::atomic<int> absent = 3;
  run(pool, 3, [&, caller = std::this_thread::get_id()](size_t) {
    meet(absent);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGCHLD, SIGALRM, SIGUSR1, SIGWINCH}) {
      EXPECT_EQ(is_blocked(signal), std::this_thread::get_id() != caller) << signal;
    }
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) EXPECT_FALSE(is_blocked(fault));
  });
#endif
}

/// Calls `fail`, which throws, from one of its three functions.
class Throwing final : public Executor {
 public:
  enum Function { kConcurrency, kIsWorthSplitting, kRun };

  Throwing(Function function, void (*fail)()) : function_(function), fail_(fail) {}
  int concurrency() const override {
    if (function_ == kConcurrency) fail_();
    return 4;
  }
  bool is_worth_splitting(size_t /*bytes*/) override {
    if (function_ == kIsWorthSplitting) fail_();
    return true;
  }
  void run(size_t /*count*/, void (* /*task*/)(void*, size_t), void* /*state*/) override {
    fail_();
  }

 private:
  Function function_;
  void (*fail_)();
};

TEST(Executors, ThatThrowGiveAStatus) {
  Tensor integers = *full({700, 701}, 2, kInt32);
  for (const auto function :
       {Throwing::kConcurrency, Throwing::kIsWorthSplitting, Throwing::kRun}) {
    Throwing executor(function, [] { throw std::range_error("queue is full"); });
    const Context context{.executor = &executor};
    const auto failed = [](const Outcome& outcome, std::string_view op) {
      return fails(outcome, {op, "executor", "queue is full"}, Code::kDeviceError);
    };
    for (const Call& call : calls(700, 701)) {
      Tensor out = *empty(call.out, kUInt32);
      EXPECT_TRUE(failed(call.run(out, *full(call.input, 2, kUInt32), context), call.name));
    }
    EXPECT_TRUE(failed(fill(integers, 2, context), "fill"));
    EXPECT_TRUE(failed(crc32c(integers, context), "crc32c"));
    EXPECT_TRUE(failed(pow(integers, integers, context), "pow"));
    EXPECT_TRUE(failed(copy(integers, context), "copy"));
  }
  Throwing starved(Throwing::kRun, [] { throw std::bad_alloc(); });
  EXPECT_TRUE(fails(fill(integers, 2, {&starved}), {"fill", "memory"}, Code::kOutOfMemory));
  Throwing odd(Throwing::kRun, [] { throw 7; });
  EXPECT_TRUE(fails(fill(integers, 2, {&odd}), {"fill", "executor"}, Code::kDeviceError));
}

TEST(Executors, MayRunScheduledWorkLate) {
  using Queue = std::vector<std::pair<void (*)(void*), void*>>;
  const auto schedule = [](void* queue, void (*work)(void*), void* argument) {
    static_cast<Queue*>(queue)->emplace_back(work, argument);
  };
  Queue queue;
  const auto drain = [&] {
    for (const auto& [work, argument] : std::exchange(queue, {})) work(argument);
  };
  {
    PoolExecutor executor(&queue, schedule, 3);
    EXPECT_EQ(executor.concurrency(), 4);
    EXPECT_TRUE(runs_each_once(executor, 50));
    EXPECT_FALSE(queue.empty());

    // Work that was scheduled for one call runs in the middle of the next.
    std::vector<int> runs(50);
    run(executor, runs.size(), [&](size_t i) {
      drain();
      ++runs[i];
    });
    EXPECT_EQ(runs, std::vector<int>(50, 1));
    EXPECT_TRUE(runs_each_once(executor, 50));
  }
  drain();
}

TEST(Executors, MayFailToSchedule) {
  PoolExecutor executor(
      nullptr, [](void*, void (*)(void*), void*) { throw std::bad_alloc(); }, 3);
  EXPECT_TRUE(runs_each_once(executor, 50));
}

class Backwards final : public Executor {
 public:
  explicit Backwards(int concurrency) : concurrency_(concurrency) {}
  int concurrency() const override { return concurrency_; }
  void run(size_t count, void (*task)(void*, size_t), void* state) override {
    tasks += count;
    while (count > 0) task(state, --count);
  }

  size_t tasks = 0;

 private:
  int concurrency_;
};

TEST(Executors, MayRunTasksInReverse) {
  Random random(seed());
  Bytes input(sizeof(uint32_t) * 1031 * 1201);
  random.fill(input);
  for (const Call& call : calls(1031, 1201)) {
    const auto result = [&](Executor* executor) {
      Bytes out(*byte_size(call.out, kUInt32));
      EXPECT_TRUE(succeeds(call.run(*view_bytes(out, kUInt32, call.out),
                                    *view_bytes(input, kUInt32, call.input), {executor})));
      return crc32c(out.data(), out.size());
    };
    Backwards executor(random.pick({2, 5, 64, INT_MAX}));
    EXPECT_EQ(result(&executor), result(nullptr)) << call.name;
    EXPECT_GT(executor.tasks, 1U) << call.name;
  }
}

TEST(Executors, AreNotTroubledWithSmallWork) {
  Backwards executor(8);
  EXPECT_EQ(*job(100, {.executor = &executor}), checksum_of_job(100));
  EXPECT_EQ(executor.tasks, 0U);
}

TEST(Executors, GetWorkThatIsSmallButSlow) {
  const Tensor pixels = *full({100'000, 17}, 1, DType::kUInt8);
  const View channel = *pixels.select(1, 0);
  Backwards copier(2);
  EXPECT_TRUE(succeeds(copy(channel, {.executor = &copier})));
  EXPECT_GT(copier.tasks, 1U);
  Backwards summer(2);
  EXPECT_EQ(*crc32c(channel, {.executor = &summer}),
            reference::crc32c(Bytes(100'000, std::byte{1})));
  EXPECT_GT(summer.tasks, 1U);
}

TEST(Executors, MayClaimAnyConcurrency) {
  const uint32_t expected = checksum_of_job(kWorthThreads);
  for (const int concurrency : {-1, 0, 1, INT_MAX}) {
    Backwards executor(concurrency);
    EXPECT_EQ(*job(kWorthThreads, {.executor = &executor}), expected) << concurrency;
  }
}

}  // namespace
}  // namespace tenon::test
