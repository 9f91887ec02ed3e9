// The kernels that copy and checksum at once. Only x86-64 has stores that go past the cache.
#include "cpu/kernels/crc/crc.h"
#include "cpu/kernels/short_run.h"

#if defined(__x86_64__)
#include "cpu/kernels/crc/crc_x86.h"
#endif

namespace tenon::detail::cpu {

#if defined(__x86_64__)

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_128)
namespace bits128 {
namespace {
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm_stream_si128(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace
}  // namespace bits128
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_256)
namespace bits256 {
namespace {
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm256_stream_si256(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace
}  // namespace bits256
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES(TENON_CRC_FEATURES_512)
namespace bits512 {
namespace {
TENON_CRC_INLINE void stream(Vector v, std::byte* to) {
  _mm512_stream_si512(reinterpret_cast<Vector*>(to), v);
}
#include "cpu/kernels/crc/crc_stream-inl.h"  // NOLINT(readability-duplicate-include)
}  // namespace
}  // namespace bits512
HWY_POP_ATTRIBUTES

StreamingCrcKernel best_streaming_crc_kernel() {
  const int bits = multiplier_bits(chosen_isa.load(std::memory_order_relaxed));
  if (bits == 0) return nullptr;
  if (bits == 128) return bits128::stream_and_extend;
  return bits == 256 ? bits256::stream_and_extend : bits512::stream_and_extend;
}

#else

StreamingCrcKernel best_streaming_crc_kernel() { return nullptr; }

#endif

}  // namespace tenon::detail::cpu
