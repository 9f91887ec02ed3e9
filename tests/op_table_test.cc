// The op table and NNAPI's feature levels.
#include <map>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;
using Types = std::vector<TensorType>;

TEST(Ops, AreFoundByName) {
  std::vector<std::string_view> names;
  for (const Op& op : ops()) {
    names.push_back(op.name);
    EXPECT_EQ(find_op(op.name), &op);
  }
  std::ranges::sort(names);
  EXPECT_EQ(names,
            (std::vector<std::string_view>{
                "CRC32", "CRC32Each", "Concat", "Convert", "Copy", "CopyWithCRC32", "Fill", "Pack",
                "PackPadded", "PadRagged", "Pow", "RaggedMask", "Split", "Unpack", "UnpadRagged"}));
  EXPECT_EQ(find_op("pow"), nullptr);
  EXPECT_EQ(find_op(""), nullptr);
}

TEST_P(OpTable, ValidatesPreparesAndExecutes) {
  const auto run = [&](std::string_view name, const std::vector<View>& inputs, int axis,
                       const TensorType& type, const Bytes& values) {
    const Op& op = *find_op(name);
    Types types;
    for (const View& input : inputs) types.push_back({input.dtype(), input.shape()});
    EXPECT_EQ(*op.validate(types, {axis}), type);
    const TensorSpec spec = *op.prepare(inputs, {axis});
    MutableView out = memory().dense(spec.shape, spec.dtype);
    EXPECT_TRUE(writes(op.execute(out, inputs, {axis}, context), out, values)) << name;
    return out;
  };
  const Sizes dims{2};
  const View threes =
      run("Fill", {view(dims), memory().scalar(3)}, 0, {kInt32, kUnknown}, bytes_of({3, 3}));
  const View powers = run("Pow", {threes, memory().of({2, 3})}, 0, {kInt32, 2}, bytes_of({9, 27}));
  const View packed = run("Pack", {threes, powers}, 1, {kInt32, {2, 2}}, bytes_of({3, 9, 3, 27}));
  const Bytes twice = bytes_of({3, 9, 3, 9, 3, 27, 3, 27});
  const View joined = run("Concat", {packed, packed}, -1, {kInt32, {2, 4}}, twice);
  run("CRC32", {joined}, 0, {kUInt32, {}}, bytes_of({reference::crc32c(twice)}));
}

/// Takes a node through all three steps, and expects `values` in its results.
Status run_node(Workspace& memory, const Context& context, std::string_view name,
                const std::vector<View>& inputs, const Attributes& attributes,
                const std::vector<Bytes>& values) {
  const Op& op = *find_op(name);
  std::vector<TensorSpec> specs(values.size());
  TENON_TRY(op.prepare_all(specs, inputs, attributes));
  Types types;
  for (const View& input : inputs) types.push_back({input.dtype(), input.shape()});
  Types results(values.size());
  TENON_TRY(op.validate_all(results, types, attributes));
  std::vector<MutableView> outs;
  for (size_t i = 0; i < specs.size(); ++i) {
    EXPECT_TRUE(succeeds(infer_pack({results[i], {specs[i].dtype, specs[i].shape}}))) << name;
    EXPECT_EQ(*byte_size(specs[i].shape, specs[i].dtype), values[i].size()) << name;
    outs.push_back(memory.any_output(specs[i].shape, specs[i].dtype));
    memory.expect(outs[i], values[i]);
  }
  TENON_TRY(op.execute_all(outs, inputs, attributes, context));
  EXPECT_EQ(memory.difference(), "") << name;
  return {};
}

#define RUN(...) run_node(memory(), context, __VA_ARGS__)

TEST_P(OpTable, CutsAWholeIntoSeveralResults) {
  const View whole = *memory().of({1, 2, 3, 4, 5, 6}).reshape({2, 3});
  const Sizes sizes{1, 0, 2};
  const std::vector<int32_t> reversed{2, 0, 1};
  const std::vector<Bytes> by_sizes{bytes_of({1, 4}), {}, bytes_of({2, 3, 5, 6})};
  EXPECT_TRUE(succeeds(RUN("Split", {whole}, {1, sizes}, by_sizes)));
  EXPECT_TRUE(succeeds(RUN("Split", {whole, view(sizes)}, {1}, by_sizes)));
  EXPECT_TRUE(succeeds(RUN("Split", {whole, *view(reversed).flip(0)}, {-1}, by_sizes)));
  EXPECT_TRUE(succeeds(RUN("Split", {whole}, {1}, {bytes_of({1, 2, 4, 5}), bytes_of({3, 6})})));
  EXPECT_TRUE(succeeds(RUN("Unpack", {whole}, {0}, {bytes_of({1, 2, 3}), bytes_of({4, 5, 6})})));
  EXPECT_TRUE(refuses(RUN("Unpack", {whole}, {1}, {{}, {}}), {"unpack", "[2, 3]", "axis 1"}));
  EXPECT_TRUE(refuses(RUN("Split", {whole}, {0, sizes}, by_sizes), {"split", "add up to 3"}));
  EXPECT_TRUE(
      refuses(RUN("Split", {whole, view(sizes)}, {1, sizes}, by_sizes), {"split", "twice"}));

  const std::vector outs{memory().dense({2, 1}, kInt32), memory().dense({2, 2}, kInt32)};
  EXPECT_TRUE(refuses(find_op("Split")->execute_all(outs, {whole}, {1}, context),
                      {"split", "outs[0]", "[2, 1]", "[2, 2]"}));
  EXPECT_TRUE(refuses(find_op("Pack")->execute_all(outs, {whole}, {}, context),
                      {"Pack", "1 result", "got 2"}));
}

