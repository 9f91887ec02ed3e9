// Validation's one kernel: finds the first negative number among signed integers.
#pragma once

#include <cstdint>

#include "cuda/kernels/device.h"
#include "cuda/kernels/sequence.h"

namespace tenon::detail::cuda {

struct NegativeKernel {
  using Shared = NoShared;

  template <class Block>
  TENON_DEVICE void run(Block& block, Shared& /*shared*/) const {
    block.phase([&](uint32_t thread) {
      const uint64_t stride = uint64_t{block.count()} * kThreads;
      for (uint64_t vector = uint64_t{block.index()} * kThreads + thread; vector < input.vectors();
           vector += stride) {
        const auto words = input.read_as<uint64_t>(vector);
        const uint64_t low = words.lanes[0] & sign_bits;
        const uint64_t high = words.lanes[1] & sign_bits;
        if ((low | high) == 0) continue;
        uint64_t byte = vector * kVectorBytes + (low != 0 ? 0 : 8);
        for (uint64_t signs = low != 0 ? low : high; (signs & 0xff) == 0; signs >>= 8) ++byte;
        return atomic_min(first_byte, byte);
      }
    });
  }

  uint64_t* first_byte;  // Lowered to the position of each sign that is found set.
  Sequence input;
  uint64_t sign_bits;  // Of the elements in eight bytes.
};

}  // namespace tenon::detail::cuda
