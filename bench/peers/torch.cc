// PyTorch's C++ API, in inference mode, over the workload's own memory.
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/pad_sequence.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/split_with_sizes_copy.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/unbind_copy.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/api/include/torch/version.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "bench/peers/peer.h"

namespace tenon::bench {
namespace {

// Must come before PyTorch's first kernel, which reads the environment.
void configure() {
  if (held_to_avx2()) {
    setenv("ATEN_CPU_CAPABILITY", "avx2", 1);
    setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
  }
  // Idle OpenMP workers spin for 200 ms by default, on cores that the next contender needs.
  setenv("KMP_BLOCKTIME", "1", 1);
  static const c10::InferenceMode no_autograd;
}

// Few of PyTorch's kernels take wide unsigned integers, and signed ones give the same bits.
at::ScalarType scalar_type(DType dtype) {
  // clang-format off
  switch (dtype) {
    case DType::kInt8: return at::kChar;
    case DType::kUInt8: return at::kByte;
    case DType::kInt16: case DType::kUInt16: return at::kShort;
    case DType::kInt32: case DType::kUInt32: return at::kInt;
    case DType::kInt64: case DType::kUInt64: return at::kLong;
    case DType::kFloat16: return at::kHalf;
    case DType::kBFloat16: return at::kBFloat16;
    case DType::kFloat32: return at::kFloat;
    case DType::kFloat64: return at::kDouble;
    case DType::kComplex128: return at::kComplexDouble;
    default: return at::ScalarType::Undefined;
  }
  // clang-format on
}

Dims reversed_axes(const Array& array) {
  Dims axes;
  for (size_t axis = 0; axis < array.shape.size(); ++axis) {
    if (array.strides[axis] < 0) axes.push_back(static_cast<int64_t>(axis));
  }
  return axes;
}

bool is_reversed(const Array& array) { return !reversed_axes(array).empty(); }

// PyTorch has no negative strides, so a reversed axis comes out in memory order.
at::Tensor tensor_over(Array array) {
  for (const int64_t reversed : reversed_axes(array)) {
    const auto axis = static_cast<size_t>(reversed);
    array.data += (array.shape[axis] - 1) * array.strides[axis] * array.element_size();
    array.strides[axis] = -array.strides[axis];
  }
  return at::from_blob(array.data, array.shape, array.strides, scalar_type(array.dtype));
}

struct Arguments {
  explicit Arguments(const Workload& workload) : call(workload.call()) {
    for (const Array& input : workload.inputs()) {
      inputs.push_back(tensor_over(input));
      if (is_reversed(input)) {
        flips.push_back({inputs.size() - 1, inputs.back(), reversed_axes(input)});
      }
    }
    for (const Array& out : workload.outputs()) {
      outs.push_back(tensor_over(out));
      if (call.op == Operator::kSplit) split_sizes.push_back(outs.back().size(call.axis));
    }
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      if (call.inputs[i].is_scalar) number = inputs[i].item();
    }
    if (call.op != Operator::kPackPadded) return;
    for (const Piece& piece : workload.pieces()) windows.push_back(tensor_over(piece.to));
  }

  // Timed with each call, as a user of PyTorch would have to make these copies.
  void flip_inputs() {
    for (const Flip& flip : flips) inputs[flip.index] = flip.source.flip(flip.axes);
  }

  struct Flip {
    size_t index;
    at::Tensor source;
    Dims axes;
  };

  const Case& call;
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> outs;
  std::vector<Flip> flips;
  at::Scalar number;
  Dims split_sizes;
  std::vector<at::Tensor> windows;  // Where each input of pack_padded goes.
};

void run_into(Arguments& a) {
  at::Tensor& out = a.outs[0];
  switch (a.call.op) {
    case Operator::kFill:
      out.fill_(a.number);
      return;
    case Operator::kPow:
      a.call.inputs[0].is_scalar   ? at::pow_out(out, a.number, a.inputs[1])
      : a.call.inputs[1].is_scalar ? at::pow_out(out, a.inputs[0], a.number)
                                   : at::pow_out(out, a.inputs[0], a.inputs[1]);
      return;
    case Operator::kPack:
      at::stack_out(out, a.inputs, a.call.axis);
      return;
    case Operator::kConcat:
      at::cat_out(out, a.inputs, a.call.axis);
      return;
    case Operator::kUnpack:
      return at::unbind_copy_out(a.outs, a.inputs[0], a.call.axis);
    case Operator::kSplit:
      return at::split_with_sizes_copy_out(a.outs, a.inputs[0], a.split_sizes, a.call.axis);
    case Operator::kPackPadded:  // pad_sequence has no out= form, but this is what it does.
      out.fill_(0);
      for (size_t i = 0; i < a.inputs.size(); ++i) a.windows[i].copy_(a.inputs[i]);
      return;
    case Operator::kShift: {  // copy_ refuses, or garbles, tensors that overlap.
      const int64_t kept = out.size(a.call.axis) - 1;
      out.narrow(a.call.axis, 0, kept).copy_(out.narrow(a.call.axis, 1, kept).clone());
      return;
    }
    default:
      out.copy_(a.inputs[0]);
      if (a.inputs.size() == 3) at::addcmul_out(out, a.inputs[2], out, a.inputs[1]);
  }
}

at::Tensor run_allocating(const Arguments& a) {
  switch (a.call.op) {
    case Operator::kFill:
      return at::full(a.outs[0].sizes(), a.number, a.outs[0].options());
    case Operator::kPow:
      if (a.call.inputs[0].is_scalar) return at::pow(a.number, a.inputs[1]);
      if (a.call.inputs[1].is_scalar) return at::pow(a.inputs[0], a.number);
      return at::pow(a.inputs[0], a.inputs[1]);
    case Operator::kPack:
      return at::stack(a.inputs, a.call.axis);
    case Operator::kConcat:
      return at::cat(a.inputs, a.call.axis);
    case Operator::kPackPadded:
      return at::pad_sequence(a.inputs, /*batch_first=*/true);
    case Operator::kConvert:
      return a.inputs[0].to(a.outs[0].scalar_type(), false, true, at::MemoryFormat::Contiguous);
    default:
      return a.inputs[0].clone(at::MemoryFormat::Contiguous);
  }
}

std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.has_crc() || !call.offsets.empty() ||
      scalar_type(call.dtype) == at::ScalarType::Undefined || !workload.is_aligned() ||
      std::ranges::any_of(workload.outputs(), is_reversed)) {
    return std::nullopt;
  }
  configure();
  at::set_num_threads(call.threads);
  const auto arguments = std::make_shared<Arguments>(workload);
  if (call.form != Form::kAllocating) {
    return call_of([arguments] {
      arguments->flip_inputs();
      run_into(*arguments);
    });
  }
  return allocating_call_of(
      [arguments] {
        arguments->flip_inputs();
        return run_allocating(*arguments);
      },
      [arguments](const at::Tensor& result) { arguments->outs[0].copy_(result); });
}

std::string version() {
  configure();
  return TORCH_VERSION ", " + at::get_cpu_capability();
}

const PeerRegistration kRegistration({"PyTorch", version, bind});

}  // namespace
}  // namespace tenon::bench
