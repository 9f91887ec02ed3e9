// The operators by name, for interpreters and graph compilers.
#pragma once

#include <span>
#include <string_view>

#include "tenon/context.h"
#include "tenon/core/view_list.h"
#include "tenon/infer.h"

namespace tenon {

/// The settings of a graph node that are not tensors.
struct Attributes {
  bool operator==(const Attributes&) const = default;

  int axis = 0;  ///< For Pack and Concat.
};

/// The dtype and shape of a result, for the caller to allocate.
struct TensorSpec {
  bool operator==(const TensorSpec&) const = default;

  DType dtype;
  Shape shape;
};

/// An operator, as the three steps that an interpreter takes with it.
struct Op {
  std::string_view name;  ///< "CRC32", "Fill", "Pow", "Pack" or "Concat".

  /// When the graph is built: checks types, and infers the result's.
  Result<TensorType> (*validate)(List<TensorType> inputs, const Attributes&);

  /// When the inputs exist: says what to allocate. Reads no data but Fill's `dims`.
  Result<TensorSpec> (*prepare)(ViewList inputs, const Attributes&);

  /// When the output exists: runs the operator on the context's device.
  Status (*execute)(const MutableView& out, ViewList inputs, const Attributes&, const Context&);
};

/// Every operator in the table.
TENON_API std::span<const Op> ops();

/// The operator of this name, such as "Pow". Null if there is none.
TENON_API const Op* find_op(std::string_view name);

}  // namespace tenon
