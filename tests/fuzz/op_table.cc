// Any views of one buffer, aliased or not: an operator either writes nothing, or writes to its
// outputs alone what it gives for separate, dense copies of its inputs.
#include "fuzz/input.h"

namespace tenon::test {
namespace {

constexpr size_t kMemory = 2048;

Result<MutableView> place(Bytes& memory, DType dtype, const Shape& shape, Input& input) {
  std::byte* const first = &memory[input.byte() * (kMemory / 256)];
  const uint8_t layout = input.byte();
  const MutableView dense(first + (layout < 248 ? 0 : layout % 8), dtype, shape, Device());
  Result<MutableView> placed =
      view(dense.data(), dtype, shape,
           layout % 2 == 0 ? dense.strides() : List<int64_t>(input.numbers(shape.dims().size())));
  TENON_TRY(placed);
  if (!can_visit(*placed, memory)) return Status(Code::kInvalidArgument, "not in the buffer");
  return placed;
}

}  // namespace

void fuzz(Input& input) {
  const Op& op = ops()[input.byte() % ops().size()];
  const Attributes attributes{input.axis()};
  Bytes memory(kMemory);
  std::vector<View> inputs(input.byte() % 5U);
  std::vector<TensorType> types;
  for (View& each : inputs) {
    const DType dtype = input.dtype();
    const Shape shape = input.sizes();
    const Result<MutableView> placed = place(memory, dtype, shape, input);
    if (!placed.ok()) return;
    each = *placed;
    types.push_back({dtype, shape});
    Bytes values(*byte_size(shape, dtype));
    for (size_t i = 0; i < std::min<size_t>(values.size(), 16); ++i) {
      values[i] = std::byte{input.byte()};
    }
    scatter(static_cast<std::byte*>(placed->data()), each, values);
  }

  std::vector<TensorSpec> specs((input.byte() + 1U) % 4U);
  if (!op.prepare_all(specs, inputs, attributes).ok()) return;
  std::vector<TensorType> results(specs.size());
  require(op.validate_all(results, types, attributes).ok(), "what can be prepared is valid");
  std::vector<MutableView> outs;
  std::vector<Tensor> apart;
  for (const TensorSpec& spec : specs) {
    const Result<MutableView> out = place(memory, spec.dtype, spec.shape, input);
    if (!out.ok()) return;
    outs.push_back(*out);
    apart.push_back(*copy(*out));
  }

  std::vector<Tensor> copies(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) copies[i] = *copy(inputs[i]);
  const Status status_apart = op.execute_all(apart, copies, attributes, {});
  Bytes expected = memory;
  if (op.execute_all(outs, inputs, attributes, {}).ok()) {
    require(status_apart.ok(), "copies of the inputs are accepted too");
    for (size_t i = 0; i < outs.size(); ++i) {
      scatter(expected.data() + (static_cast<std::byte*>(outs[i].data()) - memory.data()), outs[i],
              gather(apart[i]));
    }
  }
  require(memory == expected, "only the outputs change, and only on success");
}

}  // namespace tenon::test
