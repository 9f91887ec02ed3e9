// tenon itself, through its public calls.
#include "tenon/tenon.h"

#include <array>
#include <memory>
#include <stdexcept>

#include "bench/peers/peer.h"

namespace tenon::bench {
namespace {

template <class V>
std::vector<V> views_of(const std::vector<Array>& arrays) {
  std::vector<V> views;
  views.reserve(arrays.size());
  for (const Array& array : arrays) {
    views.push_back(view(array.data, array.dtype, Shape(array.shape), array.strides).value());
  }
  return views;
}

class Binder {
 public:
  explicit Binder(const Workload& workload)
      : call_(workload.call()),
        inputs_(views_of<View>(workload.inputs())),
        outs_(views_of<MutableView>(workload.outputs())),
        context_{.executor = workload.pool()} {}

  Call bind() const {
    if (call_.form == Form::kOpTable) return through_op_table();
    if (call_.form == Form::kWithViews) return making_views();
    switch (call_.op) {
      case Operator::kCrc:
        return checksum();
      case Operator::kFill:
        return filling(Scalar(call_.inputs[0].values.low));
      case Operator::kPow:
        if (call_.inputs[0].is_scalar) return power(Scalar(call_.inputs[0].values.low), inputs_[1]);
        if (call_.inputs[1].is_scalar) return power(inputs_[0], Scalar(call_.inputs[1].values.low));
        return power(inputs_[0], inputs_[1]);
      case Operator::kPack:
        return either_form<pack, pack_into>(inputs_, call_.axis);
      case Operator::kConcat:
        return either_form<concat, concat_into>(inputs_, call_.axis);
      case Operator::kUnpack:
        return writing<unpack_into>(outs_, inputs_[0], call_.axis);
      case Operator::kSplit:
        return writing<split_into>(outs_, inputs_[0], call_.axis);
      case Operator::kCopy:
        return either_form<copy, copy_into>(inputs_[0]);
      case Operator::kPackPadded:
        return padding();
      case Operator::kConvert:
        return conversion();
      case Operator::kCrcEach:
        return writing<crc32c_each_into>(outs_[0], inputs_);
      case Operator::kCopyWithCrc:
        return writing<copy_with_crc32c>(std::vector(outs_.begin(), outs_.end() - 1), inputs_,
                                         outs_.back());
      case Operator::kPadRagged:
      case Operator::kUnpadRagged:
        return ragged();
      case Operator::kShift: {
        const int64_t size = outs_[0].shape()[call_.axis];
        return writing<copy_into>(*outs_[0].slice(call_.axis, 0, size - 1),
                                  *outs_[0].slice(call_.axis, 1, size));
      }
    }
    throw std::logic_error("unknown operator");
  }

 private:
  template <auto kFunction, class... Argument>
  Call writing(const Argument&... arguments) const {
    return call_of([=, context = context_] { kFunction(arguments..., context).value(); });
  }

  template <auto kFunction, class... Argument>
  Call allocating(const Argument&... arguments) const {
    return allocating_call_of(
        [=, context = context_] {
          Result<Tensor> result = kFunction(arguments..., context);
          result.status().value();
          return result;
        },
        [out = outs_[0]](const Result<Tensor>& result) { copy_into(out, *result).value(); });
  }

  template <auto kAllocating, auto kInto, class... Argument>
  Call either_form(const Argument&... arguments) const {
    if (call_.form == Form::kAllocating) return allocating<kAllocating>(arguments...);
    return writing<kInto>(outs_[0], arguments...);
  }

  template <class Base, class Exponent>
  Call power(const Base& base, const Exponent& exponent) const {
    using Allocating = Result<Tensor> (*)(const Base&, const Exponent&, const Context&);
    using Into = Status (*)(const MutableView&, const Base&, const Exponent&, const Context&);
    return either_form<Allocating{pow}, Into{pow_into}>(base, exponent);
  }

  Call filling(const Scalar& value) const {
    using Full = Result<Tensor> (*)(const Shape&, const Scalar&, DType, const Context&);
    if (call_.form == Form::kInto) return writing<fill>(outs_[0], value);
    return allocating<Full{full}>(outs_[0].shape(), value, call_.dtype);
  }

