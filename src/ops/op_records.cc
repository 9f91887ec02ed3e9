// One record for each operator of the op table, after the functions that it names.
#include <array>

#include "ops/op_record.h"
#include "ops/ragged_rules.h"
#include "ops/rules.h"
#include "ops/scalars.h"
#include "ops/split_rule.h"
#include "tenon/tenon.h"

namespace tenon {
namespace {

using namespace detail;
using detail::give;

Status give(const SizedNode& node, const char* op, DType dtype, const Shape& shape) {
  if (!is_storable(shape, dtype)) return not_storable(shape, dtype, op, ": the result's ");
  node.results[0] = {dtype, shape};
  return {};
}

/// All that `prepare` asks of an input whose elements it does not read.
Status check_shape(const char* op, Argument argument, const Region& input) {
  return is_storable(input.shape, input.dtype) ? Status() : input.refusal(op, ": ", argument, ": ");
}

Status check_shapes(const char* op, RegionList inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) TENON_TRY(check_shape(op, {"inputs", i}, inputs[i]));
  return {};
}

// ---- Checksums and copies ----

constexpr OpRecord kCrcRecord{
    .name = "CRC32",
    .inputs = {1},
    .infer = [](const TypedNode& node) { return give(node, infer_crc32c(node.inputs[0])); },
    .execute =
        [](const RunningNode& node) {
          return crc32c_into(node.outs[0], node.inputs[0], node.context);
        }};

Status prepare_crc_each(const SizedNode& node) {
  TENON_TRY(check_shapes("crc32c_each", node.inputs));
  return give(node, "crc32c_each", DType::kUInt32, node.inputs.size());
}

constexpr OpRecord kCrcEachRecord{
    .name = "CRC32Each",
    .inputs = kAnyCount,
    .infer = [](const TypedNode& node) { return give(node, infer_crc32c_each(node.inputs)); },
    .prepare = prepare_crc_each,
    .execute =
        [](const RunningNode& node) {
          return crc32c_each_into(node.outs[0], node.inputs, node.context);
        }};

constexpr OpRecord kCopyRecord{
    .name = "Copy",
    .inputs = {1},
    .infer = [](const TypedNode& node) { return give(node, infer_copy(node.inputs[0])); },
    .execute =
        [](const RunningNode& node) {
          return copy_into(node.outs[0], node.inputs[0], node.context);
        }};

Status prepare_copy_with_crc(const SizedNode& node) {
  const size_t count = node.inputs.size();
  TENON_TRY(copies_and_crcs_rule(node.results.size(), count));
  TENON_TRY(check_shapes("copy_with_crc32c", node.inputs));
  for (size_t i = 0; i < count; ++i) node.results[i] = {node.inputs[i].dtype, node.inputs[i].shape};
  node.results[count] = {DType::kUInt32, count};
  return {};
}

Status execute_copy_with_crc(const RunningNode& node) {
  const size_t count = node.inputs.size();
  TENON_TRY(copies_and_crcs_rule(node.outs.size(), count));
  return copy_with_crc32c(node.outs.without_last(), node.inputs, node.outs[count], node.context);
}

constexpr OpRecord kCopyWithCrcRecord{
    .name = "CopyWithCRC32",
    .inputs = kAnyCount,
    .results = kAnyCount,
    .infer =
        [](const TypedNode& node) { return infer_copy_with_crc32c(node.results, node.inputs); },
    .prepare = prepare_copy_with_crc,
    .execute = execute_copy_with_crc};

// ---- Fill ----

Status infer_fill_node(const TypedNode& node) {
  return give(node, infer_fill(node.inputs[0], node.inputs[1]));
}

Status prepare_fill(const SizedNode& node) {
  const Region& value = node.inputs[1];
  TENON_TRY(check_shape("full", "value", value));
  Shape shape;
  TENON_TRY(read_fill_shape(node.inputs[0], value, shape));
  return give(node, "full", value.dtype, shape);
}

Status execute_fill(const RunningNode& node) {
  return full_into(node.outs[0], node.inputs[0], node.inputs[1], node.context);
}

Status check_nnapi_fill(const TypedNode& node) {
  const TensorType& dims = node.inputs[0];
  const TensorType& value = node.inputs[1];
  if (dims.dtype != DType::kInt32) return no_level("Fill", " with dims of ", dims.dtype);
  if (value.shape.dims().empty()) return {};
  return no_level("Fill", " with a value of shape ", value.shape);
}

constexpr OpRecord kFillRecord{
    .name = "Fill",
    .inputs = {2},
    .infer = infer_fill_node,
    .prepare = prepare_fill,
    .execute = execute_fill,
    .nnapi = {.levels = {4, 4, 4, 0, 0}, .tensors = 1, .check = check_nnapi_fill}};

// ---- Pow ----

Status infer_pow_node(const TypedNode& node) {
  return give(node, infer_pow(node.inputs[0], node.inputs[1]));
}

Status execute_pow(const RunningNode& node) {
  return pow_into(node.outs[0], node.inputs[0], node.inputs[1], node.context);
}

Status check_nnapi_pow(const TypedNode& node) {
  if (node.inputs[0].dtype == node.inputs[1].dtype) return {};
  return no_level("Pow", " of ", node.inputs[0].dtype, " to ", node.inputs[1].dtype);
}

constexpr OpRecord kPowRecord{.name = "Pow",
                              .inputs = {2},
                              .infer = infer_pow_node,
                              .execute = execute_pow,
                              .nnapi = {.levels = {3, 3, 0, 0, 0}, .check = check_nnapi_pow}};

// ---- Convert ----

Status check_both_factors(size_t inputs) {
  if (inputs != 2) return {};
  return invalid("Convert: takes 1 input, or 3 with a scale and a shift, but got 2");
}

Status infer_convert_node(const TypedNode& node) {
  const List<TensorType> inputs = node.inputs;
  TENON_TRY(check_both_factors(inputs.size()));
  if (inputs.size() == 1) return give(node, infer_convert(inputs[0], node.attributes.dtype));
  return give(node, infer_convert(inputs[0], inputs[1], inputs[2], node.attributes.dtype));
}

/// For an operator whose function takes the result's dtype from its output.
Status check_out_dtype(const char* op, const RunningNode& node) {
  const DType dtype = node.outs.raw()[0].dtype;
  if (dtype == node.attributes.dtype) return {};
  return wrong_dtype(op, "out", dtype, "the result", node.attributes.dtype);
}

Status execute_convert(const RunningNode& node) {
  const ViewList inputs = node.inputs;
  TENON_TRY(check_both_factors(inputs.size()));
  TENON_TRY(check_out_dtype("convert", node));
  if (inputs.size() == 1) return convert_into(node.outs[0], inputs[0], node.context);
  return convert_into(node.outs[0], inputs[0], inputs[1], inputs[2], node.context);
}

/// NNAPI calls it CAST.
Status check_nnapi_convert(const TypedNode& node) {
  using enum DType;
  if (node.inputs.size() > 1) return no_level("Convert", " with a scale and a shift");
  const DType from = node.inputs[0].dtype;
  if (from == kFloat32 || from == kFloat16 || from == kInt32 || from == kQUInt8) return {};
  return no_level("Convert", " from ", from);
}

constexpr OpRecord kConvertRecord{
    .name = "Convert",
    .inputs = {1, 3},
    .infer = infer_convert_node,
    .execute = execute_convert,
    .nnapi = {.levels = {3, 3, 0, 0, 0}, .check = check_nnapi_convert}};

// ---- Pack and Concat ----

template <auto kInfer>
Status infer_join(const TypedNode& node) {
  return give(node, kInfer(node.inputs, node.attributes.axis));
}

Status prepare_join(const JoinKind& kind, const SizedNode& node) {
  JoinRule rule(kind, node.attributes.axis);
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const Region& input = node.inputs[i];
    TENON_TRY(check_shape(kind.op, {kind.parts, i}, input));
    TENON_TRY(rule.add(input.dtype, &input.shape.raw()));
  }
  TENON_TRY(rule.finish());
  return give(node, kind.op, rule.dtype(), rule.dims().span());
}

