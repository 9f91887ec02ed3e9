#include <random>

#include "bench/cases/pow_inputs.h"
#include "bench/cases/row.h"

namespace tenon::bench {
namespace {

using Rows = std::vector<Row>;

constexpr DType kF32 = DType::kFloat32;
constexpr DType kU8 = DType::kUInt8;
constexpr int64_t kPowCount = 32768;
constexpr const char* kTorch = "PyTorch";

Case crc_of(int64_t bytes) { return crc_case(kU8, dense({bytes})).as(Form::kPointer); }
Case fill_of(int64_t bytes) { return fill_case(kF32, dense({bytes / 4}), 1.5); }
Case pack_of(int64_t inputs, int64_t length) {
  return pack_case(kF32, dense({length}).times(inputs), 0);
}

std::vector<Target> pow_targets(DType dtype) {
  // With AVX-512 the fastest peer of these two is NumPy's SVML.
  if (dtype == kF32) return {{3, "libmvec"}, {2}};
  if (dtype == DType::kFloat64) return {{2.5, "libmvec"}, {2}};
  if (is_float(dtype)) return {{4}};
  return {{dtype == DType::kInt32 ? 8. : 1.}};
}

void add_pow_dtypes(Rows& rows) {
  const Operand vector = dense({kPowCount});
  for (const DType dtype : kPowDTypes) {
    const std::string name = "pow/" + short_name(dtype);
    const std::vector<Target> targets = pow_targets(dtype);
    rows.push_back({name + "/tensor", dense_pow_case(dtype, kPowCount), targets});
    if (is_float(dtype)) {
      // Some peers round the scalar to the tensor's dtype, so 16-bit floats get one that fits.
      const Operand gamma = scalar(size_of(dtype) == 2 ? 2.25 : 2.2);
      rows.push_back({name + "/scalar_exponent", ordinary_pow_case(dtype, vector, gamma), targets});
    }
  }
  rows.push_back({"pow/f16/square", ordinary_pow_case(DType::kFloat16, vector, scalar(2))});
  rows.push_back({"pow/bf16/square", ordinary_pow_case(DType::kBFloat16, vector, scalar(2))});
  rows.push_back({"pow/i32/square", ordinary_pow_case(DType::kInt32, vector, scalar(2))});
  rows.push_back({"pow/i32/scalar_exponent", ordinary_pow_case(DType::kInt32, vector, scalar(7))});
}

void add_pow_values(Rows& rows) {
  const Operand vector = dense({kPowCount});
  const Operand with_zeros = vector.holding({Values::kReal, 0.1, 10, 0.25});
  const Operand positive = vector.holding({Values::kReal, 0.1, 4});
  for (const DType dtype : {kF32, DType::kFloat64}) {
    const std::string name = "pow/" + short_name(dtype);
    const Target target{dtype == kF32 ? 3. : 1.};
    rows.push_back({name + "/quarter_zeros", pow_case(dtype, with_zeros, positive), {target}});
    rows.push_back({name + "/scalar_base", ordinary_pow_case(dtype, scalar(2.5), vector)});

    const auto add_shortcut = [&](const char* suffix, double exponent, double f32_ratio) {
      rows.push_back({name + suffix,
                      ordinary_pow_case(dtype, vector, scalar(exponent)),
                      {{dtype == kF32 ? f32_ratio : 1}}});
    };
    add_shortcut("/square", 2, 0.9);
    add_shortcut("/sqrt", 0.5, 0.9);
    add_shortcut("/cube", 3, 0.7);
    add_shortcut("/reciprocal", -1, 1);
    add_shortcut("/inverse_square", -2, 1);
    add_shortcut("/inverse_sqrt", -0.5, 1);
  }
}

// Inputs that need more than the plain formula may take a quarter longer than those that do not.
void add_pow_kinds(Rows& rows) {
  const Operand vector = dense({kPowCount});
  const Operand whole = vector.holding({Values::kWhole, -4, 8});
  for (const DType dtype : {kF32, DType::kFloat64, DType::kFloat16, DType::kBFloat16}) {
    const Baseline plain{"plain", dense_pow_case(dtype, kPowCount)};
    const auto add = [&](const char* kind, const Values& bases, const Operand& exponent) {
      rows.push_back({"pow/" + short_name(dtype) + kind,
                      pow_case(dtype, vector.holding(bases), exponent),
                      {{0.8, plain.name}, {1}},
                      plain});
    };
    add("/few_zeros", {Values::kReal, 0.1, 10, 0.004}, vector.holding({Values::kReal, 0.1, 4}));
    add("/negative_bases", {Values::kReal, -10, 10}, whole);
    add("/negative_bases_to_5", {Values::kReal, -10, 10}, scalar(5));
    add("/whole_exponents", ordinary_bases(dtype), whole);
  }
}

void add_pow_layouts(Rows& rows) {
  const Operand transposed = column_major({256, 256});
  rows.push_back(
      {"pow/f32/broadcast_rgb", ordinary_pow_case(kF32, dense({224, 224, 3}), dense({3})), {{5}}});
  rows.push_back(
      {"pow/f32/transposed", ordinary_pow_case(kF32, transposed, dense(transposed.shape)), {{5}}});
  rows.push_back({"pow/f32/8_elements", dense_pow_case(kF32, 8), {{8, kTorch}}});
}

void add_crc(Rows& rows) {
  const auto add = [&](int64_t bytes, const std::vector<Target>& targets) {
    rows.push_back({"crc/" + size_name(bytes), crc_of(bytes), targets});
  };
  for (const int64_t bytes : {64, 256, 1024}) add(bytes, {{1.2}});
  for (const int64_t bytes : {4 * kKiB, 64 * kKiB, kMiB, 16 * kMiB}) {
    add(bytes, {{1.7, "google/crc32c"}, {1.7, "aws-checksums"}, {1}});
  }
  add(512 * kMiB, {{1.6, "google/crc32c"}, {1}});
  rows.push_back(
      {"crc/64KiB_tensor", crc_of(64 * kKiB).as(Form::kAllocating), {{1.7, "google/crc32c"}, {1}}});
}

void add_fill(Rows& rows) {
  const Case large = fill_of(256 * kMiB);
  rows.push_back({"fill/8_elements", fill_of(32), {{8, kTorch}}});
  rows.push_back({"fill/16KiB", fill_of(16 * kKiB), {{0.85}}});
  rows.push_back({"fill/1MiB", fill_of(kMiB), {{0.95}}});
  rows.push_back({"fill/1MiB_zeros", fill_case(kF32, dense({kMiB / 4}), 0), {{0.95}}});
  rows.push_back({"fill/256MiB", large, {{1.4}}});
  rows.push_back({"fill/256MiB_zeros", fill_case(kF32, large.outputs[0], 0)});
  rows.push_back({"fill/256MiB_allocating", large.as(Form::kAllocating), {{5}}});
}

Case ragged_tokens(int64_t longest = 512) {
  std::mt19937_64 random;
  std::vector<Operand> sequences = {dense({longest})};
  while (sequences.size() < 64) {
    sequences.push_back(
        dense({static_cast<int64_t>(random() % static_cast<uint64_t>(longest)) + 1}));
  }
  return pack_padded_case(DType::kInt64, sequences);
}

void add_pack(Rows& rows) {
  const Case large = pack_of(16, 4 * kMiB);
  rows.push_back({"pack/2x4", pack_of(2, 4), {{8, kTorch}}});
  rows.push_back({"pack/1000x16", pack_of(1000, 16), {{8, kTorch}}});
  rows.push_back({"pack/100000x16", pack_of(100000, 16), {{1, kTorch}}});
  rows.push_back({"pack/8x16384", pack_of(8, 16384), {{0.9, kMemcpy}}});
  rows.push_back({"pack/16x16MiB", large, {{1.7}}});
  rows.push_back({"pack/16x16MiB_allocating", large.as(Form::kAllocating), {{4}}});
  rows.push_back(
      {"pack/3_planes_u8", pack_case(kU8, dense({512, 512}).times(3), 2), {{7}, {5, kTorch}}});
  rows.push_back({"pack/2_planes_f32", pack_case(kF32, dense({256, 256}).times(2), 2), {{2}}});
  rows.push_back({"concat/4x8192x3", concat_case(kF32, {dense({8192, 3}).times(4)}, 1), {{3}}});
  rows.push_back({"pack_padded/64x512", ragged_tokens().as(Form::kAllocating), {{8, kTorch}}});
  rows.push_back({"pack_padded/64x512_into", ragged_tokens()});
  // The peers' tensors are made beforehand, as ever.
  const Case rows_of_tokens = pack_case(DType::kInt64, dense({48}).times(128), 0);
  rows.push_back({"pack/128x48_with_views", rows_of_tokens.as(Form::kWithViews), {{1, kTorch}}});
  rows.push_back(
      {"pack_padded/64x48_with_views", ragged_tokens(48).as(Form::kWithViews), {{1, kTorch}}});
}

// A side that is a power of two, or one more, makes rows compete for the same cache sets.
void add_transposes(Rows& rows) {
  for (const DType dtype : {kU8, DType::kFloat16, kF32}) {
    const auto transposed = [&](int64_t side) {
      return copy_case(dtype, column_major({side, side}));
    };
    const std::string name = "transpose/" + short_name(dtype) + "_";
    const Baseline kind{"side 2112", transposed(2112)};
    rows.push_back({name + "2112", kind.call});
    for (const int64_t side : {2048, 2049}) {
      // Twice the time for each element.
      const double ratio = 0.5 * 2112 * 2112 / static_cast<double>(side * side);
      rows.push_back(
          {name + std::to_string(side), transposed(side), {{ratio, kind.name}, {1}}, kind});
    }
  }
}

Case ragged_columns(int64_t count) {
  std::vector<Operand> parts;
  parts.reserve(static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) parts.push_back(dense({16, 1 + i % 7}));
  return concat_case(kF32, parts, 1);
}

void add_threads(Rows& rows) {
  const auto add = [&](const std::string& name, const Case& call, std::vector<Target> targets) {
    targets[0].against = "one thread";
    rows.push_back({name, call.on_threads(2), targets, Baseline{targets[0].against, call}});
  };
  add("threads/pow_4MiB", dense_pow_case(kF32, kMiB), {{1.8}, {1}});
  add("threads/crc_256MiB", crc_of(256 * kMiB).as(Form::kAllocating), {{1}, {1}});
  add("threads/fill_256MiB", fill_of(256 * kMiB), {{1}, {1}});
  add("threads/pack_16x16MiB", pack_of(16, 4 * kMiB), {{1}, {1}});
  add("threads/concat_200000_ragged", ragged_columns(200000), {{1}, {1}});

  // A pool must not slow a small call. The allowance is for noise.
  const std::vector<Target> no_slower = {{0.95}};
  add("pool/pow_8_elements", dense_pow_case(kF32, 8), no_slower);
  add("pool/pow_16KiB", dense_pow_case(kF32, 4096), no_slower);
  add("pool/crc_64KiB", crc_of(64 * kKiB).as(Form::kAllocating), no_slower);
  add("pool/fill_64KiB", fill_of(64 * kKiB), no_slower);
  add("pool/pack_2x4", pack_of(2, 4), no_slower);
  add("pool/pack_1000x16", pack_of(1000, 16), no_slower);
}

// Time per element may be 1.5 times worse at ten times the size. Ten small calls touch as much
// memory as the large one, so both work in the same level of the cache.
void add_scaling(Rows& rows) {
  const auto add = [&](const std::string& name, int64_t size, Case (*make)(int64_t)) {
    const Baseline tenths{"ten tenths", make(size / 10), 10};
    rows.push_back({"scale/" + name, make(size), {{1 / 1.5, tenths.name}}, tenths});
  };
  add("pow", 50000, [](int64_t count) { return dense_pow_case(kF32, count); });
  add("crc", 500 * kKiB, crc_of);
  add("fill", 500 * kKiB, fill_of);
  add("pack", 8000, [](int64_t length) { return pack_of(8, length); });
  add("pack_100000_inputs", 100000, [](int64_t inputs) { return pack_of(inputs, 16); });
  add("unpack_100000_outputs", 100000, [](int64_t outs) { return undo(pack_of(outs, 16)); });
  add("concat_100000_inputs", 100000, [](int64_t inputs) {
    return concat_case(kF32, {dense({4, 4}).times(inputs)}, 1);
  });
  add("concat_200000_ragged", 200000, ragged_columns);
  add("concat_160000_empty", 160000, [](int64_t empties) {
    const int64_t height = 10 * empties;
    return concat_case(
        kU8, {dense({height, 3}), dense({height, 0}).times(empties), dense({height, 1})}, 1);
  });
  add("pack_padded_100000_inputs", 100000, [](int64_t inputs) {
    return pack_padded_case(kF32, {dense({16}).times(inputs / 2), dense({9}).times(inputs / 2)});
  });
}

// scripts/bench_frameworks.py times these in Python too. All allocate, as its calls do.
void add_large(Rows& rows) {
  const auto add = [&](const std::string& name, const Case& call) {
    rows.push_back({"large/" + name, call.as(Form::kAllocating)});
  };
  add("pow_f32", dense_pow_case(kF32, kMiB));
  add("pow_f64", dense_pow_case(DType::kFloat64, kMiB));
  // These do not overflow, because LiteRT's integers do not wrap.
  const Operand digits = dense({kMiB}).holding({Values::kWhole, 0, 9});
  add("pow_i32", pow_case(DType::kInt32, digits, digits));
  add("fill", fill_of(64 * kMiB));
  add("pack", pack_of(16, kMiB));
  add("pack_3_planes_u8", pack_case(kU8, dense({1080, 1920}).times(3), 2));
  add("pack_2_planes_f32", pack_case(kF32, dense({1024, 1024}).times(2), 2));
  add("concat", concat_case(kF32, {dense({131072, 3}).times(4)}, 1));
}

}  // namespace

std::vector<Row> target_rows() {
  Rows rows;
  for (const auto add :
       {add_pow_dtypes, add_pow_values, add_pow_kinds, add_pow_layouts, add_crc, add_fill, add_pack,
        add_transposes, add_jobs, add_threads, add_scaling, add_large}) {
    add(rows);
  }
  return rows;
}

}  // namespace tenon::bench
