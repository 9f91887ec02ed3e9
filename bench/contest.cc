#include "bench/contest.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <limits>
#include <random>
#include <stdexcept>
#include <thread>

#include "bench/agreement.h"

namespace tenon::bench {
namespace {

using Clock = std::chrono::steady_clock;

// Short, so that on a busy machine some turns go undisturbed.
constexpr double kTurnSeconds = 0.5e-3;
constexpr int kFewestRounds = 3;

constexpr double kLoss = 0.95;
constexpr double kConfirmingSeconds = 0.5;

// A call this long has no use for a warm cache.
constexpr double kLongCallSeconds = 10e-3;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class Contender {
 public:
  Contender(std::string name, Call call, bool is_peer)
      : name_(std::move(name)), call_(std::move(call)), is_peer_(is_peer) {}

  void take_turn() {
    if (best_ < kLongCallSeconds) call_.repeat(1);
    while (time_batch() < kTurnSeconds / 2) {
      batch_ = std::max(2 * batch_, static_cast<int64_t>(kTurnSeconds / latest_));
    }
    best_ = std::min(best_, latest_);
  }

  Timing timing() const { return {name_, best_, is_peer_}; }

 private:
  double time_batch() {
    const Clock::time_point start = Clock::now();
    call_.repeat(batch_);
    const double seconds = std::max(seconds_since(start), 1e-9);
    latest_ = seconds / static_cast<double>(batch_);
    return seconds;
  }

  std::string name_;
  Call call_;
  bool is_peer_;
  int64_t batch_ = 1;
  double latest_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
};

// tenon comes first.
std::vector<Contender> checked_contenders(const Workload& workload) {
  const Call tenon = bind_tenon(workload);
  const ExpectedResult expected(workload, tenon);
  std::vector<Contender> contenders = {{"tenon", tenon, false}};
  for (const Peer& peer : peers()) {
    const std::optional<Call> call = peer.bind(workload);
    if (!call) continue;
    if (const auto difference = expected.difference_from(peer, *call)) {
      throw std::runtime_error(peer.name + " disagrees: " + *difference);
    }
    contenders.emplace_back(peer.name, *call, true);
  }
  return contenders;
}

Call bind_baseline(const Baseline& baseline, std::deque<Workload>& workloads) {
  std::vector<Call> calls(static_cast<size_t>(baseline.calls));
  for (Call& call : calls) call = bind_tenon(workloads.emplace_back(baseline.call));
  if (calls.size() == 1) return calls[0];
  return call_of([calls] {
    for (const Call& call : calls) call.repeat(1);
  });
}

// Taking turns gives every contender the same share of the machine's good and bad moments. The
// order varies, because the last-level cache takes several passes to recover from the one before.
void take_turns(std::vector<Contender>& contenders, double seconds, bool has_threads) {
  std::vector<std::reference_wrapper<Contender>> order(contenders.begin(), contenders.end());
  std::minstd_rand random;
  const Clock::time_point start = Clock::now();
  for (int round = 0; round < kFewestRounds || seconds_since(start) < seconds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    for (Contender& contender : order) {
      contender.take_turn();
      if (!has_threads) continue;
      // Its workers are awake by now. Afterwards, they must stop spinning before the next
      // contender.
      contender.take_turn();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
}

Outcome outcome_of(const Row& row, const std::vector<Contender>& contenders) {
  Outcome outcome{&row, contenders[0].timing().seconds};
  for (size_t i = 1; i < contenders.size(); ++i) outcome.rivals.push_back(contenders[i].timing());
  return outcome;
}

}  // namespace

const Timing* Outcome::rival(const std::string& name) const {
  const Timing* best = nullptr;
  for (const Timing& timing : rivals) {
    const bool eligible = name.empty() ? timing.is_peer : timing.name == name;
    if (eligible && (best == nullptr || timing.seconds < best->seconds)) best = &timing;
  }
  return best;
}

std::optional<double> Outcome::ratio(const std::string& name) const {
  const Timing* const timing = rival(name);
  return timing == nullptr ? std::nullopt : std::optional(timing->seconds / seconds);
}

Outcome run_contest(const Row& row, double seconds) {
  const Workload workload(row.call);
  std::deque<Workload> baseline_workloads;
  std::vector<Contender> contenders = checked_contenders(workload);
  if (seconds > 0) {
    const auto bytes = static_cast<size_t>(row.call.bytes());
    contenders.emplace_back(kMemcpy, bind_memcpy_yardstick(bytes), false);
    if (row.baseline) {
      const Call call = bind_baseline(*row.baseline, baseline_workloads);
      contenders.emplace_back(row.baseline->name, call, false);
    }
    take_turns(contenders, seconds, row.call.threads > 1);
    // A neighbour can spoil all of one contender's turns, so a loss is confirmed at length.
    if (outcome_of(row, contenders).ratio("").value_or(1) < kLoss) {
      take_turns(contenders, kConfirmingSeconds, row.call.threads > 1);
    }
  }
  return outcome_of(row, contenders);
}

}  // namespace tenon::bench