template <auto kJoinInto>
Status execute_join(const RunningNode& node) {
  return kJoinInto(node.outs[0], node.inputs, node.attributes.axis, node.context);
}

Status check_nnapi_concat(const TypedNode& node) {
  constexpr int kMostRank = 4;
  const int rank = node.results[0].shape.raw().rank;
  if (rank > kMostRank) return no_level("Concat", " of rank ", rank, ": its limit is ", kMostRank);
  // Where the rank is unknown, the axis can still show that it is too high.
  if (wrap(node.attributes.axis, kMostRank) >= 0) return {};
  return no_level("Concat", " on axis ", node.attributes.axis, ": its limit is rank ", kMostRank);
}

constexpr OpRecord kPackRecord{
    .name = "Pack",
    .inputs = kAnyCount,
    .infer = infer_join<infer_pack>,
    .prepare = [](const SizedNode& node) { return prepare_join(kPack, node); },
    .execute = execute_join<pack_into>,
    .nnapi = {.levels = {6, 6, 6, 6, 6}}};

constexpr OpRecord kConcatRecord{
    .name = "Concat",
    .inputs = kAnyCount,
    .infer = infer_join<infer_concat>,
    .prepare = [](const SizedNode& node) { return prepare_join(kConcat, node); },
    .execute = execute_join<concat_into>,
    .nnapi = {.levels = {1, 3, 0, 1, 4}, .takes_empty = true, .check = check_nnapi_concat}};

