// The op table as C functions, for op_table.py, which has a twin of each struct here.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tenon/tenon.h"

using namespace tenon;

// NOLINTBEGIN(misc-use-internal-linkage): the exported functions take these.
struct Entry {
  enum Kind : int64_t { kNothing, kNumber, kSymbol } kind;
  int64_t number;
};

struct Operand {
  const char* dtype;
  void* data;    // Dense.
  int64_t rank;  // -1 if it is unknown.
  Entry dims[kMaxRank];
  size_t value_count;
  Entry values[PartialValues::kCapacity];
};

struct Node {
  const char* op;
  int64_t axis;
  const int64_t* sizes;
  size_t size_count;
  const Operand* inputs;
  size_t input_count;
  Operand* results;
  size_t result_count;
};
// NOLINTEND(misc-use-internal-linkage)

namespace {

std::vector<PartialInt> from_entries(const Entry* entries, size_t count) {
  std::vector<PartialInt> items(count);
  for (size_t i = 0; i < count; ++i) {
    const auto [kind, number] = entries[i];
    if (kind == Entry::kNumber) items[i] = number;
    if (kind == Entry::kSymbol) items[i] = symbol(static_cast<uint32_t>(number));
  }
  return items;
}

void to_entries(const PartialValues& items, Entry* entries) {
  for (size_t i = 0; i < items.size(); ++i) {
    const PartialInt item = items[i];
    const Entry::Kind known = item.is_symbol() ? Entry::kSymbol : Entry::kNumber;
    entries[i] = {item == kUnknown ? Entry::kNothing : known, item.number()};
  }
}

TensorType type_of(const Operand& operand) {
  int index = 0;
  while (index < 255 && name_of(static_cast<DType>(index)) != operand.dtype) ++index;
  return {static_cast<DType>(index),
          operand.rank < 0 ? PartialShape::unknown_rank()
                           : from_entries(operand.dims, static_cast<size_t>(operand.rank)),
          from_entries(operand.values, operand.value_count)};
}

void describe(const TensorType& type, Operand& operand) {
  operand.dtype = name_of(type.dtype).data();
  operand.rank = type.shape.has_rank() ? std::ssize(type.shape.dims()) : -1;
  to_entries(type.shape, operand.dims);
  operand.value_count = type.values.size();
  to_entries(type.values, operand.values);
}

std::vector<MutableView> views_of(const Operand* operands, size_t count) {
  std::vector<MutableView> views(count);
  for (size_t i = 0; i < count; ++i) {
    const TensorType type = type_of(operands[i]);
    views[i] = MutableView(operands[i].data, type.dtype, type.shape.dims(), Device());
  }
  return views;
}

Attributes attributes_of(const Node& node) {
  return {.axis = static_cast<int>(node.axis), .sizes = {node.sizes, node.size_count}};
}

/// Empty on success. It lasts until the next call.
const char* message_of(const Status& status) {
  static std::string message;
  message = status.message();
  return message.c_str();
}

/// Takes a step `repeats` times, and sets `seconds` to the time that they took.
template <class Step>
const char* timed(int repeats, double& seconds, Step step) {
  Status status;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) status = step();
  seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return message_of(status);
}

}  // namespace

extern "C" {

const char* validate_node(const Node& node, int repeats, double& seconds) {
  const Op& op = *find_op(node.op);
  const Attributes attributes = attributes_of(node);
  std::vector<TensorType> inputs(node.input_count);
  std::ranges::transform(std::span(node.inputs, node.input_count), inputs.begin(), type_of);
  std::vector<TensorType> results(node.result_count);
  const char* const message =
      timed(repeats, seconds, [&] { return op.validate_all(results, inputs, attributes); });
  for (size_t i = 0; i < results.size(); ++i) describe(results[i], node.results[i]);
  return message;
}

const char* prepare_node(const Node& node) {
  std::vector<TensorSpec> specs(node.result_count);
  const Status status = find_op(node.op)->prepare_all(
      specs, views_of(node.inputs, node.input_count), attributes_of(node));
  for (size_t i = 0; i < specs.size(); ++i) {
    describe({specs[i].dtype, specs[i].shape}, node.results[i]);
  }
  return message_of(status);
}

const char* execute_node(const Node& node, int repeats, double& seconds) {
  const Op& op = *find_op(node.op);
  const std::vector<MutableView> outs = views_of(node.results, node.result_count);
  const std::vector<MutableView> inputs = views_of(node.inputs, node.input_count);
  return timed(repeats, seconds,
               [&] { return op.execute_all(outs, inputs, attributes_of(node), {}); });
}
}