TEST_P(OpTable, ConvertsCopiesAndChecksums) {
  const View a = memory().of({1, 2});
  const View b = memory().scalar(0.5F);
  const Bytes crcs =
      bytes_of({reference::crc32c(bytes_of({1, 2})), reference::crc32c(bytes_of({0.5F}))});
  EXPECT_TRUE(succeeds(RUN("Copy", {a}, {}, {bytes_of({1, 2})})));
  EXPECT_TRUE(succeeds(RUN("CRC32Each", {a, b}, {}, {crcs})));
  EXPECT_TRUE(
      succeeds(RUN("CopyWithCRC32", {a, b}, {}, {bytes_of({1, 2}), bytes_of({0.5F}), crcs})));
  EXPECT_TRUE(succeeds(RUN("Convert", {a}, {.dtype = kFloat64}, {bytes_of({1.0, 2.0})})));
  EXPECT_TRUE(succeeds(RUN("Convert", {a, b, b}, {}, {bytes_of({1.0F, 1.5F})})));
  EXPECT_TRUE(refuses(RUN("CopyWithCRC32", {a, b}, {}, {{}, {}}), {"copy_with", "3 results"}));
  EXPECT_TRUE(refuses(RUN("Convert", {a, b}, {}, {{}}), {"Convert", "got 2"}));
  EXPECT_TRUE(refuses(RUN("Convert", {a, b, a}, {}, {{}}), {"convert", "shift", "int32"}));
  EXPECT_TRUE(refuses(find_op("Convert")->execute(memory().dense(2, kFloat16), {a}, {}, context),
                      {"convert", "float16", "float32"}));
}

TEST_P(OpTable, PadsAndUnpads) {
  const View values = memory().of({1, 2, 3});
  const View padded = *memory().of({9, 1, 2, 3}).reshape({2, 2});
  const Sizes offsets{0, 1, 3};
  const Attributes at_start{.dtype = kInt32, .side = Side::kStart, .padding = 9};
  const std::vector<View> rows{*values.slice(0, 0, 1), *values.slice(0, 1, 3)};
  EXPECT_TRUE(succeeds(RUN("PackPadded", rows, {}, {bytes_of({1, 0, 2, 3})})));
  EXPECT_TRUE(succeeds(RUN("PackPadded", rows, at_start, {bytes_of({9, 1, 2, 3})})));
  EXPECT_TRUE(
      succeeds(RUN("PadRagged", {values, view(offsets)}, at_start, {bytes_of({9, 1, 2, 3})})));
  EXPECT_TRUE(
      succeeds(RUN("UnpadRagged", {padded, view(offsets)}, at_start, {bytes_of({1, 2, 3})})));
  EXPECT_TRUE(succeeds(RUN("RaggedMask", {view(offsets)}, at_start, {bytes_of({0, 1, 1, 1})})));
  EXPECT_TRUE(refuses(RUN("PackPadded", rows, {.padding = 0.5}, {{}}), {"pack_padded", "0.5"}));
  EXPECT_TRUE(
      refuses(RUN("PadRagged", {rows[1], view(offsets)}, {}, {{}}), {"pad_ragged", "offsets[2]"}));
  EXPECT_TRUE(
      refuses(RUN("UnpadRagged", {values, view(offsets)}, {}, {{}}), {"unpad_ragged", "[3]"}));
}

