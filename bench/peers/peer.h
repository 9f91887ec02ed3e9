// Peer: a library that can run some cases. Each adapter in this folder adds one at start-up.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/workload.h"

namespace tenon::bench {

/// A call with its arguments ready. It must not outlive its Workload.
struct Call {
  std::function<void(int64_t times)> repeat;

  /// Calls once, and leaves the result in the workload's outputs.
  std::function<void()> deliver;
};

/// The loop is inside the Call, so that an indirect jump is not timed with each repeat.
template <class Function>
Call call_of(const Function& function) {
  const auto repeat = [function](int64_t times) {
    for (; times > 0; --times) {
      static_cast<void>(function());
      asm volatile("" ::: "memory");
    }
  };
  return {repeat, [repeat] { repeat(1); }};
}

/// `make` returns a new result, and `store` copies one to the workload's output.
template <class Make, class Store>
Call allocating_call_of(const Make& make, const Store& store) {
  return {call_of(make).repeat, [make, store] { store(make()); }};
}

struct Peer {
  std::string name;
  std::string (*version)();

  /// Gives nothing for a case that the peer cannot run.
  std::optional<Call> (*bind)(const Workload&);

  /// How far its float32 or float64 `pow` may be from tenon's: libmvec's 4 ULP and tenon's 1.
  uint64_t pow_ulps = 5;
};

const std::vector<Peer>& peers();

struct PeerRegistration {
  explicit PeerRegistration(const Peer& peer);
};

/// Whether TENON_ISA holds tenon to AVX2, in which case the vector `pow` peers follow.
bool held_to_avx2();

/// Such as "3.4.0".
std::string dotted_version(int major, int minor, int patch);

Call bind_tenon(const Workload& workload);

/// A `memcpy` of this many bytes between buffers of its own: a yardstick, not a peer.
Call bind_memcpy_yardstick(size_t bytes);

}  // namespace tenon::bench
