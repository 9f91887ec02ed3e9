#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "bench/cases/pow_inputs.h"
#include "bench/cases/row.h"

namespace tenon::bench {
namespace {

// Uses none of the standard distributions, which differ from one library to the next. For the same
// reason no two draws are arguments of one call.
class Random {
 public:
  explicit Random(std::seed_seq&& seeds) : engine_(seeds) {}

  size_t below(size_t count) { return engine_() % count; }
  bool one_in(size_t count) { return below(count) == 0; }

  /// From 1 to `most`, as often from each octave.
  int64_t size_up_to(int64_t most) {
    const double share = static_cast<double>(engine_() >> 11) * 0x1p-53;
    return std::min(most, static_cast<int64_t>(std::pow(static_cast<double>(most + 1), share)));
  }

  template <class T, size_t kCount>
  T pick(const std::array<T, kCount>& choices) {
    return choices[below(kCount)];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

class CaseMaker {
 public:
  CaseMaker(uint64_t seed, int64_t index, int64_t max_bytes)
      : random_({seed, seed >> 32, static_cast<uint64_t>(index)}),
        op_(static_cast<Operator>(index % (static_cast<int>(Operator::kShift) + 1))),
        dtype_(draw_dtype()),
        form_(draw_form()),
        elements_(draw_elements(max_bytes)) {}

  Case make() {
    Case call = make_call().as(form_);
    if (op_ != Operator::kCrc && op_ <= Operator::kConvert && form_ != Form::kAllocating &&
        random_.one_in(3)) {
      for (Operand& out : call.outputs) out = any_layout(out.shape, false).times(out.count);
    }
    if (form_ != Form::kPointer && random_.one_in(4)) call.threads = 2;
    return call;
  }

 private:
  DType draw_dtype() {
    if (op_ == Operator::kPow) {
      return random_.one_in(3) ? DType::kFloat32 : random_.pick(kPowDTypes);
    }
    if (op_ == Operator::kConvert)
      return random_.pick(std::array{DType::kFloat16, DType::kBFloat16, DType::kFloat32,
                                     DType::kFloat32, DType::kFloat64});
    if (op_ == Operator::kPadRagged || op_ == Operator::kUnpadRagged) {
      return random_.pick(std::array{DType::kUInt8, DType::kInt32, DType::kInt64});
    }
    return random_.pick(std::array{DType::kUInt8, DType::kUInt8, DType::kFloat16, DType::kFloat32,
                                   DType::kFloat32, DType::kInt32, DType::kInt64,
                                   DType::kComplex128});
  }

  Form draw_form() {
    if (op_ == Operator::kUnpack || op_ == Operator::kSplit || op_ > Operator::kConvert)
      return Form::kInto;
    if (op_ == Operator::kCrc && random_.one_in(4)) return Form::kPointer;
    if (has_table_entry(op_) && random_.one_in(5)) return Form::kOpTable;
    return random_.one_in(3) ? Form::kAllocating : Form::kInto;
  }

  int64_t draw_elements(int64_t max_bytes) {
    const int64_t most = std::max(max_bytes / static_cast<int64_t>(size_of(dtype_)), int64_t{1});
    const auto count = static_cast<uint64_t>(random_.size_up_to(most));
    return static_cast<int64_t>(random_.one_in(4) ? std::bit_floor(count) : count);
  }

  // Has no more than this many elements.
  Dims any_shape(int64_t elements, size_t most_axes = 8) {
    const size_t rank = random_.one_in(8) ? random_.below(most_axes) + 1 : random_.below(3) + 1;
    const bool powers_of_two = std::has_single_bit(static_cast<uint64_t>(elements));
    Dims shape;
    while (shape.size() + 1 < rank) {
      const auto most = static_cast<int64_t>(std::sqrt(static_cast<double>(elements)));
      const auto size = static_cast<uint64_t>(random_.size_up_to(most));
      shape.push_back(static_cast<int64_t>(powers_of_two ? std::bit_floor(size) : size));
      elements /= shape.back();
    }
    shape.push_back(elements);
    random_.shuffle(shape);
    return shape;
  }

  Dims transposed_strides(const Dims& shape) {
    std::vector<size_t> order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    Dims strides(shape.size());
    int64_t stride = 1;
    for (const size_t axis : order) {
      strides[axis] = stride;
      stride *= shape[axis];
    }
    return strides;
  }

  Dims sliced_strides(Dims shape, size_t axis) {
    const bool every_other = random_.one_in(3);
    shape[axis] += every_other ? shape[axis] : random_.size_up_to(shape[axis]);
    Dims strides = dense(shape).strides;
    if (every_other) strides[axis] *= 2;
    return strides;
  }

  Operand any_layout(const Dims& shape, bool may_broadcast = true) {
    Operand operand = dense(shape);
    const size_t axis = random_.below(shape.size());
    const size_t layout = form_ == Form::kPointer ? 0 : random_.below(10);
    if (layout == 4 || layout == 5) operand.strides = sliced_strides(shape, axis);
    if (layout == 6 || layout == 7) operand.strides = transposed_strides(shape);
    if (layout == 8) operand.strides[axis] *= -1;
    if (layout == 9 && may_broadcast) {
      Dims stored = shape;
      stored[axis] = 1;
      operand.strides = dense(stored).strides;
      operand.strides[axis] = 0;
    }
    if (random_.one_in(3)) {
      const size_t unit = op_ != Operator::kPow && random_.one_in(5) ? 1 : size_of(dtype_);
      operand.offset = static_cast<int64_t>(random_.below(64 / unit) * unit);
    }
    return operand;
  }

  Operand any_operand() { return any_layout(any_shape(elements_)); }

  Case make_pow() {
    const Operand full = any_operand();
    Dims smaller = full.shape;
    smaller[random_.below(smaller.size())] = 1;
    const size_t kind = random_.below(form_ == Form::kOpTable ? 3 : 6);
    if (kind < 3) {
      return ordinary_pow_case(dtype_, full, any_layout(kind == 0 ? smaller : full.shape));
    }
    if (kind == 3) return ordinary_pow_case(dtype_, scalar(is_float(dtype_) ? 2.5 : 3), full);
    const double exponent = is_float(dtype_)
                                ? random_.pick(std::array{2.25, -1.75, 2., 3., .5, -1.})
                                : random_.pick(std::array{2., 3., 7., 20.});
    return ordinary_pow_case(dtype_, full, scalar(exponent));
  }

  int64_t draw_input_count() {
    return random_.size_up_to(std::min(elements_, int64_t{random_.one_in(4) ? 4096 : 16}));
  }

  Case make_pack() {
    const int64_t count = draw_input_count();
    const Operand input = any_layout(any_shape(elements_ / count, 7), op_ == Operator::kPack);
    const auto axis = static_cast<int>(random_.below(input.shape.size() + 1));
    return pack_case(dtype_, input.times(count), axis);
  }

  // Up to four runs of inputs, each with its own size along `axis` and its own layout.
  std::vector<Operand> ragged(const Dims& largest, size_t axis, int64_t count) {
    std::vector<Operand> inputs;
    Dims shape = largest;
    for (int64_t runs = std::min(count, random_.size_up_to(4)); runs > 0; --runs) {
      inputs.push_back(any_layout(shape, op_ != Operator::kSplit).times(count / runs));
      count -= inputs.back().count;
      shape[axis] = random_.size_up_to(largest[axis]);
    }
    return inputs;
  }

  Case make_concat() {
    const int64_t count = draw_input_count();
    const Dims shape = any_shape(elements_ / count);
    const size_t axis = random_.below(shape.size());
    return concat_case(dtype_, ragged(shape, axis, count), static_cast<int>(axis));
  }

  Case make_pack_padded() {
    const int64_t count = draw_input_count();
    return pack_padded_case(dtype_, ragged(any_shape(elements_ / count, 7), 0, count));
  }

  Case make_conversion() {
    // PyTorch rounds twice from float64 to 16 bits, and on the way to a scaled 16-bit result.
    const bool is_wide = size_of(dtype_) > 2;
    const DType from = random_.pick(std::array{DType::kUInt8, DType::kInt32, DType::kInt64,
                                               DType::kFloat16, DType::kBFloat16, DType::kFloat32,
                                               is_wide ? DType::kFloat64 : DType::kFloat32});
    Operand input = any_operand();
    input.offset &= -8;
    if (!is_wide || from == DType::kFloat64 || form_ == Form::kAllocating || random_.one_in(2))
      return convert_case(dtype_, from, input);
    Dims factors = input.shape;
    for (int64_t& size : factors) size = random_.one_in(3) ? size : 1;
    return convert_case(dtype_, from, input, {dense(factors), dense(factors)});
  }

  std::vector<Operand> any_list() {
    const int64_t count = draw_input_count();
    return ragged(any_shape(elements_ / count), 0, count);
  }

  Case make_ragged(bool may_mask) {
    const int64_t width = random_.size_up_to(std::min<int64_t>(elements_, 4096));
    Dims lengths(static_cast<size_t>(elements_ / width), width);
    for (size_t i = 1; i < lengths.size(); ++i)
      lengths[i] = static_cast<int64_t>(random_.below(static_cast<size_t>(width) + 1));
    if (!may_mask || random_.one_in(2)) return pad_ragged_case(dtype_, lengths);
    return pad_ragged_case(dtype_, lengths, random_.one_in(2) ? DType::kUInt8 : dtype_);
  }

  Case make_shift() {
    Dims shape = any_shape(elements_);
    const size_t axis = random_.below(shape.size());
    shape[axis] = std::max<int64_t>(shape[axis], 2);
    return shift_case(dtype_, shape, static_cast<int>(axis));
  }

  Case make_call() {
    switch (op_) {
      case Operator::kCrc:
        return crc_case(dtype_, any_operand());
      case Operator::kFill: {
        const Dims shape = any_shape(elements_);
        const Operand out = form_ == Form::kAllocating ? dense(shape) : any_layout(shape, false);
        return fill_case(dtype_, out, random_.one_in(3) ? 0 : 7);
      }
      case Operator::kPow:
        return make_pow();
      case Operator::kPack:
        return make_pack();
      case Operator::kConcat:
        return make_concat();
      case Operator::kUnpack:
        return undo(make_pack());
      case Operator::kSplit:
        return undo(make_concat());
      case Operator::kCopy:
        return copy_case(dtype_, any_operand());
      case Operator::kPackPadded:
        return make_pack_padded();
      case Operator::kConvert:
        return make_conversion();
      case Operator::kCrcEach:
        return crc_each_case(dtype_, any_list());
      case Operator::kCopyWithCrc:
        return copy_with_crc_case(dtype_, any_list());
      case Operator::kPadRagged:
        return make_ragged(true);
      case Operator::kUnpadRagged:
        return undo(make_ragged(false));
      default:
        return make_shift();
    }
  }

  Random random_;
  Operator op_;
  DType dtype_;
  Form form_;
  int64_t elements_;
};

}  // namespace

std::vector<Row> random_rows(uint64_t seed, int64_t count, int64_t max_bytes) {
  std::vector<Row> rows;
  for (int64_t i = 0; i < count; ++i) {
    const Case call = CaseMaker(seed, i, max_bytes).make();
    rows.push_back({"sweep/" + std::string(name_of(call.op)) + "/" + std::to_string(i), call});
  }
  return rows;
}

}  // namespace tenon::bench
