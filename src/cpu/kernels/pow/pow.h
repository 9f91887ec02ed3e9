// The dense kernels of pow. They need the default float modes, and accept any address.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/dense.h"
#include "cpu/kernels/isa.h"
#include "tenon/core/dtype.h"

namespace tenon::detail::cpu {

/// For a 16-bit float dtype, a repeated input is a float32.
using PowKernel = void (*)(const DenseOutput& out, DenseInput base, DenseInput exponent);

struct PowKernels {
  // Wrapping arithmetic is the same for signed integers, whose exponents are not negative.
  PowKernel int8, int16, int32, int64;
  PowKernel float16, bfloat16, float32, float64;
  PowKernel float16_to_float32, bfloat16_to_float32;  // Their exponents are float32.

  bool (*has_negative)(const std::byte* from, int64_t bytes, int64_t element);

  /// A quick conversion of int64 or uint64 exponents, which gives up unless all are exact as
  /// floats. It may be null.
  bool (*convert_small)(float* to, const std::byte* from, size_t count, bool is_signed);
};

extern const PerIsa<const PowKernels*> kPowKernels;

inline const PowKernels& pow_kernels() { return *for_isa(kPowKernels); }

inline PowKernel pow_kernel(DType dtype) {
  const PowKernels& kernels = pow_kernels();
  // clang-format off
  switch (dtype) {
    case DType::kInt8: case DType::kUInt8: return kernels.int8;
    case DType::kInt16: case DType::kUInt16: return kernels.int16;
    case DType::kInt32: case DType::kUInt32: return kernels.int32;
    case DType::kInt64: case DType::kUInt64: return kernels.int64;
    case DType::kFloat16: return kernels.float16;
    case DType::kBFloat16: return kernels.bfloat16;
    case DType::kFloat32: return kernels.float32;
    default: return kernels.float64;
  }
  // clang-format on
}

/// For CPUs whose vectors have no fused multiply-add.
extern const PowKernels kPortablePowKernels;

}  // namespace tenon::detail::cpu
