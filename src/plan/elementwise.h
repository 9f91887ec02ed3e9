// What the plans of element-by-element operators share: their inputs, and one loop over them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "plan/loop.h"
#include "tenon/core/region.h"

namespace tenon::detail {

/// A tensor's first element; or null, and the bits of a scalar.
struct ElementInput {
  const std::byte* data;
  uint64_t scalar;
};

/// Operand 0 is the output, whose strides are positive and ascending. The inputs follow.
template <size_t kInputs>
struct ElementwisePlan {
  /// Each input broadcasts to the result. One that is null is its entry of `scalars`.
  [[gnu::always_inline]] ElementwisePlan(const Region& result,
                                         const std::array<const Region*, kInputs>& regions,
                                         const std::array<uint64_t, kInputs>& scalars)
      : out(result.data) {
    const int64_t count = result.shape.numel();
    bool flat = result.dense;
    // Filled beside `element`, since a wide copy of that would wait for its narrow stores.
    typename Loop<kInputs + 1>::Axis row{count, {}};
    row.stride[0] = element[0] = result.element_size();
    for (size_t k = 0; k < kInputs; ++k) {
      const Region* const input = regions[k];
      inputs[k] = {input != nullptr ? input->data : nullptr, scalars[k]};
      row.stride[k + 1] = element[k + 1] = input != nullptr ? input->element_size() : 0;
      flat &= input == nullptr || (input->dense && input->shape.numel() == count);
    }
    if (!flat) {
      add_axes(result, regions);
      return;
    }
    flat_count = count;
    loop.add(row);
  }

  std::byte* out;
  std::array<ElementInput, kInputs> inputs;
  PerOperand<kInputs + 1> element;  // Bytes; 0 for a scalar.
  int64_t flat_count = 0;  // The number of elements, if every tensor is dense and has them all.
  Loop<kInputs + 1> loop;

 private:
  void add_axes(const Region& result, const std::array<const Region*, kInputs>& regions) {
    for (int axis = result.rank() - 1; axis >= 0; --axis) {
      PerOperand<kInputs + 1> stride = {result.byte_stride(axis)};
      for (size_t k = 0; k < kInputs; ++k) {
        const int own_axis = regions[k] != nullptr ? axis - result.rank() + regions[k]->rank() : -1;
        if (own_axis >= 0) stride[k + 1] = regions[k]->byte_stride(own_axis);
      }
      loop.add({result.size(axis), stride});
    }
    const PerOperand<kInputs + 1> moved = loop.follow_first_operand();
    out += moved[0];
    for (size_t k = 0; k < kInputs; ++k) inputs[k].data += moved[k + 1];
  }
};

/// Raises elements at any address. For a 16-bit float dtype a scalar is a float32. With an integer
/// base, an integer exponent is never negative, and a float one gives no Misfit.
struct PowPlan : ElementwisePlan<2> {
  enum Operand : size_t { kOut, kBase, kExponent };

  /// An input that is null is the `scalar`.
  PowPlan(const Region& result, const Region* x, const Region* y, uint64_t scalar)
      : ElementwisePlan(result, {x, y}, {scalar, scalar}),
        dtype(result.dtype),
        exponent_dtype(y != nullptr ? y->dtype : dtype) {}

  const ElementInput& base() const { return inputs[0]; }
  const ElementInput& exponent() const { return inputs[1]; }

  /// If so, both inputs are tensors.
  bool is_mixed() const { return exponent_dtype != dtype; }

  DType dtype;  // Of the base and the result.
  DType exponent_dtype;
};

/// The dtype in which a conversion is scaled and shifted.
constexpr DType arithmetic_dtype(DType to, DType from) {
  return to == DType::kFloat64 || from == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
}

/// Converts elements at any address. Each may be read from where its result goes.
struct ConvertPlan : ElementwisePlan<3> {
  enum Operand : size_t { kOut, kInput, kScale, kShift };

  /// Elements of the arithmetic dtype: a tensor; or null, and the bits of a scalar.
  struct Factor {
    const Region* tensor = nullptr;
    uint64_t scalar = 0;
  };

  /// Rounds each element once.
  ConvertPlan(const Region& result, const Region& source) : ConvertPlan(result, source, {}, {}) {
    scaled = false;
  }

  /// Rounds to the arithmetic dtype, takes one fused multiply-add, and rounds to the result's.
  ConvertPlan(const Region& result, const Region& source, const Factor& times, const Factor& plus)
      : ElementwisePlan(result, {&source, times.tensor, plus.tensor},
                        {0, times.scalar, plus.scalar}),
        to(result.dtype),
        from(source.dtype) {}

  const ElementInput& input() const { return inputs[0]; }
  const ElementInput& scale() const { return inputs[1]; }
  const ElementInput& shift() const { return inputs[2]; }

  DType to;
  DType from;
  bool scaled = true;
};

}  // namespace tenon::detail
