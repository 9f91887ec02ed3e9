// Grid: what one call of a copy kernel moves.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/tuning.h"

namespace tenon::detail::cpu {

/// Where all of a call's output will end up, which decides the best way to write each piece.
enum class Stores { kInL1, kInL2, kInL3, kStreamed };

/// Makes this thread's streamed stores visible to others, in order with its later ones.
inline void finish_stores([[maybe_unused]] Stores stores) {
#if defined(__x86_64__)
  if (stores == Stores::kStreamed) __builtin_ia32_sfence();
#endif
}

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

  std::array<uint8_t, 64> picks;  // For each byte of output, its position in the input.
  Masks whole;
  Masks tail;
  Offsets ahead;  // Where a masked kernel prefetches.
};

/// Is shown the output of a staged transpose while that is in the cache, each row's bytes in order.
struct RowObserver {
  void (*see)(void* state, int64_t row, const std::byte* data, int64_t bytes);
  void* state;
};

/// A cell of `cell` bytes at each point of two axes; or, for a shuffle, a vector.
struct Grid {
  int64_t cell;
  Step inner;
  Step outer;
  Stores stores;
  int64_t tail;  // Bytes of a shuffle's output after the last whole step along `inner`.
  const RowObserver* observer;
  Shuffle shuffle;
};

using GridKernel = void (*)(std::byte* to, const std::byte* from, const Grid&);

struct ShuffleKernels {
  /// If so, vectors have 64 bytes, and the output may have gaps. If not, they have 16, and are
  /// loaded and stored whole.
  bool masked;
  /// For each number of loads, from one up. Null if there are no vectors.
  std::array<GridKernel, Shuffle::kMostLoads> for_loads;
};

}  // namespace tenon::detail::cpu