  Call padding() const {
    using Allocating = Result<Tensor> (*)(ViewList, const Scalar&, const Context&);
    using Into = Status (*)(const MutableView&, ViewList, const Scalar&, const Context&);
    return either_form<Allocating{pack_padded}, Into{pack_padded_into}>(inputs_, Scalar(0));
  }

  Call conversion() const {
    using Plain = Status (*)(const MutableView&, const View&, const Context&);
    using Scaled =
        Status (*)(const MutableView&, const View&, const View&, const View&, const Context&);
    if (call_.form == Form::kAllocating) return allocating<convert>(inputs_[0], call_.dtype);
    if (inputs_.size() == 1) return writing<Plain{convert_into}>(outs_[0], inputs_[0]);
    return writing<Scaled{convert_into}>(outs_[0], inputs_[0], inputs_[1], inputs_[2]);
  }

  // Each call makes its views, since the sizes of a real batch change every time.
  Call ragged() const {
    return call_of([call = call_, input = inputs_[0], outs = outs_, context = context_] {
      const View offsets = view(call.offsets);
      const bool pads = call.op == Operator::kPadRagged;
      const Shape padded(call.offsets.size() - 1, pads ? outs[0].shape()[1] : input.shape()[1]);
      const Shape values(call.offsets.back());
      if (!pads) {
        return unpad_ragged_into(view(outs[0].data(), call.dtype, values),
                                 view(input.data(), call.dtype, padded), offsets, Side::kStart,
                                 context)
            .value();
      }
      pad_ragged_into(view(outs[0].data(), call.dtype, padded),
                      view(input.data(), call.dtype, values), offsets, 0, Side::kStart, context)
          .value();
      if (outs.size() == 1) return;
      ragged_mask_into(view(outs[1].data(), outs[1].dtype(), padded), offsets, Side::kStart,
                       context)
          .value();
    });
  }

  Call checksum() const {
    if (call_.form == Form::kInto) return writing<crc32c_into>(outs_[0], inputs_[0]);
    const MutableView out = outs_[0];
    auto* const crc = static_cast<uint32_t*>(out.data());
    if (call_.form == Form::kAllocating) {
      return call_of(
          [=, input = inputs_[0], context = context_] { *crc = crc32c(input, context).value(); });
    }
    return call_of([=, data = inputs_[0].data(), bytes = static_cast<size_t>(call_.bytes())] {
      *crc = crc32c(data, bytes);
    });
  }

  // As users get them: pack's inputs are rows of one tensor, and pack_padded's are vectors.
  Call making_views() const {
    const auto views = std::make_shared<std::vector<View>>();
    const MutableView out = outs_[0];
    if (call_.op == Operator::kPackPadded) {
      std::vector<std::span<const int64_t>> rows;
      rows.reserve(inputs_.size());
      for (const View& input : inputs_) rows.push_back(input.span<int64_t>().value());
      return call_of([=] {
        views->clear();
        for (const std::span<const int64_t> row : rows) views->push_back(view(row));
        pack_padded_into(out, *views, 0).value();
      });
    }
    const int64_t pitch = inputs_[1].span<int64_t>()->data() - inputs_[0].span<int64_t>()->data();
    const View matrix = view(inputs_[0].data(), call_.dtype, out.shape(), {pitch, 1}).value();
    return call_of([=] {
      views->clear();
      for (int64_t i = 0; i < matrix.shape()[0]; ++i) views->push_back(matrix.select(0, i).value());
      pack_into(out, *views).value();
    });
  }

  Call through_op_table() const {
    constexpr std::array kNames{"CRC32", "Fill", "Pow", "Pack", "Concat"};
    const Op* const op = find_op(kNames.at(static_cast<size_t>(call_.op)));
    std::vector<View> inputs = inputs_;
    if (call_.op == Operator::kFill) inputs.insert(inputs.begin(), view(call_.outputs[0].shape));
    return call_of([=, out = outs_[0], attributes = Attributes{call_.axis}, context = context_] {
      op->execute(out, inputs, attributes, context).value();
    });
  }

  const Case& call_;
  std::vector<View> inputs_;
  std::vector<MutableView> outs_;
  Context context_;
};

}  // namespace

Call bind_tenon(const Workload& workload) { return Binder(workload).bind(); }

}  // namespace tenon::bench
