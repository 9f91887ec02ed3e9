#include "bench/case.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <sstream>
#include <utility>

namespace tenon::bench {
namespace {

int64_t total_count(const std::vector<Operand>& operands) {
  int64_t count = 0;
  for (const Operand& operand : operands) count += operand.count;
  return count;
}

// Aligns the shapes at their last axes.
Dims largest_sizes(const std::vector<Operand>& operands) {
  Dims largest;
  for (const Operand& operand : operands) {
    while (largest.size() < operand.shape.size()) largest.insert(largest.begin(), 0);
    std::transform(operand.shape.rbegin(), operand.shape.rend(), largest.rbegin(), largest.rbegin(),
                   [](int64_t a, int64_t b) { return std::max(a, b); });
  }
  return largest;
}

void write(std::ostream& line, const Dims& dims) {
  for (size_t i = 0; i < dims.size(); ++i) line << (i == 0 ? "" : ",") << dims[i];
}

void write(std::ostream& line, const Operand& operand) {
  if (operand.is_scalar) {
    line << operand.values.low;
    return;
  }
  if (operand.count > 1) line << operand.count << "x";
  if (operand.dtype) line << short_name(*operand.dtype);
  write(line << "[", operand.shape);
  line << "]";
  if (operand.strides != dense(operand.shape).strides) {
    write(line << ":(", operand.strides);
    line << ")";
  }
  if (operand.offset != 0) line << "+" << operand.offset;
}

void write(std::ostream& line, const std::vector<Operand>& operands) {
  constexpr size_t kShown = 4;
  for (size_t i = 0; i < std::min(operands.size(), kShown); ++i) write(line << " ", operands[i]);
  if (operands.size() > kShown) line << " ...(" << total_count(operands) << " in all)";
}

}  // namespace

Operand Operand::times(int64_t repeats) const {
  Operand result = *this;
  result.count = repeats;
  return result;
}

Operand Operand::holding(const Values& contents) const {
  Operand result = *this;
  result.values = contents;
  return result;
}

Operand Operand::misaligned(int64_t bytes) const {
  Operand result = *this;
  result.offset = bytes;
  return result;
}

Operand Operand::of(DType own) const {
  Operand result = *this;
  result.dtype = own;
  return result;
}

Operand strided(const Dims& shape, const Dims& strides) { return {shape, strides}; }

Operand dense(const Dims& shape) {
  Dims strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies());
  return strided(shape, strides);
}

Operand column_major(const Dims& shape) {
  Dims strides(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), int64_t{1}, std::multiplies());
  return strided(shape, strides);
}

Operand scalar(double value) {
  Operand result = dense({}).holding({Values::kReal, value, value});
  result.is_scalar = true;
  return result;
}

Case Case::as(Form way) const {
  Case result = *this;
  result.form = way;
  return result;
}

Case Case::on_threads(int count) const {
  Case result = *this;
  result.threads = count;
  return result;
}

int64_t Case::elements() const {
  if (op == Operator::kPadRagged) return product(outputs[0].shape);
  int64_t total = 0;
  for (const Operand& operand : has_crc() ? inputs : outputs) {
    total += operand.count * product(operand.shape);
  }
  return total;
}

int64_t Case::bytes() const {
  const size_t other = size_of(op == Operator::kConvert ? inputs[0].dtype.value_or(dtype) : dtype);
  return elements() * static_cast<int64_t>(size_of(dtype) + other) / 2;
}

Case crc_case(DType dtype, const Operand& input) {
  return {Operator::kCrc, dtype, {input}, {dense({}).of(DType::kUInt32)}};
}

Case fill_case(DType dtype, const Operand& out, double value) {
  return {Operator::kFill, dtype, {scalar(value)}, {out}};
}

Case pow_case(DType dtype, const Operand& base, const Operand& exponent) {
  return {Operator::kPow, dtype, {base, exponent}, {dense(largest_sizes({base, exponent}))}};
}

Case copy_case(DType dtype, const Operand& input) {
  return {Operator::kCopy, dtype, {input}, {dense(input.shape)}};
}

Case pack_case(DType dtype, const Operand& inputs, int axis) {
  Dims shape = inputs.shape;
  shape.insert(shape.begin() + axis, inputs.count);
  return {Operator::kPack, dtype, {inputs}, {dense(shape)}, axis};
}