// ---- Unpack and Split ----

Status check_one_list_of_sizes(size_t inputs, const Attributes& attributes) {
  if (inputs == 1 || attributes.sizes.empty()) return {};
  return invalid("split: the sizes are given twice, as an input and as an attribute");
}

Status infer_unpack_node(const TypedNode& node) {
  return infer_unpack(node.results, node.inputs[0], node.attributes.axis);
}

Status infer_split_node(const TypedNode& node) {
  const auto& [results, inputs, attributes] = node;
  TENON_TRY(check_one_list_of_sizes(inputs.size(), attributes));
  if (inputs.size() == 2) return infer_split(results, inputs[0], inputs[1], attributes.axis);
  if (attributes.sizes.empty()) return infer_split_evenly(results, inputs[0], attributes.axis);
  return infer_split(results, inputs[0], attributes.sizes, attributes.axis);
}

Result<SplitRule> cut(const JoinKind& kind, size_t count, RegionList inputs,
                      const Attributes& attributes) {
  TENON_TRY(check_shape(kind.op, "input", inputs[0]));
  TENON_TRY(check_one_list_of_sizes(inputs.size(), attributes));
  SplitRule rule(kind, &inputs[0].shape.raw(), attributes.axis, count);
  if (inputs.size() == 2) {
    TENON_TRY(check_view(kind.op, "sizes", inputs[1], Device()));
    TENON_TRY(split_sizes_rule(inputs[1].dtype, &inputs[1].shape.raw(), count));
    TENON_TRY(rule.cut_by(inputs[1]));
  } else {
    const bool evenly = kind.stacked || attributes.sizes.empty();
    TENON_TRY(evenly ? rule.cut_evenly() : rule.cut_by(attributes.sizes));
  }
  return rule;
}

template <const JoinKind& kKind>
Status prepare_parts(const SizedNode& node) {
  const auto& [results, inputs, attributes] = node;
  const Result<SplitRule> rule = cut(kKind, results.size(), inputs, attributes);
  TENON_TRY(rule);
  for (size_t i = 0; i < results.size(); ++i) results[i] = {inputs[0].dtype, rule->dims(i).span()};
  return {};
}

