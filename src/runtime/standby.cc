#include "runtime/standby.h"

#include <algorithm>
#include <thread>

namespace tenon::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kStandbyTime = 100us;

// Copying this much takes about as long as the slowest wake-ups, in a virtual machine.
constexpr size_t kWorthWaking = size_t{3} << 20;

}  // namespace

bool Standby::post() {
  const std::lock_guard lock(posting_);
  const int tickets = ++tickets_;
  if (tickets <= takers_) return false;
  ++takers_;
  return true;
}

bool Standby::take() {
  const auto deadline = std::chrono::steady_clock::now() + kStandbyTime;
  // Yielding lets the caller go on, if the system has put this thread on its core.
  while (true) {
    while (tickets_ == 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    // From here `post` does not count on this thread, so a ticket that it misses gets another.
    --takers_;
    int tickets = tickets_;
    while (tickets > 0 && !tickets_.compare_exchange_weak(tickets, tickets - 1)) {
    }
    if (tickets > 0) return true;
    if (std::chrono::steady_clock::now() >= deadline) return false;
    ++takers_;
  }
}

bool Burst::is_worth_threads(size_t bytes, Clock::time_point now) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  if (bytes >= kWorthWaking) return true;
  const size_t before = now < deadline_.load(kRelaxed) ? bytes_.load(kRelaxed) : 0;
  bytes_.store(std::min(before + bytes, kWorthWaking), kRelaxed);
  // Time for this call at 10 GB/s, the rate of a copy that misses every cache.
  deadline_.store(now + std::chrono::nanoseconds(bytes / 10), kRelaxed);
  return before + bytes >= kWorthWaking;
}

void Burst::extend(Clock::time_point now) {
  bytes_.store(kWorthWaking, std::memory_order_relaxed);
  deadline_.store(now + kStandbyTime / 2, std::memory_order_relaxed);
}

}  // namespace tenon::detail
