#include "bench/cuda/operands.h"

#include <algorithm>
#include <iomanip>
#include <random>
#include <span>

namespace tenon::bench {
namespace {

/// Repeats a few thousand random values, which is quicker than drawing them all.
Tensor random_tensor(const Shape& shape, DType dtype, Bases bases, std::mt19937& random,
                     const Context& context) {
  const int64_t period = std::min<int64_t>(shape.numel(), 4099);
  Tensor values = empty(period, dtype).value();
  for (int64_t i = 0; i < period; ++i) {
    const auto drawn = static_cast<double>(random() % 256);
    double value = dtype == DType::kUInt8 ? drawn : 0.5 + drawn / 171;
    if (bases != Bases::kPositive && random() % 2 == 0)
      value = bases == Bases::kSigned ? -value : 0;
    fill(*values.select(0, i), value).value();
  }
  const Tensor rows =
      copy(*values.broadcast_to({shape.numel() / period + 1, period}), context).value();
  return copy(*rows.reshape(rows.shape().numel()).slice(0, 0, shape.numel()).reshape(shape),
              context)
      .value();
}

size_t bytes_of(const View& tensor) { return byte_size(tensor.shape(), tensor.dtype()).value(); }

void describe_view(std::ostream& out, const View& view, const Tensor& storage) {
  const auto list = [&](auto item) {
    for (int i = 0; i < view.shape().rank(); ++i) out << (i > 0 ? ", " : "") << item(i);
  };
  const auto skipped = static_cast<size_t>(static_cast<const std::byte*>(view.data()) -
                                           static_cast<const std::byte*>(storage.data()));
  out << R"({"dtype": ")" << view.dtype() << R"(", "storage": )" << storage.shape().numel()
      << R"(, "offset": )" << skipped / size_of(view.dtype()) << R"(, "shape": [)";
  list([&](int axis) { return view.shape()[axis]; });
  out << R"(], "strides": [)";
  list([&](int axis) { return view.strides()[static_cast<size_t>(axis)]; });
  out << "]}";
}

}  // namespace

Operands::Operands(const GpuCase& test, const Context& context) : test_(test), context_(context) {
  std::mt19937 random;
  for (const Layout& input : test.inputs) {
    const Bases bases = inputs_.empty() ? test.bases : Bases::kPositive;
    const DType dtype = test.op == "convert" && !inputs_.empty() ? DType::kFloat32 : test.dtype;
    storage_.push_back(random_tensor(input.storage, dtype, bases, random, context));
    inputs_.emplace_back(input.view(storage_.back()).value());
  }
  for (const Shape& shape : test.outputs) {
    const DType dtype =
        &shape == &test.outputs.back() ? test.result.value_or(test.dtype) : test.dtype;
    storage_.push_back(test.op == "shift" ? random_tensor(shape, dtype, test.bases, random, context)
                                          : *empty(shape, dtype, context));
    outputs_.push_back(storage_.back());
  }
}

void Operands::call() const {
  const auto run = [&]() -> Status {
    const std::string& op = test_.op;
    const MutableView& out = outputs_[0];
    if (op == "fill") return fill(out, 1, context_);
    if (op == "copy") return copy_into(out, inputs_[0], context_);
    if (op == "crc32c") return crc32c_into(out, inputs_[0], context_);
    if (op == "pack") return pack_into(out, inputs_, test_.axis, context_);
    if (op == "concat") return concat_into(out, inputs_, test_.axis, context_);
    if (op == "split") return split_into(outputs_, inputs_[0], test_.axis, context_);
    if (op == "pack_padded") return pack_padded_into(out, inputs_, 0, context_);
    if (op == "crc32c_each") return crc32c_each_into(out, inputs_, context_);
    if (op == "copy_with_crc32c") {
      const std::span copies(outputs_.data(), inputs_.size());
      return copy_with_crc32c(copies, inputs_, outputs_.back(), context_);
    }
    if (op == "convert") {
      return inputs_.size() == 1 ? convert_into(out, inputs_[0], context_)
                                 : convert_into(out, inputs_[0], inputs_[1], inputs_[2], context_);
    }
    if (op == "shift") {
      const int64_t size = out.shape()[test_.axis];
      return copy_into(*out.slice(test_.axis, 0, size - 1), *out.slice(test_.axis, 1, size),
                       context_);
    }
    if (!test_.offsets.empty()) {
      const View offsets = view(test_.offsets);
      if (op == "ragged_mask") return ragged_mask_into(out, offsets, Side::kStart, context_);
      return op == "pad_ragged"
                 ? pad_ragged_into(out, inputs_[0], offsets, 0, Side::kStart, context_)
                 : unpad_ragged_into(out, inputs_[0], offsets, Side::kStart, context_);
    }
    if (test_.exponent.has_value()) return pow_into(out, inputs_[0], *test_.exponent, context_);
    return pow_into(out, inputs_[0], inputs_[1], context_);
  };
  run().value();
}

uint32_t Operands::checksum() const {
  uint32_t crc = 0;
  for (const View out : outputs_) crc = crc32c_combine(crc, *crc32c(out, context_), bytes_of(out));
  return crc;
}

size_t Operands::traffic() const {
  size_t bytes = 0;
  for (const View& input : inputs_) bytes += bytes_of(input);
  for (const View out : outputs_) bytes += bytes_of(out);
  return test_.op == "shift" ? 2 * bytes : bytes;
}

void Operands::describe(std::ostream& out) const {
  constexpr const char* kBases[] = {"positive", "half zeros", "signed"};
  out << R"("name": )" << std::quoted(test_.name) << R"(, "target": )" << test_.target
      << R"(, "op": )" << std::quoted(test_.op) << R"(, "axis": )" << test_.axis << R"(, "bases": )"
      << std::quoted(kBases[static_cast<int>(test_.bases)]);
  if (test_.exponent.has_value()) out << R"(, "exponent": )" << *test_.exponent;
  size_t tensor = 0;
  const auto list = [&](const char* name, const auto& views) {
    out << ", " << std::quoted(name) << ": [";
    for (size_t i = 0; i < views.size(); ++i) {
      describe_view(out << (i > 0 ? ", " : ""), views[i], storage_[tensor++]);
    }
    out << "]";
  };
  list("inputs", inputs_);
  list("outputs", outputs_);
}

}  // namespace tenon::bench
