// What holds for every operator in NNAPI. The rest is in each one's record.
#include "tenon/nnapi.h"

#include <algorithm>
#include <cstdint>

#include "ops/op_record.h"

namespace tenon {
namespace {

using namespace detail;

constexpr int kEmptyOrUnrankedLevel = 3;

/// NNAPI counts a tensor's bytes in 32 bits, leaving out the sizes that are 0 or unknown.
bool is_too_large(const TensorType& type) {
  auto room = static_cast<int64_t>(UINT32_MAX / size_of(type.dtype));
  for (const int64_t size : type.shape.dims()) room /= std::max<int64_t>(size, 1);
  return room == 0;
}

Result<int> level_of(const OpRecord& op, const TypedNode& node) {
  const NnapiRecord& nnapi = op.nnapi;
  if (nnapi.levels == NnapiRecord().levels) return no_level(op.name, " operator");
  const DType dtype = node.results[0].dtype;
  const auto& dtypes = NnapiRecord::kDTypes;
  const auto column = static_cast<size_t>(std::ranges::find(dtypes, dtype) - dtypes.begin());
  int level = column < dtypes.size() ? nnapi.levels[column] : 0;
  if (level == 0) return no_level(op.name, " of ", dtype);
  if (nnapi.check != nullptr) TENON_TRY(nnapi.check(node));

  for (size_t i = 0; i < std::min(node.inputs.size(), nnapi.tensors); ++i) {
    const PartialShape& shape = node.inputs[i].shape;
    if (shape == PartialShape()) return no_level(op.name, " with inputs[", i, "] of rank 0");
    const bool is_empty = std::ranges::count(shape.dims(), 0) > 0;
    if (is_empty && !nnapi.takes_empty) return no_level(op.name, " with inputs[", i, "] empty");
    if (is_empty || !shape.has_rank()) level = std::max(level, kEmptyOrUnrankedLevel);
    if (is_too_large(node.inputs[i]))
      return no_level(op.name, " with inputs[", i, "] of 4 GiB or more");
  }
  for (const TensorType& result : node.results) {
    if (result.shape == PartialShape()) return no_level(op.name, " with a result of rank 0");
    if (is_too_large(result)) return no_level(op.name, " with a result of 4 GiB or more");
  }
  return level;
}

}  // namespace

Result<int> nnapi_feature_level(std::span<TensorType> results, const Op& op,
                                List<TensorType> inputs, const Attributes& attributes) {
  TENON_TRY(op.validate_all(results, inputs, attributes));
  return level_of(op.raw(), {results, inputs, attributes});
}

Result<int> nnapi_feature_level(const Op& op, List<TensorType> inputs,
                                const Attributes& attributes) {
  TensorType result;
  return nnapi_feature_level({&result, 1}, op, inputs, attributes);
}

}  // namespace tenon