/// split_into would cut wherever `outs` say, so they are first held to the node's sizes.
Status execute_split(const RunningNode& node) {
  const auto& [outs, inputs, attributes, context] = node;
  const Result<SplitRule> rule = cut(kSplit, outs.size(), inputs.raw(), attributes);
  TENON_TRY(rule);
  for (size_t i = 0; i < outs.size(); ++i) {
    const Region& out = outs.raw()[i];
    TENON_TRY(check_view("split", {"outs", i}, out, context.device));
    if (out.shape.raw() != rule->dims(i)) {
      return invalid("split: outs[", i, "] has shape ", out.shape, ", but the result has ",
                     rule->dims(i));
    }
    if (inputs.size() == 2) {
      TENON_TRY(check_apart("split", {"outs", i}, out, "sizes", inputs.raw()[1]));
    }
  }
  return split_into(outs, inputs[0], attributes.axis, context);
}

Status check_nnapi_split(const TypedNode& node) {
  const PartialShape& first = node.results[0].shape;
  const bool has_sizes = node.inputs.size() == 2 || !node.attributes.sizes.empty();
  bool equal = !has_sizes || (first.has_rank() && first[node.attributes.axis] != kUnknown);
  for (const TensorType& result : node.results) equal = equal && result.shape == first;
  return equal ? Status() : no_level("Split", " into parts that may differ in size");
}

constexpr OpRecord kUnpackRecord{.name = "Unpack",
                                 .inputs = {1},
                                 .results = kAnyCount,
                                 .infer = infer_unpack_node,
                                 .prepare = prepare_parts<kUnpack>,
                                 .execute = [](const RunningNode& node) {
                                   return unpack_into(node.outs, node.inputs[0],
                                                      node.attributes.axis, node.context);
                                 }};

constexpr OpRecord kSplitRecord{
    .name = "Split",
    .inputs = {1, 2},
    .results = kAnyCount,
    .infer = infer_split_node,
    .prepare = prepare_parts<kSplit>,
    .execute = execute_split,
    .nnapi = {.levels = {3, 3, 3, 3, 4}, .tensors = 1, .check = check_nnapi_split}};

// ---- Padding and ragged batches ----

Scalar padding_of(const Attributes& attributes) { return attributes.padding.value_or(0); }

Status check_padding(const char* op, const Attributes& attributes, DType dtype) {
  Pattern pattern;
  return to_pattern(op, "padding", padding_of(attributes), dtype, pattern);
}

Status give_padded(const TypedNode& node, const char* op, const Result<TensorType>& type) {
  TENON_TRY(type);
  TENON_TRY(check_padding(op, node.attributes, type->dtype));
  return give(node, type);
}

Status infer_pack_padded_node(const TypedNode& node) {
  return give_padded(node, PadRule::kOp, infer_pack_padded(node.inputs));
}

Status prepare_pack_padded(const SizedNode& node) {
  TENON_TRY(check_shapes(PadRule::kOp, node.inputs));
  PadRule rule;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    TENON_TRY(rule.add(node.inputs[i].dtype, node.inputs[i].shape.raw()));
  }
  TENON_TRY(rule.finish());
  TENON_TRY(check_padding(PadRule::kOp, node.attributes, rule.dtype()));
  return give(node, PadRule::kOp, rule.dtype(), rule.dims().span());
}

constexpr OpRecord kPackPaddedRecord{.name = "PackPadded",
                                     .inputs = kAnyCount,
                                     .infer = infer_pack_padded_node,
                                     .prepare = prepare_pack_padded,
                                     .execute = [](const RunningNode& node) {
                                       return pack_padded_into(node.outs[0], node.inputs,
                                                               padding_of(node.attributes),
                                                               node.attributes.side, node.context);
                                     }};

/// Gives the length of the longest row. The limits are those of longest_row.
Result<int64_t> read_offsets(const char* op, const Region& offsets, int64_t limit, int64_t width) {
  TENON_TRY(check_view(op, "offsets", offsets, Device()));
  return longest_row(op, offsets, limit, width);
}

/// Inference checks the types, and gives all but the one size that depends on the offsets.
Status give_ragged(const SizedNode& node, const char* op, const TensorType& type, int axis,
                   int64_t size) {
  Dims shape = type.shape.raw();
  shape[axis] = size;
  return give(node, op, type.dtype, shape.span());
}

TensorType type_of(const Region& view) { return {view.dtype, view.shape}; }