Case concat_case(DType dtype, const std::vector<Operand>& inputs, int axis) {
  const auto at = static_cast<size_t>(axis);
  Dims shape = inputs[0].shape;
  shape[at] = 0;
  for (const Operand& input : inputs) shape[at] += input.count * input.shape[at];
  return {Operator::kConcat, dtype, inputs, {dense(shape)}, axis};
}

Case pack_padded_case(DType dtype, const std::vector<Operand>& inputs) {
  Dims shape = largest_sizes(inputs);
  shape.insert(shape.begin(), total_count(inputs));
  return {Operator::kPackPadded, dtype, inputs, {dense(shape)}};
}

Case convert_case(DType to, DType from, const Operand& input, const std::vector<Operand>& factors) {
  Case call{Operator::kConvert,
            to,
            {input.of(from).holding({Values::kReal, 0, 100})},
            {dense(input.shape)}};
  if (detail::traits_of(from).family != detail::Family::kFloat)
    call.inputs[0].values.kind = Values::kWhole;
  if (factors.empty()) return call;
  // A power of two, so that peers without a fused multiply-add get the same bits.
  const DType arithmetic =
      to == DType::kFloat64 || from == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
  call.inputs.push_back(factors[0].of(arithmetic).holding({Values::kReal, 0x1p-6, 0x1p-6}));
  call.inputs.push_back(factors[1].of(arithmetic).holding({Values::kWhole, -3, -1}));
  return call;
}

Case crc_each_case(DType dtype, const std::vector<Operand>& inputs) {
  return {Operator::kCrcEach, dtype, inputs, {dense({total_count(inputs)}).of(DType::kUInt32)}};
}

Case copy_with_crc_case(DType dtype, const std::vector<Operand>& inputs) {
  Case call = crc_each_case(dtype, inputs);
  call.op = Operator::kCopyWithCrc;
  for (const Operand& input : inputs)
    call.outputs.insert(call.outputs.end() - 1, dense(input.shape).times(input.count));
  return call;
}

Case pad_ragged_case(DType dtype, const Dims& lengths, std::optional<DType> mask) {
  Dims offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  const Operand padded = dense({std::ssize(lengths), std::ranges::max(lengths)});
  Case call{Operator::kPadRagged, dtype, {dense({offsets.back()})}, {padded}};
  if (mask) call.outputs.push_back(padded.of(*mask));
  call.offsets = offsets;
  return call;
}

Case shift_case(DType dtype, const Dims& shape, int axis) {
  return {Operator::kShift, dtype, {dense(shape)}, {dense(shape)}, axis};
}

Case undo(Case join) {
  join.op = join.op == Operator::kPadRagged ? Operator::kUnpadRagged
            : join.op == Operator::kPack    ? Operator::kUnpack
                                            : Operator::kSplit;
  std::swap(join.inputs, join.outputs);
  return join;
}

int64_t product(const Dims& dims) {
  return std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
}

std::string_view name_of(Operator op) {
  constexpr std::array kNames{"crc",      "fill",     "pow",        "pack",         "concat",
                              "unpack",   "split",    "copy",       "pack_padded",  "convert",
                              "crc_each", "copy_crc", "pad_ragged", "unpad_ragged", "shift"};
  return kNames[static_cast<size_t>(op)];
}

std::string short_name(DType dtype) {
  const std::string_view name = tenon::name_of(dtype);
  return std::string(name.substr(0, dtype == DType::kBFloat16 ? 2 : 1)) +
         std::to_string(8 * size_of(dtype));
}

std::string size_name(int64_t bytes) {
  if (bytes % kMiB == 0) return std::to_string(bytes / kMiB) + "MiB";
  if (bytes % kKiB == 0) return std::to_string(bytes / kKiB) + "KiB";
  return std::to_string(bytes) + "B";
}

std::string describe(const Case& call) {
  constexpr std::array kForms{"into", "allocating", "op table", "pointer", "with views"};
  std::ostringstream line;
  line << name_of(call.op) << " " << short_name(call.dtype) << " "
       << kForms[static_cast<size_t>(call.form)];
  if (call.axis != 0) line << ", axis " << call.axis;
  if (call.threads != 1) line << ", " << call.threads << " threads";
  write(line << ":", call.inputs);
  if (call.op != Operator::kCrc && call.op != Operator::kCrcEach)
    write(line << " ->", call.outputs);
  return line.str();
}

}  // namespace tenon::bench
