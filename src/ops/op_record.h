// OpRecord: all that the op table and the NNAPI levels know of one operator. The records are in
// op_records.cc; op_table.cc and nnapi.cc follow them, and name no operator.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tenon/op_table.h"

namespace tenon::detail {

/// How many inputs or results a node may have.
struct Count {
  size_t least;
  size_t most = least;
};

/// For a list, whose own rule says if it is too short.
inline constexpr Count kAnyCount{0, SIZE_MAX};

// A node at each of its three steps.

struct TypedNode {
  std::span<TensorType> results;
  List<TensorType> inputs;
  const Attributes& attributes;
};

struct SizedNode {
  std::span<TensorSpec> results;
  RegionList inputs;
  const Attributes& attributes;
};

struct RunningNode {
  MutableViewList outs;
  ViewList inputs;
  const Attributes& attributes;
  const Context& context;
};

/// Makes `type` the node's one result, or passes on its failure.
Status give(const TypedNode& node, const Result<TensorType>& type);

/// Says that NNAPI has no such call. `reason` follows the operator's name.
template <class... Part>
Status no_level(std::string_view op, Part... reason) {
  return unsupported("nnapi_feature_level: NNAPI has no ", op, reason...);
}

/// What Android's NNAPI has of an operator, from NeuralNetworksTypes.h and its validation code, up
/// to feature level 7.
struct NnapiRecord {
  static constexpr std::array kDTypes{DType::kFloat32, DType::kFloat16, DType::kInt32,
                                      DType::kQUInt8, DType::kQInt8};

  std::array<int, kDTypes.size()> levels = {};  // By the result's dtype; 0 where there is none.
  size_t tensors = SIZE_MAX;                    // How many of the first inputs are tensors there.
  bool takes_empty = false;
  Status (*check)(const TypedNode&) = nullptr;  // Any further limits.
};

/// Its functions are called only with counts that it allows, and write no result on failure.
struct OpRecord {
  static constexpr size_t kMostInferredInputs = 3;

  std::string_view name;
  Count inputs;
  Count results = {1};
  Status (*infer)(const TypedNode&);
  /// Null if `infer` tells it all, for one result and at most kMostInferredInputs inputs.
  Status (*prepare)(const SizedNode&) = nullptr;
  Status (*execute)(const RunningNode&);
  NnapiRecord nnapi = {};
};

}  // namespace tenon::detail