TEST_P(OpTable, RefusesWrongCountsOfInputs) {
  const MutableView out = memory().dense(1, kInt32);
  const View input = memory().of({1});
  for (const auto& [name, count] :
       std::initializer_list<std::pair<std::string_view, size_t>>{{"CRC32", 0},
                                                                  {"CRC32", 2},
                                                                  {"Fill", 0},
                                                                  {"Fill", 1},
                                                                  {"Fill", 3},
                                                                  {"Pow", 0},
                                                                  {"Pow", 1},
                                                                  {"Pow", 3},
                                                                  {"Split", 0},
                                                                  {"Split", 3},
                                                                  {"Unpack", 2},
                                                                  {"Pack", 0},
                                                                  {"Concat", 0}}) {
    const Op& op = *find_op(name);
    const std::vector<View> inputs(count, input);
    EXPECT_TRUE(refuses(op.validate(Types(count, {kInt32, 1}), {}), {"", "input"})) << name;
    EXPECT_TRUE(refuses(op.prepare(inputs, {}), {"", "input"})) << name;
    EXPECT_TRUE(refuses(op.execute(out, inputs, {}, context), {"", "input"})) << name;
  }
}

TEST_P(OpTable, PrepareRefusesWhatExecuteWould) {
  const View row = memory().of({1, 2});
  const View broken(nullptr, kInt32, -1, context.device);
  const View half = *memory().scalar(1).broadcast_to(1LL << 60);
  const int32_t negative = -1;
  EXPECT_TRUE(refuses(find_op("Pack")->prepare({half, half}, {}), {"pack", "2^63"}));
  EXPECT_TRUE(refuses(find_op("Pow")->prepare({row, memory().of({1, 2, 3})}, {}), {"pow", "[3]"}));
  EXPECT_TRUE(refuses(find_op("Pow")->prepare({row, broken}, {}), {"pow", "negative"}));
  EXPECT_TRUE(refuses(find_op("Pack")->prepare({row}, {2}), {"pack", "axis 2"}));
  EXPECT_TRUE(refuses(find_op("Concat")->prepare({row, broken}, {}), {"concat", "negative"}));
  EXPECT_TRUE(refuses(find_op("CRC32")->prepare({broken}, {}), {"crc32c", "negative"}));
  EXPECT_TRUE(
      refuses(find_op("Fill")->prepare({view(&negative, 1), memory().scalar(1)}, {}), {"f", "-1"}));
}

/// 0 if no level has the call.
int level(std::string_view name, const Types& inputs, int axis = 0) {
  const Result<int> result = nnapi_feature_level(*find_op(name), inputs, {axis});
  EXPECT_TRUE(result.ok() || fails(result, {"nnapi"}, Code::kUnsupported)) << result.status();
  return result.ok() ? *result : 0;
}

TEST(Nnapi, GivesTheLevelOfEachDType) {
  const std::map<DType, std::array<int, 4>> levels{{kFloat32, {4, 3, 1, 6}},
                                                   {kFloat16, {4, 3, 3, 6}},
                                                   {kInt32, {4, 0, 0, 6}},
                                                   {kQUInt8, {0, 0, 1, 6}},
                                                   {kQInt8, {0, 0, 4, 6}}};
  for (const DType dtype : kPlainDTypes) {
    const std::array expected = levels.contains(dtype) ? levels.at(dtype) : std::array<int, 4>{};
    const TensorType input{dtype, {kUnknown, 3}};
    const Result<int> pow = nnapi_feature_level(*find_op("Pow"), {input, input});
    EXPECT_EQ((std::array{level("Fill", {{kInt32, 2}, {dtype, {}}}), pow.ok() ? *pow : 0,
                          level("Concat", {input, input}), level("Pack", {input, input})}),
              expected)
        << dtype;
    EXPECT_EQ(level("CRC32", {input}), 0);
  }
}

TEST(Nnapi, LooksAtShapes) {
  const TensorType scalar{kFloat32, {}};
  const TensorType row{kFloat32, 2};
  EXPECT_EQ(level("Concat", {{kFloat32, Sizes(4, 1)}}), 1);
  EXPECT_EQ(level("Concat", {{kFloat32, Sizes(5, 1)}}), 0);
  EXPECT_EQ(level("Concat", {row, {kFloat32, 0}}), 3);
  EXPECT_EQ(level("Concat", {{kFloat32, {kUnknown, 0}}}), 3);
  EXPECT_EQ(level("Concat", {{kQInt8, 0}}), 4);
  EXPECT_EQ(level("Pow", {row, scalar}), 0);
  EXPECT_EQ(level("Pow", {row, {kFloat16, 2}}), 0);
  EXPECT_EQ(level("Pack", {scalar, scalar}), 0);
  EXPECT_EQ(level("Fill", {{kInt64, 2}, scalar}), 0);
  EXPECT_EQ(level("Fill", {{kInt32, {}}, scalar}), 0);
  EXPECT_EQ(level("Fill", {{kInt32, 2}, {kFloat32, 1}}), 0);
  EXPECT_TRUE(fails(nnapi_feature_level(*find_op("Pack"), {row}, {5}), {"pack", "axis 5"}));
}

