// Grid: what one call of a copy kernel moves.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tenon/core/abi.h"

namespace tenon::detail::cpu {

inline constexpr int64_t kCacheLine = 64;

/// Where all of a call's output will end up, which decides the best way to write each piece.
enum class Stores { kInL1, kInL2, kInL3, kStreamed };

/// A shorter run is never streamed: too much of it would be partial cache lines.
inline constexpr int64_t kLeastStreamed = 512;

/// One axis of a copy. Its strides are in bytes.
struct Step {
  int64_t count;
  int64_t to;
  int64_t from;
};

/// Makes a vector of output from a few consecutive vectors of input.
struct Shuffle {
  static constexpr size_t kMostLoads = 4;

  /// One bit for each byte that a masked kernel may touch.
  struct Masks {
    uint64_t written;
    std::array<uint64_t, kMostLoads> read;
  };

  struct Offsets {
    int64_t to;
    int64_t from;
  };

  std::array<uint8_t, 64> picks;  // For each byte of output, its place in the input.
  Masks whole;
  Masks tail;
  Offsets ahead;  // Where a masked kernel prefetches.
};

/// A cell of `cell` bytes at each point of two axes; or, for a shuffle, a vector.
struct Grid {
  int64_t cell;
  Step inner;
  Step outer = {1, 0, 0};
  Stores stores = Stores::kInL1;
  const Shuffle* shuffle = nullptr;
  int64_t tail = 0;  // How far a shuffle's output goes on after the last step along `inner`.
};

using GridKernel = void (*)(std::byte* to, const std::byte* from, const Grid&);

/// A kernel for each number of loads, from one up.
using ShuffleKernels = std::array<GridKernel, Shuffle::kMostLoads>;

}  // namespace tenon::detail::cpu
