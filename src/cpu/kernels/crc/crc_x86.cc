// The CRC kernels of x86-64.
#if defined(__x86_64__)

#include "cpu/kernels/crc/crc_x86.h"

namespace tenon::detail::cpu {

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_128)
namespace bits128 {
namespace {
uint32_t extend(uint32_t crc, const std::byte* from, size_t bytes) {
  return Hybrid<4, 3, 32>::extend(crc, from, bytes);
}
uint32_t extend_without_clmul(uint32_t crc, const std::byte* from, size_t bytes) {
  return ~serial(~crc, from, bytes);
}
}  // namespace
}  // namespace bits128
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_256)
namespace bits256 {
namespace {
uint32_t extend(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(Hybrid<3, 3, 32>::extend(crc, from, bytes));
}
}  // namespace
}  // namespace bits256
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_512)
namespace bits512 {
namespace {
TENON_CRC_INLINE Vector map_bytes(Vector v, uint64_t matrix) {
  return _mm512_gf2p8affine_epi64_epi8(v, _mm512_set1_epi64(static_cast<int64_t>(matrix)), 0);
}
#include "cpu/kernels/crc/crc_map-inl.h"

// Intel's cores multiply twice as fast as AMD's, and map bytes half as fast.
uint32_t extend_on_intel(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(Hybrid<4, 1, 16>::extend(crc, from, bytes));
}

uint32_t extend_on_others(uint32_t crc, const std::byte* from, size_t bytes) {
  return leave_clean(extend_mapped(crc, from, bytes));
}
}  // namespace
}  // namespace bits512
HWY_POP_ATTRIBUTES

CrcKernel best_crc_kernel(size_t isa) {
  const int bits = multiplier_bits(isa);
  if (bits == 0) return kIsaNames[isa] == "scalar" ? crc_by_table : bits128::extend_without_clmul;
  if (bits < 512) return bits == 128 ? bits128::extend : bits256::extend;
  return platform::cpu_features().is_intel ? bits512::extend_on_intel : bits512::extend_on_others;
}

}  // namespace tenon::detail::cpu

#endif
