// The rows of three whole jobs: sharding a checkpoint, preparing images, and batching tokens.
#include <random>

#include "bench/cases/row.h"

namespace tenon::bench {
namespace {

using enum DType;
using Rows = std::vector<Row>;

constexpr const char* kPlainCopy = "plain copy";

void add_checkpoints(Rows& rows) {
  const auto add = [&](const std::string& name, DType dtype, const Operand& input, double share) {
    rows.push_back({"copy_crc/" + name,
                    copy_with_crc_case(dtype, {input}),
                    {{share, kPlainCopy}},
                    Baseline{kPlainCopy, copy_case(dtype, input)}});
  };
  add("256MiB", kUInt8, dense({256 * kMiB}), 0.9);
  add("column_shard", kBFloat16, strided({16384, 2048}, {8192, 1}), 0.8);
  add("transposed_bf16", kBFloat16, column_major({4096, 11008}), 0.8);
  add("transposed_f32", kFloat32, column_major({4096, 4096}), 0.8);
  rows.push_back({"copy_crc/1MiB", copy_with_crc_case(kUInt8, {dense({kMiB})})});

  // The biases and weights of a small transformer.
  const std::vector<Operand> model{dense({384}).times(200), dense({384, 384}).times(68),
                                   dense({384, 1536}).times(32)};
  const Case each = crc_each_case(kFloat32, model);
  rows.push_back({"copy_crc/300_tensors", copy_with_crc_case(kFloat32, model)});
  rows.push_back({"crc_each/300_tensors", each});
  rows.push_back({"threads/crc_each_300_tensors",
                  each.on_threads(2),
                  {{1, "one thread"}, {1}},
                  Baseline{"one thread", each}});
}

void add_conversions(Rows& rows) {
  const Operand pixels =
      strided({64, 3, 224, 224}, {int64_t{224} * 224 * 3, 1, int64_t{224} * 3, 3});
  const Operand channels = dense({3, 1, 1});
  rows.push_back({"convert/images",
                  convert_case(kFloat32, kUInt8, pixels, {channels, channels}),
                  {{7, "PyTorch"}, {2, "OpenCV"}}});
  for (const DType half : {kBFloat16, kFloat16}) {
    for (const auto& [from, to] : {std::pair(kFloat32, half), std::pair(half, kFloat32)}) {
      const std::string name = "convert/" + short_name(from) + "_to_" + short_name(to);
      rows.push_back({name + "/64KiB", convert_case(to, from, dense({16 * kKiB}))});
      const Case large = convert_case(to, from, dense({64 * kMiB}));
      rows.push_back({name + "/256MiB",
                      large,
                      {{0.9, kPlainCopy}, {1}},
                      Baseline{kPlainCopy, copy_case(kUInt8, dense({large.bytes()}))}});
    }
  }
}

Dims lengths_up_to(int64_t longest, size_t count) {
  std::mt19937_64 random;
  Dims lengths{longest};
  while (lengths.size() < count)
    lengths.push_back(static_cast<int64_t>(random() % static_cast<uint64_t>(longest)) + 1);
  return lengths;
}

void add_tokens(Rows& rows) {
  const Dims lengths = lengths_up_to(48, 64);
  rows.push_back({"ragged/pad_64x48_i32", pad_ragged_case(kInt32, lengths, kUInt8), {{2}}});
  rows.push_back({"ragged/pad_64x48_i64", pad_ragged_case(kInt64, lengths, kInt64), {{2}}});
  rows.push_back({"ragged/unpad_64x48_i32", undo(pad_ragged_case(kInt32, lengths))});
  rows.push_back({"ragged/unpad_64x48_i64", undo(pad_ragged_case(kInt64, lengths))});
  // A CPU learns every branch of one small batch that is repeated. Real ones differ, as these rows
  // do.
  const Dims varied = lengths_up_to(48, 8192);
  rows.push_back({"ragged/pad_8192x48_i64", pad_ragged_case(kInt64, varied, kInt64)});
  rows.push_back({"ragged/pad_8192x48_i32", pad_ragged_case(kInt32, varied, kUInt8)});
  rows.push_back({"ragged/unpad_8192x48_i32", undo(pad_ragged_case(kInt32, varied))});
  rows.push_back(
      {"ragged/pad_256x2048_i32", pad_ragged_case(kInt32, lengths_up_to(2048, 256), kUInt8)});
  rows.push_back({"shift/kv_cache", shift_case(kFloat16, {32, 1024, 128}, 1)});
}

}  // namespace

void add_jobs(Rows& rows) {
  add_checkpoints(rows);
  add_conversions(rows);
  add_tokens(rows);
}

}  // namespace tenon::bench
