#include "bench/cuda/cases.h"

namespace tenon::bench {
namespace {

using Out = const MutableView&;
using Inputs = const std::vector<View>&;

constexpr int64_t kBytes = int64_t{256} << 20;
constexpr int64_t kFloats = kBytes / 4;

std::vector<Shape> times(size_t count, const Shape& shape) {
  std::vector<Shape> shapes(count, shape);
  return shapes;
}

GpuCase::Call packing(int axis) {
  return [axis](Out out, Inputs in, const Context& gpu) { return pack_into(out, in, axis, gpu); };
}

GpuCase::Call concatenating(int axis) {
  return [axis](Out out, Inputs in, const Context& gpu) { return concat_into(out, in, axis, gpu); };
}

GpuCase::Call raising_to(double y) {
  return [y](Out out, Inputs in, const Context& gpu) { return pow_into(out, in[0], y, gpu); };
}

GpuCase pow_of_tensors(const char* name, DType dtype) {
  const Shape shape = kBytes / static_cast<int64_t>(size_of(dtype));
  return {name, dtype, times(2, shape), shape,
          [](Out out, Inputs in, const Context& gpu) { return pow_into(out, in[0], in[1], gpu); }};
}

GpuCase padded_sequences() {
  std::vector<Shape> lengths;
  for (int i = 1; i <= 64; ++i) lengths.emplace_back(8 * i);
  return {"pack_padded/i64/64_ragged",
          DType::kInt64,
          lengths,
          {64, 512},
          [](Out out, Inputs in, const Context& gpu) { return pack_padded_into(out, in, 0, gpu); }};
}

}  // namespace

std::vector<GpuCase> gpu_cases() {
  constexpr DType kF32 = DType::kFloat32;
  constexpr DType kU8 = DType::kUInt8;
  constexpr int64_t kRows = kFloats / 16;
  const auto fill_ones = [](Out out, Inputs, const Context& gpu) { return fill(out, 1, gpu); };
  const auto checksum = [](Out out, Inputs in, const Context& gpu) {
    return crc32c_into(out, in[0], gpu);
  };
  const auto transpose = [](Out out, Inputs in, const Context& gpu) {
    return copy_into(out, *in[0].permute({1, 0}), gpu);
  };
  return {
      {"fill/f32/256MiB", kF32, {}, kFloats, fill_ones},
      {"crc/u8/256MiB", kU8, times(1, kBytes), {}, checksum, DType::kUInt32},
      pow_of_tensors("pow/f16/256MiB", DType::kFloat16),
      pow_of_tensors("pow/f32/256MiB", kF32),
      pow_of_tensors("pow/f64/256MiB", DType::kFloat64),
      {"pow/f32/256MiB_to_2.2", kF32, times(1, kFloats), kFloats, raising_to(2.2)},
      {"pow/f32/256MiB_squared", kF32, times(1, kFloats), kFloats, raising_to(2)},
      {"pack/f32/16x16MiB", kF32, times(16, kRows), {16, kRows}, packing(0)},
      {"pack/f32/1000x16", kF32, times(1000, 16), {1000, 16}, packing(0)},
      {"pack/u8/3_planes", kU8, times(3, kBytes / 4), {kBytes / 4, 3}, packing(-1)},
      {"pack/f32/2_planes", kF32, times(2, kFloats / 2), {kFloats / 2, 2}, packing(-1)},
      {"pack/f32/16_planes", kF32, times(16, kRows), {kRows, 16}, packing(-1)},
      {"concat/f32/4_narrow", kF32, times(4, {kRows, 3}), {kRows, 12}, concatenating(1)},
      {"concat/u8/4_misaligned", kU8, times(4, kBytes / 4 + 1), kBytes + 4, concatenating(0)},
      {"copy/f32/transposed", kF32, times(1, {8192, 8192}), {8192, 8192}, transpose},
      padded_sequences(),
  };
}

}  // namespace tenon::bench
