#include "ops/known_values.h"

#include <algorithm>

#include "math/integer_power.h"
#include "ops/rules.h"

namespace tenon::detail {
namespace {

/// The number that a tensor of this integer dtype has when its low bits are these.
PartialInt wrapped(uint64_t bits, DType dtype) {
  const size_t unused = 64 - 8 * size_of(dtype);
  if (traits_of(dtype).family == Family::kUnsigned) return bits << unused >> unused;
  return static_cast<int64_t>(bits << unused) >> unused;
}

int64_t product(const Dims& dims, int first, int last) {
  int64_t result = 1;
  for (int axis = first; axis < last; ++axis) result *= dims[axis];
  return result;
}

/// Sets the values of `result` to what produce(append) appends, unless all of that is unknown.
template <class Produce>
void set_values(TensorType& result, Produce produce) {
  bool any_known = false;
  produce([&](PartialInt value) {
    result.values.push_back(value);
    any_known |= value != kUnknown;
  });
  if (!any_known) result.values = {};
}

/// Without every size, there is no telling which value is where.
PartialInt value_at(const TensorType& type, int64_t index) {
  return is_small(type.shape) ? type.values[static_cast<size_t>(index)] : PartialInt();
}

/// The value of `input` that broadcasting takes to element `index` of `result`.
PartialInt broadcast_value(const TensorType& input, const Dims& result, int64_t index) {
  if (!is_small(input.shape)) return {};
  int64_t source = 0;
  int64_t stride = 1;
  for (int from_end = 0; from_end < result.rank; ++from_end) {
    const int64_t size = trailing_size(input.shape.raw(), from_end);
    source += index % size * stride;
    stride *= size;
    index /= trailing_size(result, from_end);
  }
  return value_at(input, source);
}

PartialInt power(PartialInt base, PartialInt exponent, DType dtype) {
  if (exponent == 0 || base == 1) return 1;
  if (exponent == 1) return base;
  if (!base.is_number() || !exponent.is_number()) return {};
  return wrapped(math::integer_power(static_cast<uint64_t>(base.number()),
                                     static_cast<uint64_t>(exponent.number())),
                 dtype);
}

}  // namespace

Status check_values(const char* op, Argument argument, const TensorType& type) {
  if (!is_integer(type.dtype)) {
    return invalid(op, ": ", argument, " has dtype ", type.dtype,
                   ", but only a tensor of integers can have values");
  }
  const int64_t count = type.shape.known().numel();
  const bool is_counted = count > 0 || std::ranges::count(type.shape.dims(), 0) > 0;
  if (type.shape.has_rank() && is_counted && count != std::ssize(type.values)) {
    return invalid(op, ": ", argument, " has shape ", type.shape, ", but its values are ",
                   type.values);
  }
  for (size_t i = 0; type.dtype != DType::kInt64 && i < type.values.size(); ++i) {
    const PartialInt value = type.values[i];
    if (value.is_number() && wrapped(static_cast<uint64_t>(value.number()), type.dtype) != value) {
      return invalid(op, ": ", argument, " has dtype ", type.dtype,
                     ", which cannot hold its values ", type.values);
    }
  }
  return {};
}

void fill_values(TensorType& result, PartialInt value) {
  set_values(result, [&](auto append) {
    for (int64_t i = 0; i < result.shape.known().numel(); ++i) append(value);
  });
}

void join_values(TensorType& result, List<TensorType> parts, int axis, bool stacked) {
  const Dims& whole = result.shape.raw();
  const int64_t rows = product(whole, 0, axis);
  const int64_t inner = product(whole, axis + 1, whole.rank);
  set_values(result, [&](auto append) {
    for (int64_t row = 0; row < rows; ++row) {
      for (const TensorType& part : parts) {
        const int64_t width = stacked ? inner : part.shape.raw()[axis] * inner;
        for (int64_t i = 0; i < width; ++i) append(value_at(part, row * width + i));
      }
    }
  });
}

void cut_values(TensorType& result, const TensorType& whole, int axis, int64_t start,
                int64_t length) {
  const Dims& dims = whole.shape.raw();
  const int64_t rows = product(dims, 0, axis);
  const int64_t inner = product(dims, axis + 1, dims.rank);
  set_values(result, [&](auto append) {
    for (int64_t row = 0; row < rows; ++row) {
      const int64_t first = (row * dims[axis] + start) * inner;
      for (int64_t i = 0; i < length * inner; ++i) append(value_at(whole, first + i));
    }
  });
}

void raise_values(TensorType& result, const TensorType& base, const TensorType& exponent) {
  const Dims& dims = result.shape.raw();
  set_values(result, [&](auto append) {
    for (int64_t i = 0; i < result.shape.known().numel(); ++i) {
      append(power(broadcast_value(base, dims, i), broadcast_value(exponent, dims, i), base.dtype));
    }
  });
}

}  // namespace tenon::detail
