// What the peers share that offer `pow` only over a pointer and a count.
#pragma once

#include <cstddef>
#include <optional>

#include "bench/peers/peer.h"

namespace tenon::bench {

/// A step is 1 for an array, or 0 for one value, of which a whole vector's worth can be read.
struct FlatPow {
  std::byte* out;
  const std::byte* x;
  const std::byte* y;
  size_t x_step;
  size_t y_step;
  size_t bytes;
};

struct PowKernel {
  void (*run)(const FlatPow&) = nullptr;

  /// `run` is given only multiples of this many bytes.
  size_t width = 1;
};

/// Gives nothing unless the case is a `pow` of dense arrays or single values into a dense output.
/// A large one is shared out over the workload's pool.
std::optional<Call> bind_flat_pow(const Workload& workload, PowKernel kernel);

}  // namespace tenon::bench