TEST(Nnapi, NeedsLevel3ForAnUnknownRank) {
  const TensorType any{kFloat32, PartialShape::unknown_rank()};
  const TensorType vague{kFloat32, {kUnknown, kUnknown}};
  EXPECT_EQ(level("Concat", {vague, vague}), 1);
  EXPECT_EQ(level("Concat", {any, any}), 3);
  EXPECT_EQ(level("Concat", {vague, any}), 3);
  EXPECT_EQ(level("Concat", {{kQUInt8, any.shape}}), 3);
  EXPECT_EQ(level("Concat", {{kQInt8, any.shape}}), 4);
  EXPECT_EQ(level("Pow", {any, any}), 3);
  EXPECT_EQ(level("Pack", {any, any}), 6);
}

TEST(Nnapi, JudgesAnAxisByTheRankThatItImplies) {
  const TensorType any{kFloat32, PartialShape::unknown_rank()};
  for (const int axis : {-4, -1, 3}) {
    EXPECT_EQ(level("Concat", {any}, axis), 3) << axis;
    EXPECT_EQ(level("Concat", {{kFloat32, Sizes(4, 1)}}, axis), 1) << axis;
  }
  for (const int axis : {-8, -5, 4, 7}) {
    EXPECT_EQ(level("Concat", {any}, axis), 0) << axis;
    EXPECT_EQ(level("Pack", {any}, axis), 6) << axis;
  }
}

TEST(Nnapi, TakesEmptyInputsOnlyInConcat) {
  const TensorType none{kFloat32, {kUnknown, 0}};
  const TensorType vague{kFloat32, {kUnknown, kUnknown}};
  EXPECT_EQ(level("Concat", {vague, none}), 3);
  EXPECT_EQ(level("Pack", {none, none}), 0);
  EXPECT_EQ(level("Pack", {vague, none}), 0);
  EXPECT_EQ(level("Pow", {none, vague}), 0);
  EXPECT_EQ(level("Pow", {vague, none}), 0);
  EXPECT_EQ(level("Fill", {{kInt32, 2, {3, 0}}, {kFloat32, {}}}), 4);
}

TEST(Nnapi, ConvertsAsCastDoes) {
  const TensorType factor{kFloat32, 1};
  EXPECT_EQ(level("Convert", {{kQUInt8, 2}}), 3);
  EXPECT_EQ(level("Convert", {{kInt64, 2}}), 0);
  EXPECT_EQ(level("Convert", {{kFloat16, 2}, factor, factor}), 0);
}

TEST(Nnapi, SplitsOnlyIntoEqualParts) {
  const auto halves = [](std::string_view name, const Types& inputs, const Sizes& sizes = {}) {
    Types results(2);
    const Result<int> found = nnapi_feature_level(results, *find_op(name), inputs, {0, sizes});
    EXPECT_TRUE(found.ok() || fails(found, {"nnapi"}, Code::kUnsupported)) << found.status();
    return found.ok() ? *found : 0;
  };
  EXPECT_EQ(halves("Split", {{kFloat16, 6}}), 3);
  EXPECT_EQ(halves("Split", {{kQInt8, kUnknown}}), 4);
  EXPECT_EQ(halves("Split", {{kInt32, 6}}, {3, 3}), 3);
  EXPECT_EQ(halves("Split", {{kInt64, 6}}), 0);
  EXPECT_EQ(halves("Split", {{kFloat32, 7}}), 0);
  EXPECT_EQ(halves("Split", {{kFloat32, 6}}, {2, 4}), 0);
  EXPECT_EQ(halves("Split", {{kFloat32, 6}, {kInt32, 2}}), 0);
  EXPECT_EQ(halves("Unpack", {{kFloat32, {2, 3}}}), 0);
}

TEST(Nnapi, HasNoTensorOf4GiB) {
  const TensorType half{kFloat32, {kUnknown, 1 << 29}};
  EXPECT_EQ(level("Concat", {{kQUInt8, UINT32_MAX}}), 1);
  EXPECT_EQ(level("Concat", {{kQUInt8, UINT32_MAX}, {kQUInt8, 1}}), 0);
  EXPECT_EQ(level("Concat", {{kFloat32, 1 << 30}, {kFloat32, kUnknown}}), 0);
  EXPECT_EQ(level("Pack", {half}), 6);
  EXPECT_EQ(level("Pack", {half, half}), 0);
  EXPECT_EQ(level("Pow", {half, {kFloat32, {2, 1}}}), 0);
  EXPECT_EQ(level("Fill", {{kInt32, 1, 1 << 30}, {kFloat16, {}}}), 4);
  EXPECT_EQ(level("Fill", {{kInt32, 1, 1 << 30}, {kFloat32, {}}}), 0);
}

}  // namespace
}  // namespace tenon::test
