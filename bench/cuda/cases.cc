#include "bench/cuda/cases.h"

#include <sstream>

namespace tenon::bench {
namespace {

using enum DType;
using Cases = std::vector<GpuCase>;

constexpr int64_t kMi = int64_t{1} << 20;
constexpr int64_t kBytes = 256 * kMi;

template <class... Part>
std::string text(const Part&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

std::vector<Layout> times(size_t count, const Layout& layout) { return {count, layout}; }

Layout permuted(const Shape& storage, const std::vector<int>& order) {
  return {storage, [=](const MutableView& all) { return all.permute(order); }};
}

Layout columns(const Shape& storage, int64_t begin, int64_t end, int64_t step = 1) {
  return {storage, [=](const MutableView& all) { return all.slice(1, begin, end, step); }};
}

void add_pow(Cases& cases) {
  for (const DType dtype : {kFloat32, kFloat64, kFloat16, kBFloat16}) {
    const Shape shape = kBytes / static_cast<int64_t>(size_of(dtype));
    cases.push_back(
        {text("pow ", dtype, ", two tensors"), 90, "pow", dtype, times(2, {shape}), {shape}});
    const auto add = [&](double y, Bases bases, const char* note) {
      cases.push_back({text("pow ", dtype, " ^ ", y, note),
                       90,
                       "pow",
                       dtype,
                       times(1, {shape}),
                       {shape},
                       0,
                       y,
                       bases});
    };
    for (const double y : {2.25, 2.0, -0.5}) add(y, Bases::kPositive, "");
    add(2.25, Bases::kHalfZeros, ", half zeros");
    add(5, Bases::kSigned, ", signed bases");
  }
  const Shape points(20 * kMi, 3);
  const Shape square(8192, 8192);
  cases.push_back({"pow float32 [20M, 3] ^ [3]", 70, "pow", kFloat32, {{points}, {3}}, {points}});
  cases.push_back({"pow float32 transposed ^ 2.2",
                   70,
                   "pow",
                   kFloat32,
                   {permuted(square, {1, 0})},
                   {square},
                   0,
                   2.2});
}

void add_joins(Cases& cases) {
  const auto pack = [&](const char* name, int target, DType dtype, int64_t count, int64_t length,
                        int axis) {
    cases.push_back({name,
                     target,
                     "pack",
                     dtype,
                     times(static_cast<size_t>(count), {length}),
                     {axis == 0 ? Shape(count, length) : Shape(length, count)},
                     axis});
  };
  pack("pack 16 x 16 MiB", 90, kFloat32, 16, 4 * kMi, 0);
  pack("pack 1000 x [16]", 0, kFloat32, 1000, 16, 0);
  pack("pack 3 uint8 planes", 80, kUInt8, 3, 64 * kMi, 1);
  pack("pack 16 float32 planes", 80, kFloat32, 16, 4 * kMi, 1);

  const Shape pairs(kMi, 128);
  cases.push_back({"pack odd and even bfloat16 columns",
                   80,
                   "pack",
                   kBFloat16,
                   {columns(pairs, 1, 128, 2), columns(pairs, 0, 128, 2)},
                   {{kMi, 64, 2}},
                   2});
  cases.push_back({"pack 128 uint8 images as planes",
                   80,
                   "pack",
                   kUInt8,
                   times(128, permuted({448, 448, 3}, {2, 0, 1})),
                   {{128, 3, 448, 448}}});
  cases.push_back({"concat 4 misaligned uint8 vectors",
                   90,
                   "concat",
                   kUInt8,
                   times(4, {kBytes / 4 + 1}),
                   {kBytes + 4}});
  cases.push_back({"concat float32 [1M, 3] and [1M, 63]",
                   80,
                   "concat",
                   kFloat32,
                   {{Shape(kMi, 3)}, {Shape(kMi, 63)}},
                   {{kMi, 66}},
                   1});
  cases.push_back({"split float32 [512K, 85] into 4, 1 and 80",
                   80,
                   "split",
                   kFloat32,
                   times(1, {Shape(kMi / 2, 85)}),
                   {{kMi / 2, 4}, {kMi / 2, 1}, {kMi / 2, 80}},
                   1});

  std::vector<Layout> features(400);
  int64_t width = 0;
  for (size_t i = 0; i < features.size(); ++i) {
    features[i] = {Shape(8192, 1 + i * 37 % 60)};
    width += features[i].storage[1];
  }
  cases.push_back(
      {"concat 400 ragged float16 features", 80, "concat", kFloat16, features, {{8192, width}}, 1});

  std::vector<Layout> spectrograms(256);
  for (size_t i = 0; i < spectrograms.size(); ++i) spectrograms[i] = {Shape(3000 - 7 * i, 80)};
  cases.push_back({"pack_padded 256 spectrograms",
                   80,
                   "pack_padded",
                   kFloat32,
                   spectrograms,
                   {{256, 3000, 80}}});
}

void add_permutes(Cases& cases) {
  const auto add = [&](const std::string& name, DType dtype, const Shape& shape,
                       const std::vector<int>& order) {
    std::vector<int64_t> sizes(order.size());
    for (size_t i = 0; i < order.size(); ++i) sizes[i] = shape[order[i]];
    cases.push_back({name, 80, "copy", dtype, {permuted(shape, order)}, {Shape(sizes)}});
  };
  for (const DType dtype : {kFloat32, kBFloat16, kUInt8}) {
    const int64_t rows = kBytes / 8192 / static_cast<int64_t>(size_of(dtype));
    add(text("transpose ", dtype), dtype, {rows, 8192}, {1, 0});
    add(text("transpose ", dtype, ", odd sizes"), dtype, {rows - 1, 8191}, {1, 0});
  }
  add("NHWC to NCHW, uint8, 3 channels", kUInt8, {256, 512, 512, 3}, {0, 3, 1, 2});
  add("NHWC to NCHW, float16, 64 channels", kFloat16, {128, 128, 128, 64}, {0, 3, 1, 2});
  add("pixel shuffle, bfloat16", kBFloat16, {512, 2, 2, 256, 256}, {0, 3, 1, 4, 2});
  add("float32 images to 14 x 14 patches", kFloat32, {256, 3, 16, 14, 16, 14}, {0, 2, 4, 1, 3, 5});
}

void add_checksums(Cases& cases) {
  const auto add = [&](const char* name, int target, const Layout& input) {
    cases.push_back({name, target, "crc32c", kFloat32, {input}, {Shape()}});
    cases.back().result = kUInt32;
  };
  add("crc32c of 256 MiB", 95, {kBytes / 4});
  add("crc32c of 16 MiB", 0, {4 * kMi});
  add("crc32c of 64 KiB", 0, {16'384});
  add("crc32c of a column shard", 70, columns({16'384, 8192}, 0, 4096));
  add("crc32c of a transposed matrix", 70, permuted({8192, 8192}, {1, 0}));
}

void add_checksum_lists(Cases& cases) {
  const auto add = [&](const char* name, int target, const char* op,
                       const std::vector<Layout>& inputs, std::vector<Shape> copies) {
    copies.emplace_back(inputs.size());
    cases.push_back({name, target, op, kBFloat16, inputs, copies});
    cases.back().result = kUInt32;
  };
  // A small transformer's weights and biases, 225 MiB in all.
  const Shape block[] = {{768, 2304}, 2304,        {768, 768}, 768, {768, 1024},
                         1024,        {1024, 768}, 768,        768, 768};
  std::vector<Layout> weights(300);
  std::vector<Shape> shapes(weights.size());
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] = {shapes[i] = block[i % std::size(block)]};
  add("crc32c of each of 300 tensors", 80, "crc32c_each", weights, {});
  const char* const op = "copy_with_crc32c";
  add("checksummed copy of 300 tensors", 80, op, weights, shapes);
  add("checksummed copy of 256 MiB", 90, op, times(1, {kBytes / 2}), {kBytes / 2});
  add("checksummed copy of a column shard", 80, op, {columns({16'384, 16'384}, 0, 8192)},
      {{16'384, 8192}});
  add("checksummed copy of a transposed matrix", 70, op, {permuted({16'384, 8192}, {1, 0})},
      {{8192, 16'384}});
}

void add_conversions(Cases& cases) {
  const auto add = [&](const std::string& name, int target, DType to, DType from,
                       const std::vector<Layout>& inputs, const Shape& shape) {
    cases.push_back({name, target, "convert", from, inputs, {shape}});
    cases.back().result = to;
  };
  const Shape flat = kBytes / 4;
  for (const DType half : {kFloat16, kBFloat16}) {
    add(text("convert float32 to ", half), 90, half, kFloat32, times(1, {flat}), flat);
    add(text("convert ", half, " to float32"), 90, kFloat32, half, times(1, {flat}), flat);
  }
  const Layout per_channel = {Shape(3, 1, 1)};
  for (const DType to : {kFloat32, kFloat16}) {
    add(text("256 uint8 images to normalised ", to, " planes"), to == kFloat32 ? 80 : 50, to,
        kUInt8, {permuted({256, 224, 224, 3}, {0, 3, 1, 2}), per_channel, per_channel},
        {256, 3, 224, 224});
  }
}

void add_ragged_batches(Cases& cases) {
  const auto add = [&](const char* rows, int target, DType dtype, int64_t width, int64_t depth) {
    std::vector<int64_t> offsets = {0};
    for (int64_t i = 0; i < 64; ++i) offsets.push_back(offsets.back() + width - i * 37 % width / 2);
    const Shape values(offsets.back(), depth);
    const Shape padded(64, width, depth);
    const auto add_op = [&](const char* op, int own_target, const std::vector<Layout>& inputs,
                            const Shape& out) {
      cases.push_back({text(op, " 64 ", rows), own_target, op, dtype, inputs, {out}});
      cases.back().offsets = offsets;
    };
    add_op("pad_ragged", target, times(1, {values}), padded);
    add_op("unpad_ragged", 0, times(1, {padded}), values);
    if (depth == 1) add_op("ragged_mask", 0, {}, {64, width});
  };
  add("short rows", 0, kFloat32, 48, 1);
  add("rows of embeddings", 80, kBFloat16, 512, 4096);
}

}  // namespace

Cases gpu_cases() {
  Cases cases = {{"fill float32", 90, "fill", kFloat32, {}, {kBytes / 4}}};
  add_pow(cases);
  add_joins(cases);
  add_permutes(cases);
  add_checksums(cases);
  add_checksum_lists(cases);
  add_conversions(cases);
  add_ragged_batches(cases);
  const Shape cache(256, 4096, 128);
  cases.push_back(
      {"slide a bfloat16 KV cache by one token", 0, "shift", kBFloat16, {}, {cache}, 1});
  return cases;
}

}  // namespace tenon::bench
