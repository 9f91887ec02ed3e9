// What the peers share that offer `pow` of one AVX2 or AVX-512 vector.
#pragma once

#include <cstring>
#include <string>

#include "bench/peers/flat_pow.h"

#define TENON_AVX2 __attribute__((target("avx2,fma")))
#define TENON_AVX512 __attribute__((target("avx512f")))

namespace tenon::bench {

using F32x8 = float __attribute__((vector_size(32)));
using F64x4 = double __attribute__((vector_size(32)));
using F32x16 = float __attribute__((vector_size(64)));
using F64x8 = double __attribute__((vector_size(64)));

// A macro, because a template cannot take the instruction set as a parameter.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TENON_POW_LOOP(name, isa)                          \
  template <class V, V (*kPow)(V, V)>                      \
  isa void name(const FlatPow& shared_job) {               \
    const FlatPow job = shared_job;                        \
    for (size_t at = 0; at < job.bytes; at += sizeof(V)) { \
      V x;                                                 \
      V y;                                                 \
      std::memcpy(&x, job.x + at * job.x_step, sizeof x);  \
      std::memcpy(&y, job.y + at * job.y_step, sizeof y);  \
      const V result = kPow(x, y);                         \
      std::memcpy(job.out + at, &result, sizeof result);   \
    }                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
TENON_POW_LOOP(avx2_loop, TENON_AVX2)
TENON_POW_LOOP(avx512_loop, TENON_AVX512)
#undef TENON_POW_LOOP

inline bool peers_use_avx512() { return __builtin_cpu_supports("avx512dq") && !held_to_avx2(); }

inline std::string with_vector_isa(const std::string& version) {
  return version + (peers_use_avx512() ? ", AVX-512" : ", AVX2");
}

/// Takes the widest vector that the CPU has and the case can fill.
template <auto kF32x8, auto kF64x4, auto kF32x16, auto kF64x8>
std::optional<Call> bind_vector_pow(const Workload& workload) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return std::nullopt;
  const bool wide = peers_use_avx512() && workload.call().bytes() >= 64;
  PowKernel kernel{nullptr, wide ? sizeof(F32x16) : sizeof(F32x8)};
  if (workload.call().dtype == DType::kFloat32) {
    kernel.run = wide ? avx512_loop<F32x16, kF32x16> : avx2_loop<F32x8, kF32x8>;
  } else if (workload.call().dtype == DType::kFloat64) {
    kernel.run = wide ? avx512_loop<F64x8, kF64x8> : avx2_loop<F64x4, kF64x4>;
  }
  return bind_flat_pow(workload, kernel);
}

}  // namespace tenon::bench
