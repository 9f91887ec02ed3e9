// What crc_fold-inl.h needs on x86-64, and then that file, at 128, 256 and 512 bits.
#pragma once

#include <hwy/base.h>
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/kernels/crc/crc.h"
#include "platform/cpu_features.h"
#include "tenon/core/crc_polynomial.h"

#define TENON_CRC_INLINE inline __attribute__((always_inline))

#define TENON_CRC_FEATURES_128 "sse4.2,crc32,pclmul"
#define TENON_CRC_FEATURES_256 "sse4.2,crc32,pclmul,avx2,vpclmulqdq"
#define TENON_CRC_FEATURES_512 \
  "sse4.2,crc32,pclmul,avx2,vpclmulqdq,avx512vl,gfni," TENON_AVX512_FEATURES

namespace tenon::detail::cpu {

/// How wide a carry-less multiplier to use with an instruction set on this CPU; 0 for none.
inline int multiplier_bits(size_t isa) {
  const std::string_view name = kIsaNames[isa];
  const platform::CpuFeatures& cpu = platform::cpu_features();
  if (name == "scalar" || !cpu.clmul) return 0;
  if (name == "sse4" || !cpu.wide_clmul) return 128;
  return name == "avx2" || !cpu.gfni ? 256 : 512;
}

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_128)

TENON_CRC_INLINE uint32_t crc_step(uint32_t state, uint8_t word) {
  return _mm_crc32_u8(state, word);
}
TENON_CRC_INLINE uint32_t crc_step(uint32_t state, uint16_t word) {
  return _mm_crc32_u16(state, word);
}
TENON_CRC_INLINE uint32_t crc_step(uint32_t state, uint32_t word) {
  return _mm_crc32_u32(state, word);
}
TENON_CRC_INLINE uint32_t crc_step(uint32_t state, uint64_t word) {
  const uint64_t next = _mm_crc32_u64(state, word);
  if (next > UINT32_MAX) __builtin_unreachable();  // Saves clearing the upper half each time.
  return static_cast<uint32_t>(next);
}

TENON_CRC_INLINE __m128i word_vector(uint32_t word) {
  return _mm_cvtsi32_si128(static_cast<int>(word));
}

TENON_CRC_INLINE uint64_t multiply(uint32_t a, uint32_t b) {
  return static_cast<uint64_t>(
      _mm_cvtsi128_si64(_mm_clmulepi64_si128(word_vector(a), word_vector(b), 0)));
}

TENON_CRC_INLINE std::array<uint64_t, 2> sum_of_lanes(__m128i v) {
  return {static_cast<uint64_t>(_mm_cvtsi128_si64(v)),
          static_cast<uint64_t>(_mm_extract_epi64(v, 1))};
}

namespace bits128 {
TENON_CRC_INLINE uint32_t leave_clean(uint32_t crc) { return crc; }
using Vector = __m128i;
TENON_CRC_INLINE Vector load(const void* from) {
  return _mm_loadu_si128(static_cast<const Vector*>(from));
}
TENON_CRC_INLINE Vector each_lane(uint32_t low, uint32_t high) { return _mm_set_epi64x(high, low); }
TENON_CRC_INLINE Vector first_word(uint32_t state) { return word_vector(state); }
TENON_CRC_INLINE Vector fold(Vector v, Vector factors, Vector next) {
  return _mm_clmulepi64_si128(v, factors, 0x00) ^ (_mm_clmulepi64_si128(v, factors, 0x11) ^ next);
}
#include "cpu/kernels/crc/crc_fold-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace bits128

HWY_POP_ATTRIBUTES
HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_256)

TENON_CRC_INLINE std::array<uint64_t, 2> sum_of_lanes(__m256i v) {
  return sum_of_lanes(_mm256_castsi256_si128(v) ^ _mm256_extracti128_si256(v, 1));
}

/// See leave_clean-inl.h.
TENON_CRC_INLINE uint32_t leave_clean(uint32_t crc) {
  _mm256_zeroupper();
  return crc;
}

namespace bits256 {
using Vector = __m256i;
TENON_CRC_INLINE Vector load(const void* from) {
  return _mm256_loadu_si256(static_cast<const Vector*>(from));
}
TENON_CRC_INLINE Vector each_lane(uint32_t low, uint32_t high) {
  return _mm256_setr_epi64x(low, high, low, high);
}
TENON_CRC_INLINE Vector first_word(uint32_t state) {
  return _mm256_zextsi128_si256(word_vector(state));
}
TENON_CRC_INLINE Vector fold(Vector v, Vector factors, Vector next) {
  return _mm256_clmulepi64_epi128(v, factors, 0x00) ^
         (_mm256_clmulepi64_epi128(v, factors, 0x11) ^ next);
}
#include "cpu/kernels/crc/crc_fold-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace bits256

HWY_POP_ATTRIBUTES
HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_512)

namespace bits512 {
using Vector = __m512i;
TENON_CRC_INLINE Vector load(const void* from) { return _mm512_loadu_si512(from); }
TENON_CRC_INLINE Vector each_lane(uint32_t low, uint32_t high) {
  return _mm512_set4_epi64(high, low, high, low);
}
TENON_CRC_INLINE Vector first_word(uint32_t state) {
  return _mm512_maskz_set1_epi32(1, static_cast<int>(state));
}
TENON_CRC_INLINE Vector xor3(Vector a, Vector b, Vector c) {
  return _mm512_ternarylogic_epi64(a, b, c, 0x96);
}
TENON_CRC_INLINE Vector fold(Vector v, Vector factors, Vector next) {
  return xor3(_mm512_clmulepi64_epi128(v, factors, 0x00),
              _mm512_clmulepi64_epi128(v, factors, 0x11), next);
}
TENON_CRC_INLINE std::array<uint64_t, 2> sum_of_lanes(Vector v) {
  return cpu::sum_of_lanes(_mm512_maskz_extracti64x4_epi64(0xff, v, 0) ^
                           _mm512_maskz_extracti64x4_epi64(0xff, v, 1));
}
#include "cpu/kernels/crc/crc_fold-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace bits512

HWY_POP_ATTRIBUTES

}  // namespace tenon::detail::cpu
