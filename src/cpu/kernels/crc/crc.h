// The CRC32C kernels. Each takes and returns a finished CRC.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels/isa.h"
#include "cpu/tuning.h"

namespace tenon::detail::cpu {

using CrcKernel = uint32_t (*)(uint32_t crc, const std::byte* from, size_t bytes);

uint32_t crc_by_table(uint32_t crc, const std::byte* from, size_t bytes);

/// The best kernel for an instruction set on this CPU. Carry-less multiplication comes and goes
/// independently of vector width, so this is not a fixed table.
CrcKernel best_crc_kernel(size_t isa);

/// Also copies the bytes, of which there are tuning::kLeastStreamed or more, past the cache.
using StreamingCrcKernel = uint32_t (*)(uint32_t crc, std::byte* to, const std::byte* from,
                                        size_t bytes);

/// For the instruction set in use. Null where there are no streaming stores, or no multiplier.
StreamingCrcKernel best_streaming_crc_kernel();

/// One per instruction set, and one for when none is chosen. Each finds its kernel on first use.
extern constinit std::array<std::atomic<CrcKernel>, kNoIsa + 1> crc_kernels;

inline uint32_t crc_extend(uint32_t crc, const void* from, size_t bytes) {
  const CrcKernel kernel =
      crc_kernels[chosen_isa.load(std::memory_order_relaxed)].load(std::memory_order_relaxed);
  return kernel(crc, static_cast<const std::byte*>(from), bytes);
}

}  // namespace tenon::detail::cpu
