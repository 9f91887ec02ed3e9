#include "tenon/nnapi.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace tenon {
namespace {

using namespace detail;

constexpr std::array kDTypes{DType::kFloat32, DType::kFloat16, DType::kInt32, DType::kQUInt8,
                             DType::kQInt8};

struct Levels {
  std::string_view op;
  std::array<int, kDTypes.size()> by_dtype;  // 0 where there is none.
};

// From Android's NeuralNetworksTypes.h and its validation code, up to feature level 7.
constexpr std::array<Levels, 4> kLevels{{
    {"Fill", {4, 4, 4, 0, 0}},
    {"Pow", {3, 3, 0, 0, 0}},
    {"Concat", {1, 3, 0, 1, 4}},
    {"Pack", {6, 6, 6, 6, 6}},
}};

constexpr int kMostConcatRank = 4;
constexpr int kEmptyOrUnrankedLevel = 3;

/// NNAPI counts a tensor's bytes in 32 bits, leaving out the sizes that are 0 or unknown.
bool is_too_large(const TensorType& type) {
  auto room = static_cast<int64_t>(UINT32_MAX / size_of(type.dtype));
  for (const int64_t size : type.shape.dims()) room /= std::max<int64_t>(size, 1);
  return room == 0;
}

template <class... Part>
Status no_level(const Op& op, Part... reason) {
  return unsupported("nnapi_feature_level: NNAPI has no ", op.name, reason...);
}

}  // namespace

Result<int> nnapi_feature_level(const Op& op, List<TensorType> inputs,
                                const Attributes& attributes) {
  const Result<TensorType> result = op.validate(inputs, attributes);
  TENON_TRY(result);
  const auto* const levels = std::ranges::find(kLevels, op.name, &Levels::op);
  if (levels == kLevels.end()) return no_level(op, " operator");
  const auto column =
      static_cast<size_t>(std::ranges::find(kDTypes, result->dtype) - kDTypes.begin());
  int level = column < kDTypes.size() ? levels->by_dtype[column] : 0;
  if (level == 0) return no_level(op, " of ", result->dtype);

  if (op.name == "Fill") {
    if (inputs[0].dtype != DType::kInt32) return no_level(op, " with dims of ", inputs[0].dtype);
    if (!inputs[1].shape.dims().empty()) {
      return no_level(op, " with a value of shape ", inputs[1].shape);
    }
    if (result->shape == PartialShape()) return no_level(op, " with a result of rank 0");
    inputs = inputs.first(1);
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const PartialShape& shape = inputs[i].shape;
    if (shape == PartialShape()) return no_level(op, " with inputs[", i, "] of rank 0");
    const bool is_empty = std::ranges::count(shape.dims(), 0) > 0;
    if (is_empty && op.name != "Concat") return no_level(op, " with inputs[", i, "] empty");
    if (is_empty || !shape.has_rank()) level = std::max(level, kEmptyOrUnrankedLevel);
    if (is_too_large(inputs[i])) return no_level(op, " with inputs[", i, "] of 4 GiB or more");
  }
  if (is_too_large(*result)) return no_level(op, " with a result of 4 GiB or more");

  if (op.name == "Concat") {
    const int rank = result->shape.raw().rank;
    if (rank > kMostConcatRank) {
      return no_level(op, " of rank ", rank, ": its limit is ", kMostConcatRank);
    }
    // Where the rank is unknown, the axis can still show that it is too high.
    if (attributes.axis >= kMostConcatRank || attributes.axis < -kMostConcatRank) {
      return no_level(op, " on axis ", attributes.axis, ": its limit is rank ", kMostConcatRank);
    }
  }
  return level;
}

}  // namespace tenon
