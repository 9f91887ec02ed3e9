// SLEEF's 1 ULP `pow`.
#include <sleef.h>

#include "bench/peers/vector_pow.h"

namespace tenon::bench {

// sleef.h declares these only when the whole file is compiled for their instruction set.
TENON_AVX2 F32x8 sleef_f32x8(F32x8, F32x8) asm("Sleef_powf8_u10avx2");
TENON_AVX2 F64x4 sleef_f64x4(F64x4, F64x4) asm("Sleef_powd4_u10avx2");
TENON_AVX512 F32x16 sleef_f32x16(F32x16, F32x16) asm("Sleef_powf16_u10avx512f");
TENON_AVX512 F64x8 sleef_f64x8(F64x8, F64x8) asm("Sleef_powd8_u10avx512f");

namespace {

std::string version() {
  return with_vector_isa(
      dotted_version(SLEEF_VERSION_MAJOR, SLEEF_VERSION_MINOR, SLEEF_VERSION_PATCHLEVEL));
}

const PeerRegistration kRegistration(
    {"SLEEF", version, bind_vector_pow<sleef_f32x8, sleef_f64x4, sleef_f32x16, sleef_f64x8>});

}  // namespace
}  // namespace tenon::bench
