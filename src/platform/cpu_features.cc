#include "platform/cpu_features.h"

#include <cstdint>

#if defined(__x86_64__)
#include "platform/cpuid.h"
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace tenon::detail::platform {
namespace {

#if defined(__x86_64__)

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/// The register sets that the operating system saves when it switches threads.
unsigned saved_registers() {
  unsigned low = 0;
  asm volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

// The compiler's own __builtin_cpu_supports reads features only on Intel and AMD processors.
CpuFeatures detect() {
  constexpr unsigned kAvxRegisters = 0x06;
  constexpr unsigned kAvx512Registers = 0xe0;
  const CpuidLeaf basic(1);
  const CpuidLeaf extended(7);
  const unsigned saved = has_all(basic.ecx, bit_OSXSAVE) ? saved_registers() : 0;

  CpuFeatures cpu;
  cpu.clmul = has_all(basic.ecx, bit_PCLMUL);
  // Compilers take SSE4.2 to imply POPCNT.
  cpu.sse4 = has_all(basic.ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT);
  cpu.avx2 = cpu.sse4 && has_all(saved, kAvxRegisters) &&
             has_all(basic.ecx, bit_AVX | bit_FMA | bit_F16C) &&
             has_all(extended.ebx, bit_AVX2 | bit_BMI | bit_BMI2);
  cpu.avx512 = cpu.avx2 && has_all(saved, kAvx512Registers) &&
               has_all(extended.ebx, bit_AVX512F | bit_AVX512CD | bit_AVX512DQ | bit_AVX512BW) &&
               has_all(extended.ebx, static_cast<unsigned>(bit_AVX512VL));
  cpu.vbmi = has_all(extended.ecx, bit_AVX512VBMI);
  cpu.wide_clmul = has_all(extended.ecx, bit_VPCLMULQDQ);
  cpu.gfni = has_all(extended.ecx, bit_GFNI);
  cpu.is_intel = CpuidLeaf(0).ebx == signature_INTEL_ebx;
  return cpu;
}

#elif defined(__aarch64__) && defined(__APPLE__)

CpuFeatures detect() { return {.clmul = true, .crc32c = true}; }  // Every Mac has both.

#elif defined(__aarch64__) && defined(__linux__)

CpuFeatures detect() {
  const uint64_t bits = getauxval(AT_HWCAP);
  return {.clmul = (bits & HWCAP_PMULL) != 0, .crc32c = (bits & HWCAP_CRC32) != 0};
}

#else

CpuFeatures detect() { return {}; }

#endif

}  // namespace

const CpuFeatures& cpu_features() {
  static const CpuFeatures features = detect();
  return features;
}

}  // namespace tenon::detail::platform
