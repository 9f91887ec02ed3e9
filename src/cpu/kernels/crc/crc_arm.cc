// The folding loop on AArch64, whose CRC and PMULL instructions are each optional.
#if defined(__aarch64__)

#include <arm_neon.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/kernels/crc/crc.h"
#include "platform/cpu_features.h"
#include "tenon/core/crc_polynomial.h"

#define TENON_CRC_INLINE inline __attribute__((always_inline))

namespace tenon::detail::cpu {
namespace {

// The instructions are named directly, since compilers differ on when they declare the intrinsics.
template <class Word>
TENON_CRC_INLINE uint32_t crc_step(uint32_t state, Word word) {
  // clang-format off
  if constexpr (sizeof word == 1) asm(".arch_extension crc\ncrc32cb %w0, %w0, %w1" : "+r"(state) : "r"(word));
  if constexpr (sizeof word == 2) asm(".arch_extension crc\ncrc32ch %w0, %w0, %w1" : "+r"(state) : "r"(word));
  if constexpr (sizeof word == 4) asm(".arch_extension crc\ncrc32cw %w0, %w0, %w1" : "+r"(state) : "r"(word));
  if constexpr (sizeof word == 8) asm(".arch_extension crc\ncrc32cx %w0, %w0, %x1" : "+r"(state) : "r"(word));
  // clang-format on
  return state;
}

using Vector = uint64x2_t;

TENON_CRC_INLINE Vector multiply_low(Vector a, Vector b) {
  asm(".arch_extension aes\npmull %0.1q, %0.1d, %1.1d" : "+w"(a) : "w"(b));
  return a;
}

TENON_CRC_INLINE Vector multiply_high(Vector a, Vector b) {
  asm(".arch_extension aes\npmull2 %0.1q, %0.2d, %1.2d" : "+w"(a) : "w"(b));
  return a;
}

TENON_CRC_INLINE Vector load(const void* from) {
  return vreinterpretq_u64_u8(vld1q_u8(static_cast<const uint8_t*>(from)));
}
TENON_CRC_INLINE Vector each_lane(uint32_t low, uint32_t high) { return Vector{low, high}; }
TENON_CRC_INLINE Vector first_word(uint32_t state) { return Vector{state, 0}; }
TENON_CRC_INLINE uint64_t multiply(uint32_t a, uint32_t b) {
  return multiply_low(first_word(a), first_word(b))[0];
}
TENON_CRC_INLINE std::array<uint64_t, 2> sum_of_lanes(Vector v) { return {v[0], v[1]}; }
TENON_CRC_INLINE Vector fold(Vector v, Vector factors, Vector next) {
  return multiply_low(v, factors) ^ (multiply_high(v, factors) ^ next);
}

#include "cpu/kernels/crc/crc_fold-inl.h"

uint32_t extend_without_pmull(uint32_t crc, const std::byte* from, size_t bytes) {
  return ~serial(~crc, from, bytes);
}

}  // namespace

CrcKernel best_crc_kernel(size_t isa) {
  const platform::CpuFeatures& cpu = platform::cpu_features();
  if (kIsaNames[isa] == "scalar" || !cpu.crc32c) return crc_by_table;
  return cpu.clmul ? Hybrid<6, 3, 24>::extend : extend_without_pmull;
}

}  // namespace tenon::detail::cpu

#endif
