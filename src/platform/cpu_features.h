// What this processor, and the operating system on it, can run. Nothing else in tenon asks the CPU.
#pragma once

namespace tenon::detail::platform {

/// A flag stands for every extension that the kernels behind it are compiled with.
struct CpuFeatures {
  bool clmul = false;  // Carry-less multiplication of 64-bit words.

  // AArch64.
  bool crc32c = false;

  // x86-64. Each of the first three includes those before it.
  bool sse4 = false;
  bool avx2 = false;
  bool avx512 = false;
  bool vbmi = false;
  bool wide_clmul = false;
  bool gfni = false;
  bool is_intel = false;
};

/// Detected on first use, so it is safe during static initialisation.
const CpuFeatures& cpu_features();

}  // namespace tenon::detail::platform
