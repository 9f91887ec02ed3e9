// The dense kernels of convert. They need the default float modes, and accept any address.
#pragma once

#include <cstddef>

#include "cpu/kernels/dense.h"
#include "cpu/kernels/isa.h"
#include "tenon/core/dtype.h"

namespace tenon::detail::cpu {

/// Stands for all the 8-bit floats, whose formats differ only in constants.
struct Float8 {
  uint8_t bits;
};

/// Calls visit(T()) with the type that a source of a conversion is read as.
template <class Visit>
constexpr auto visit_source(DType dtype, Visit visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  // clang-format off
  switch (dtype) {
    case DType::kBool: return visit(bool());
    case DType::kInt8: case DType::kQInt8: return visit(int8_t());
    case DType::kUInt8: case DType::kQUInt8: return visit(uint8_t());
    case DType::kInt16: return visit(int16_t());
    case DType::kUInt16: return visit(uint16_t());
    case DType::kInt32: case DType::kQInt32: return visit(int32_t());
    case DType::kUInt32: return visit(uint32_t());
    case DType::kInt64: return visit(int64_t());
    case DType::kUInt64: return visit(uint64_t());
    case DType::kFloat16: return visit(float16());
    case DType::kBFloat16: return visit(bfloat16());
    case DType::kFloat32: return visit(float());
    case DType::kFloat64: return visit(double());
    default: return visit(Float8());
  }
  // clang-format on
  // NOLINTEND(bugprone-branch-clone)
}

/// What to make a DenseOutput from. See ConvertPlan.
struct Conversion {
  DType to;
  DType from;
  const std::byte* input;
  bool scaled = false;
  DenseInput scale = {};
  DenseInput shift = {};
};

using ConvertKernel = void (*)(const DenseOutput& out, const Conversion& conversion);

extern const PerIsa<const ConvertKernel*> kConvertKernels;

inline ConvertKernel convert_kernel() { return *for_isa(kConvertKernels); }

/// For CPUs whose vectors have neither fused multiply-add nor float16.
void convert_portably(const DenseOutput& out, const Conversion& conversion);

}  // namespace tenon::detail::cpu
