// glibc's vector `pow`, called by the names that a vectorising compiler would use.
#include <gnu/libc-version.h>

#include "bench/peers/vector_pow.h"

namespace tenon::bench {

TENON_AVX2 F32x8 libmvec_f32x8(F32x8, F32x8) asm("_ZGVdN8vv_powf");
TENON_AVX2 F64x4 libmvec_f64x4(F64x4, F64x4) asm("_ZGVdN4vv_pow");
TENON_AVX512 F32x16 libmvec_f32x16(F32x16, F32x16) asm("_ZGVeN16vv_powf");
TENON_AVX512 F64x8 libmvec_f64x8(F64x8, F64x8) asm("_ZGVeN8vv_pow");

namespace {

std::string version() { return with_vector_isa(gnu_get_libc_version()); }

const PeerRegistration kRegistration(
    {"libmvec", version,
     bind_vector_pow<libmvec_f32x8, libmvec_f64x4, libmvec_f32x16, libmvec_f64x8>});

}  // namespace
}  // namespace tenon::bench
