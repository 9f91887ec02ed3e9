#include "cpu/kernels/crc/crc.h"

#include <cstring>
#include <utility>

#include "tenon/core/crc_polynomial.h"

namespace tenon::detail::cpu {
namespace {

/// kTables[k][b] is what byte b becomes after k more bytes.
constexpr auto kTables = [] {
  std::array<std::array<uint32_t, 256>, 8> tables = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t state = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) state = crc_times_x(state);
      table[byte] = state;
    }
  }
  return tables;
}();

uint32_t find_kernel_and_run(uint32_t crc, const std::byte* from, size_t bytes) {
  const size_t isa = choose_isa_or_scalar();
  const CrcKernel kernel = best_crc_kernel(isa);
  crc_kernels[isa].store(kernel, std::memory_order_relaxed);
  return kernel(crc, from, bytes);
}

template <size_t... kIsa>
constexpr auto unresolved(std::index_sequence<kIsa...> /*isas*/) {
  return std::array<std::atomic<CrcKernel>, sizeof...(kIsa)>{(void(kIsa), find_kernel_and_run)...};
}

}  // namespace

constinit std::array<std::atomic<CrcKernel>, kNoIsa + 1> crc_kernels =
    unresolved(std::make_index_sequence<kNoIsa + 1>());

uint32_t crc_by_table(uint32_t crc, const std::byte* from, size_t bytes) {
  uint32_t state = ~crc;
  for (; bytes >= 8; from += 8, bytes -= 8) {
    uint64_t word = 0;
    std::memcpy(&word, from, 8);
    word ^= std::exchange(state, 0);
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) state ^= kTables[7 - k][(word >> (8 * k)) & 0xff];
  }
  for (; bytes > 0; --bytes) {
    state = (state >> 8) ^ kTables[0][(state ^ static_cast<uint8_t>(*from++)) & 0xff];
  }
  return ~state;
}

#if !defined(__x86_64__) && !defined(__aarch64__)
CrcKernel best_crc_kernel(size_t /*isa*/) { return crc_by_table; }
#endif

}  // namespace tenon::detail::cpu