Status infer_pad_ragged_node(const TypedNode& node) {
  return give_padded(node, "pad_ragged", infer_pad_ragged(node.inputs[0], node.inputs[1]));
}

Status prepare_pad_ragged(const SizedNode& node) {
  constexpr const char* kOp = "pad_ragged";
  const Region& values = node.inputs[0];
  const Result<TensorType> type = infer_pad_ragged(type_of(values), type_of(node.inputs[1]));
  TENON_TRY(type);
  TENON_TRY(check_padding(kOp, node.attributes, values.dtype));
  const Result<int64_t> longest = read_offsets(kOp, node.inputs[1], values.size(0), INT64_MAX);
  TENON_TRY(longest);
  return give_ragged(node, kOp, *type, 1, *longest);
}

constexpr OpRecord kPadRaggedRecord{
    .name = "PadRagged",
    .inputs = {2},
    .infer = infer_pad_ragged_node,
    .prepare = prepare_pad_ragged,
    .execute = [](const RunningNode& node) {
      return pad_ragged_into(node.outs[0], node.inputs[0], node.inputs[1],
                             padding_of(node.attributes), node.attributes.side, node.context);
    }};

Status infer_unpad_ragged_node(const TypedNode& node) {
  return give(node, infer_unpad_ragged(node.inputs[0], node.inputs[1]));
}

Status prepare_unpad_ragged(const SizedNode& node) {
  constexpr const char* kOp = "unpad_ragged";
  const Region& padded = node.inputs[0];
  const Region& offsets = node.inputs[1];
  const Result<TensorType> type = infer_unpad_ragged(type_of(padded), type_of(offsets));
  TENON_TRY(type);
  TENON_TRY(read_offsets(kOp, offsets, INT64_MAX, padded.size(1)));
  return give_ragged(node, kOp, *type, 0, Integers(offsets)[offsets.size(0) - 1]);
}

constexpr OpRecord kUnpadRaggedRecord{.name = "UnpadRagged",
                                      .inputs = {2},
                                      .infer = infer_unpad_ragged_node,
                                      .prepare = prepare_unpad_ragged,
                                      .execute = [](const RunningNode& node) {
                                        return unpad_ragged_into(
                                            node.outs[0], node.inputs[0], node.inputs[1],
                                            node.attributes.side, node.context);
                                      }};

Status infer_ragged_mask_node(const TypedNode& node) {
  return give(node, infer_ragged_mask(node.inputs[0], node.attributes.dtype));
}

Status prepare_ragged_mask(const SizedNode& node) {
  constexpr const char* kOp = "ragged_mask";
  const Result<TensorType> type = infer_ragged_mask(type_of(node.inputs[0]), node.attributes.dtype);
  TENON_TRY(type);
  const Result<int64_t> longest = read_offsets(kOp, node.inputs[0], INT64_MAX, INT64_MAX);
  TENON_TRY(longest);
  return give_ragged(node, kOp, *type, 1, *longest);
}

Status execute_ragged_mask(const RunningNode& node) {
  TENON_TRY(check_out_dtype("ragged_mask", node));
  return ragged_mask_into(node.outs[0], node.inputs[0], node.attributes.side, node.context);
}

constexpr OpRecord kRaggedMaskRecord{.name = "RaggedMask",
                                     .inputs = {1},
                                     .infer = infer_ragged_mask_node,
                                     .prepare = prepare_ragged_mask,
                                     .execute = execute_ragged_mask};

// ---- The table ----

template <const OpRecord&... kRecords>
constexpr std::array kTable{Op(kRecords.name, kRecords)...};

}  // namespace

std::span<const Op> ops() {
  return kTable<kCrcRecord, kFillRecord, kPowRecord, kPackRecord, kConcatRecord, kUnpackRecord,
                kSplitRecord, kConvertRecord, kCopyRecord, kCrcEachRecord, kCopyWithCrcRecord,
                kPackPaddedRecord, kPadRaggedRecord, kUnpadRaggedRecord, kRaggedMaskRecord>;
}

}  // namespace tenon
