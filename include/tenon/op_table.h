// The operators by name, for interpreters and graph compilers.
#pragma once

#include <span>
#include <string_view>

#include "tenon/context.h"
#include "tenon/core/view_list.h"
#include "tenon/infer.h"

namespace tenon {

struct Attributes {
  bool operator==(const Attributes&) const = default;

  int axis = 0;  ///< For Pack and Concat.
};

struct TensorSpec {
  bool operator==(const TensorSpec&) const = default;

  DType dtype;
  Shape shape;
};

struct Op {
  std::string_view name;  ///< "CRC32", "Fill", "Pow", "Pack" or "Concat".

  /// When the graph is built: checks types, and infers the result's.
  Result<TensorType> (*validate)(List<TensorType> inputs, const Attributes&);

  /// When the inputs exist: says what to allocate. Reads no data but Fill's `dims`.
  Result<TensorSpec> (*prepare)(ViewList inputs, const Attributes&);

  Status (*execute)(const MutableView& out, ViewList inputs, const Attributes&, const Context&);
};

TENON_API std::span<const Op> ops();

/// Null if there is none.
TENON_API const Op* find_op(std::string_view name);

}  // namespace tenon
