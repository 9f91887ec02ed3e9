// A small interpreter over the op table. It validates Fill -> Pow -> Pack -> CRC32 once, with a
// symbol for the batch size, and then runs it in an arena for whatever batch arrives.
#include <tenon/tenon.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <memory_resource>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/// Values are numbered in order: the graph's inputs, then each node's result.
struct Node {
  std::string op;
  std::vector<size_t> inputs;
  tenon::Attributes attributes = {};
};
using Graph = std::vector<Node>;

const tenon::Op& op_of(const Node& node) {
  const tenon::Op* const op = tenon::find_op(node.op);
  if (op == nullptr) throw std::invalid_argument("no operator is named " + node.op);
  return *op;
}

template <class Value>
std::vector<Value> inputs_of(const Node& node, const std::vector<Value>& values) {
  std::vector<Value> inputs;
  inputs.reserve(node.inputs.size());
  for (const size_t index : node.inputs) inputs.push_back(values.at(index));
  return inputs;
}

tenon::Status validate(const Graph& graph, std::vector<tenon::TensorType> types) {
  for (const Node& node : graph) {
    const auto type = op_of(node).validate(inputs_of(node, types), node.attributes);
    TENON_TRY(type);
    std::cout << "  " << node.op << " gives " << *type << '\n';
    types.push_back(*type);
  }
  return {};
}

/// Returns the last node's result, which lives in `arena`.
tenon::Result<tenon::Tensor> run(const Graph& graph, std::vector<tenon::View> values,
                                 std::pmr::memory_resource& arena) {
  const tenon::Context context{.memory = &arena};
  std::vector<tenon::Tensor> results;
  for (const Node& node : graph) {
    const tenon::Op& op = op_of(node);
    const std::vector<tenon::View> inputs = inputs_of(node, values);
    const auto spec = op.prepare(inputs, node.attributes);
    TENON_TRY(spec);
    auto out = tenon::empty(spec->shape, spec->dtype, context);
    TENON_TRY(out);
    TENON_TRY(op.execute(*out, inputs, node.attributes, context));
    values.push_back(*out);
    results.push_back(*std::move(out));
  }
  return std::move(results.back());
}

}  // namespace

int main() try {
  using tenon::DType;
  constexpr tenon::PartialInt kBatch = tenon::symbol(0);

  // Pairs each element of x with its square, and checksums the pairs.
  enum Value : size_t { kX, kDims, kPower, kExponents, kSquares, kPairs };
  const Graph graph = {{"Fill", {kDims, kPower}},
                       {"Pow", {kX, kExponents}},
                       {"Pack", {kX, kSquares}, {.axis = -1}},
                       {"CRC32", {kPairs}}};

  const tenon::TensorType dims_type{.dtype = DType::kInt64, .shape = {2}, .values = {kBatch, 4}};
  for (const int width : {4, 5}) {
    const tenon::TensorType x_type{DType::kFloat32, {kBatch, width}};
    std::cout << "validate with x " << x_type << '\n';
    const tenon::Status status = validate(graph, {x_type, dims_type, {DType::kFloat32, {}}});
    std::cout << "  " << status << '\n';
  }

  std::array<std::byte, 4096> storage;
  for (const int64_t batch : {1, 3, 100}) {
    std::pmr::monotonic_buffer_resource arena(storage.data(), storage.size(),
                                              std::pmr::null_memory_resource());
    const tenon::Tensor x = tenon::full({batch, 4}, 1.5, DType::kFloat32).value();
    const std::array<int64_t, 2> dims = {batch, 4};
    const float power = 2;
    const auto checksum = run(graph, {x, tenon::view(dims), tenon::view(&power, {})}, arena);
    std::cout << "run with batch " << batch << ": ";
    if (checksum.ok()) {
      std::cout << *checksum << '\n';
    } else {
      std::cout << checksum.status() << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
