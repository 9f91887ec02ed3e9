// Tells Highway to compile a kernel file once for each of kIsaNames. Include it before Highway.
//
// Only Highway's headers are used, not its dispatcher, so programs need not link it.
#pragma once

#include "cpu/kernels/isa.h"

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_IS_DEBUG_BUILD 0  // Its assertions would abort.
#define HWY_BROKEN_EMU128 1   // So that the fallback is HWY_SCALAR with every compiler.
#define HWY_DISABLE_PCLMUL_AES

#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_SCALAR))
#define TENON_PER_ISA(name) \
  { &N_AVX3::name, &N_AVX2::name, &N_SSE4::name, &N_SCALAR::name }
#elif defined(__aarch64__)
// From 1.0.4 on, Highway's HWY_NEON means that there is AES too, which not every processor has.
#define HWY_DISABLED_TARGETS \
  (~((HWY_NEON_WITHOUT_AES != 0 ? HWY_NEON_WITHOUT_AES : HWY_NEON) | HWY_SCALAR))
#include <hwy/detect_targets.h>
#if !defined(HWY_NEON_WITHOUT_AES)
#define HWY_NEON_WITHOUT_AES 0
#endif
#define TENON_PER_ISA(name) \
  { &HWY_STATIC_DISPATCH(name), &N_SCALAR::name }
#else
#define HWY_DISABLED_TARGETS (~HWY_SCALAR)
#define TENON_PER_ISA(name) \
  { &N_SCALAR::name }
#endif
