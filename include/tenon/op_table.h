// The operators by name, for interpreters and graph compilers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "tenon/context.h"
#include "tenon/core/view_list.h"
#include "tenon/infer.h"
#include "tenon/ops/pack.h"

namespace tenon {

namespace detail {
struct OpRecord;
}

/// The settings of a graph node that are not tensors. An operator ignores those it has no use for.
struct Attributes {
  bool operator==(const Attributes& other) const {
    bool same = axis == other.axis && sizes.size() == other.sizes.size() && dtype == other.dtype &&
                side == other.side && padding == other.padding;
    for (size_t i = 0; same && i < sizes.size(); ++i) same = sizes[i] == other.sizes[i];
    return same;
  }

  int axis = 0;                         ///< For Pack, Concat, Unpack and Split.
  std::span<const int64_t> sizes = {};  ///< For Split: those of its results on `axis`. Borrowed.
  DType dtype = DType::kFloat32;        ///< For Convert and RaggedMask: that of the result.
  Side side = Side::kEnd;               ///< For PackPadded and the ragged operators.
  std::optional<Scalar> padding = {};   ///< For PackPadded and PadRagged. By default, 0.
};

/// The dtype and shape of a result, for the caller to allocate.
struct TensorSpec {
  bool operator==(const TensorSpec&) const = default;

  DType dtype;
  Shape shape;
};

/// An operator, as the three steps that an interpreter takes with it. Each step has a form for one
/// result, and an `_all` form for as many as the node has, in storage that the caller owns.
class TENON_API Op {
 public:
  /// When the graph is built: checks types, and infers the result's.
  Result<TensorType> validate(List<TensorType> inputs, const Attributes& attributes) const;
  /// Like `validate`. On failure `results` is left as it was.
  Status validate_all(std::span<TensorType> results, List<TensorType> inputs,
                      const Attributes& attributes) const;

  /// When the inputs exist: says what to allocate. Reads only inputs that hold sizes.
  Result<TensorSpec> prepare(ViewList inputs, const Attributes& attributes) const;
  /// Like `prepare`. On failure `results` is left as it was.
  Status prepare_all(std::span<TensorSpec> results, ViewList inputs,
                     const Attributes& attributes) const;

  /// When the output exists: runs the operator on the context's device.
  Status execute(const MutableView& out, ViewList inputs, const Attributes& attributes,
                 const Context& context) const;
  /// Like `execute`.
  Status execute_all(MutableViewList outs, ViewList inputs, const Attributes& attributes,
                     const Context& context) const;

  /// For tenon's own use.
  constexpr Op(std::string_view op_name, const detail::OpRecord& record)
      : name(op_name), record_(&record) {}
  const detail::OpRecord& raw() const { return *record_; }

  std::string_view name;  ///< Such as "Pow".

 private:
  const detail::OpRecord* record_;
};

/// Every operator in the table.
TENON_API std::span<const Op> ops();

/// The operator of this name, such as "Pow". Null if there is none.
TENON_API const Op* find_op(std::string_view name);

}  // namespace tenon
