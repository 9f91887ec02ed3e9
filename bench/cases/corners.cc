#include <benchmark/benchmark.h>

#include "bench/cases/pow_inputs.h"
#include "bench/cases/row.h"

namespace tenon::bench {
namespace {

constexpr DType kF32 = DType::kFloat32;
constexpr DType kU8 = DType::kUInt8;

class Corners {
 public:
  void add(const std::string& label, const Case& call) {
    rows_.push_back({"corner/" + std::string(name_of(call.op)) + "/" + label, call});
  }

  void add_both_ways(const std::string& label, const Case& join) {
    add(label, join);
    add(label, undo(join));
  }

  /// Asks that a pool be no slower than one thread, where others ask it of the fastest peer.
  void add_with_pool(const Case& call) {
    add("pool_" + size_name(call.bytes()), call.on_threads(2));
    rows_.back().baseline = {"one thread", call};
    rows_.back().targets = {{1, "one thread"}};
  }

  const std::vector<Row>& rows() const { return rows_; }

 private:
  std::vector<Row> rows_;
};

// One plain case of each kind of kernel, with this many bytes of output.
std::vector<Case> plain_cases(int64_t bytes) {
  return {crc_case(kU8, dense({bytes})).as(Form::kAllocating),
          fill_case(kF32, dense({bytes / 4}), 1.5), dense_pow_case(kF32, bytes / 4),
          pack_case(kF32, dense({bytes / 16}).times(4), 0)};
}

void add_crc(Corners& corners) {
  for (const int64_t bytes :
       {16, 31, 48, 63, 100, 127, 191, 255, 383, 511, 777, 1023, 1500, 2047, 4095, 65537}) {
    const Operand input = dense({bytes}).misaligned(bytes % 2);
    corners.add(size_name(bytes), crc_case(kU8, input).as(Form::kPointer));
  }
  for (const int64_t length : {3, 25, 250}) {
    corners.add("rows_of_" + size_name(4 * length),
                crc_case(kF32, strided({65536 / length, length}, {length + 7, 1})));
  }
  corners.add("one_channel", crc_case(kU8, strided({65536}, {3})));
  corners.add("transposed", crc_case(kF32, column_major({256, 256})));
}

void add_fill(Corners& corners) {
  for (const DType dtype : {kU8, kF32}) {
    const std::string type = "_" + short_name(dtype);
    corners.add("one_channel" + type,
                fill_case(dtype, strided({224, 224}, {224 * int64_t{3}, 3}), 7));
    for (const int64_t columns : {2, 5, 12}) {
      corners.add(std::to_string(columns) + "_columns" + type,
                  fill_case(dtype, strided({1024, columns}, {144, 1}), 7));
    }
  }
}

void add_joins(Corners& corners) {
  for (const DType dtype : {kU8, kF32}) {
    const std::string type = "_" + short_name(dtype);
    for (const int64_t planes : {3, 4, 5, 8, 16, 33, 64}) {
      corners.add_both_ways(std::to_string(planes) + "_planes" + type,
                            pack_case(dtype, dense({65536 / planes}).times(planes), 1));
    }
    for (const int64_t width : {2, 3, 7, 20}) {
      corners.add_both_ways("rows_of_" + std::to_string(width) + type,
                            concat_case(dtype, {dense({16384 / width, width}).times(4)}, 1));
    }
    corners.add_both_ways("rgb_and_alpha" + type,
                          concat_case(dtype, {dense({16384, 3}), dense({16384, 1})}, 1));
  }
  std::vector<Operand> features;
  features.reserve(400);
  for (int64_t i = 0; i < 400; ++i) features.push_back(dense({2048, 1 + i * 37 % 60}));
  corners.add_both_ways("400_features", concat_case(DType::kFloat16, features, 1));
  corners.add_both_ways("strided_planes", pack_case(kF32, strided({65536}, {2}).times(3), 1));
}

void add_transposes(Corners& corners) {
  for (const DType dtype : {kU8, DType::kFloat16, kF32, DType::kFloat64}) {
    for (const int64_t side : {64, 1000, 1024}) {
      corners.add("transposed_" + std::to_string(side) + "_" + short_name(dtype),
                  copy_case(dtype, column_major({side, side})));
    }
  }
  for (const DType dtype : {kU8, kF32}) {
    corners.add("to_channels_last_" + short_name(dtype),
                copy_case(dtype, column_major({50176, 3})));
    corners.add("to_planes_" + short_name(dtype), copy_case(dtype, column_major({3, 50176})));
    corners.add("reversed_" + short_name(dtype), copy_case(dtype, strided({65536}, {-1})));
  }
  corners.add("transposed_4_f32", copy_case(kF32, column_major({4, 4})));
  corners.add("transposed_pixels", copy_case(kU8, strided({500, 500, 3}, {3, 1500, 1})));
  corners.add("permuted_rank_6", copy_case(kF32, column_major({6, 6, 6, 6, 6, 6})));
  corners.add("broadcast_columns", copy_case(kF32, strided({256, 200}, {1, 0})));
}

void add_fixed_costs(Corners& corners) {
  const Operand one = dense({1});
  const Case pack = pack_case(kF32, one.times(2), 0);
  const Case concat = concat_case(kF32, {one.times(2)}, 0);
  for (const Case& call : {crc_case(kF32, one), fill_case(kF32, one, 1.5), dense_pow_case(kF32, 1),
                           pack, concat, copy_case(kF32, one), pack_padded_case(kF32, {one})}) {
    corners.add("tiny_into", call);
    corners.add("tiny_allocating", call.as(Form::kAllocating));
    if (has_table_entry(call.op)) corners.add("tiny_op_table", call.as(Form::kOpTable));
  }
  corners.add("tiny_into", undo(pack));
  corners.add("tiny_into", undo(concat));
}

void add_cache_edges(Corners& corners) {
  for (const auto& cache : benchmark::CPUInfo::Get().caches) {
    if (cache.type == "Instruction") continue;
    for (const Case& call : plain_cases(int64_t{cache.size} / 8 * 9)) {
      corners.add("past_L" + std::to_string(cache.level), call);
    }
  }
}

void add_thread_thresholds(Corners& corners) {
  for (int64_t bytes = 16 * kKiB; bytes <= 16 * kMiB; bytes *= 4) {
    for (const Case& call : plain_cases(bytes)) corners.add_with_pool(call);
  }
  corners.add_with_pool(copy_case(kU8, strided({512 * kKiB}, {3})));
  corners.add("pool_one_strided_part",
              pack_case(kU8, strided({64, 80, 462}, {41580, 462, 1}), 0).on_threads(2));
}

void add_conversions_and_shifts(Corners& corners) {
  const DType half = DType::kFloat16;
  corners.add("8_elements", convert_case(half, kF32, dense({8})));
  corners.add("rows_of_100", convert_case(half, kF32, strided({500, 100}, {128, 1})));
  corners.add("transposed", convert_case(half, kF32, column_major({2048, 2048})));
  corners.add("pixels", convert_case(kF32, kU8, dense({224, 224, 3}), {dense({3}), dense({3})}));
  corners.add("f64_to_f16", convert_case(half, DType::kFloat64, dense({16384})));
  corners.add("i64_to_f32", convert_case(kF32, DType::kInt64, dense({16384})));
  corners.add("rows_of_3_f32", shift_case(kF32, {20000, 4}, 1));
}

}  // namespace

std::vector<Row> corner_rows() {
  Corners corners;
  for (const auto add : {add_crc, add_fill, add_joins, add_transposes, add_fixed_costs,
                         add_conversions_and_shifts, add_cache_edges, add_thread_thresholds}) {
    add(corners);
  }
  return corners.rows();
}

}  // namespace tenon::bench
