// The folding loop on x86-64, at 128, 256 and 512 bits.
#if defined(__x86_64__)

#include <hwy/base.h>
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/kernels/crc/crc.h"
#include "cpu/kernels/short_run.h"
#include "platform/cpu_features.h"
#include "tenon/core/crc_polynomial.h"

#define TENON_CRC_INLINE inline __attribute__((always_inline))

namespace tenon::detail::cpu {
namespace {

HWY_PUSH_ATTRIBUTES("sse4.2,pclmul")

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
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm_stream_si128(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_fold-inl.h"    // NOLINT(readability-duplicate-include)
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)
uint32_t extend(uint32_t crc, const std::byte* from, size_t bytes) {
  return Hybrid<4, 3, 32>::extend(crc, from, bytes);
}
uint32_t extend_without_clmul(uint32_t crc, const std::byte* from, size_t bytes) {
  return ~serial(~crc, from, bytes);
}
}  // namespace bits128

HWY_POP_ATTRIBUTES
HWY_PUSH_ATTRIBUTES("sse4.2,pclmul,avx2,vpclmulqdq")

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
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm256_stream_si256(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_fold-inl.h"    // NOLINT(readability-duplicate-include)
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)
uint32_t extend(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(Hybrid<3, 3, 32>::extend(crc, from, bytes));
}
}  // namespace bits256

HWY_POP_ATTRIBUTES
HWY_PUSH_ATTRIBUTES("sse4.2,pclmul,avx2,vpclmulqdq,avx512f,avx512vl,avx512bw,gfni")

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
TENON_CRC_INLINE Vector map_bytes(Vector v, uint64_t matrix) {
  return _mm512_gf2p8affine_epi64_epi8(v, _mm512_set1_epi64(static_cast<int64_t>(matrix)), 0);
}
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm512_stream_si512(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_fold-inl.h"  // NOLINT(readability-duplicate-include)
#include "cpu/kernels/crc/crc_map-inl.h"
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)

// Intel's cores multiply twice as fast as AMD's, and map bytes half as fast.
uint32_t extend_on_intel(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(Hybrid<4, 1, 16>::extend(crc, from, bytes));
}

uint32_t extend_on_others(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(extend_mapped(crc, from, bytes));
}
}  // namespace bits512

HWY_POP_ATTRIBUTES

}  // namespace

CrcKernel best_crc_kernel(size_t isa) {
  const std::string_view name = kIsaNames[isa];
  const platform::CpuFeatures& cpu = platform::cpu_features();
  if (name == "scalar") return crc_by_table;
  if (!cpu.clmul) return bits128::extend_without_clmul;
  if (name == "sse4" || !cpu.wide_clmul) return bits128::extend;
  if (name == "avx2" || !cpu.gfni) return bits256::extend;
  return cpu.is_intel ? bits512::extend_on_intel : bits512::extend_on_others;
}

StreamingCrcKernel best_streaming_crc_kernel() {
  const CrcKernel kernel = best_crc_kernel(chosen_isa.load(std::memory_order_relaxed));
  if (kernel == crc_by_table || kernel == bits128::extend_without_clmul) return nullptr;
  if (kernel == bits128::extend) return bits128::stream_and_extend;
  return kernel == bits256::extend ? bits256::stream_and_extend : bits512::stream_and_extend;
}

}  // namespace tenon::detail::cpu

#endif
