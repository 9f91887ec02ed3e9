// What graph compilers use: shape inference, the op table and NNAPI's feature levels.
#include <map>
#include <sstream>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;
using Types = std::vector<TensorType>;

constexpr PartialShape kAnyRank = PartialShape::unknown_rank();

PartialShape parse_shape(const std::string& text) {
  if (text == "*") return kAnyRank;
  Sizes sizes;
  std::istringstream list(text.substr(1, text.size() - 2));
  for (std::string size; std::getline(list, size, ',');) {
    sizes.push_back(size == "?" ? kUnknown : std::stoll(size));
  }
  return sizes;
}

Result<TensorType> infer(const std::string& op, const Types& inputs, int axis) {
  if (op == "pow") return infer_pow(inputs[0], inputs[1]);
  return op == "pack" ? infer_pack(inputs, axis) : infer_concat(inputs, axis);
}

TEST(Infer, PassesEveryRowOfTheTable) {
  std::istringstream table(
#include "inference_table.inc"
  );
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#')) continue;
    SCOPED_TRACE(line);
    std::string op;
    std::string axis;
    std::string shapes;
    std::string expected;
    std::istringstream(line) >> op >> axis >> shapes >> expected;
    Types inputs;
    std::istringstream list(shapes);
    for (std::string shape; std::getline(list, shape, ';');) {
      inputs.push_back({kInt32, parse_shape(shape)});
    }
    const Result<TensorType> result = infer(op, inputs, axis == "-" ? 0 : std::stoi(axis));
    if (expected == "error") {
      EXPECT_TRUE(fails(result, {op}));
    } else {
      EXPECT_EQ(*result, (TensorType{kInt32, parse_shape(expected)}));
    }
    ++rows;
  }
  EXPECT_EQ(rows, 95);
}

/// Runs the operator with each of 0 to 3 for each unknown size, and merges the shapes that result.
void run_every_way(const std::string& op, std::vector<Sizes> shapes, int axis,
                   std::optional<Sizes>& common) {
  for (Sizes& shape : shapes) {
    const auto unknown = std::find(shape.begin(), shape.end(), kUnknown);
    if (unknown == shape.end()) continue;
    for (*unknown = 0; *unknown <= 3; ++*unknown) run_every_way(op, shapes, axis, common);
    return;
  }
  static const std::vector<int32_t> zeros(27);
  std::vector<View> inputs;
  Types types;
  for (const Sizes& shape : shapes) {
    inputs.push_back(view(zeros.data(), shape));
    types.push_back({kInt32, shape});
  }
  const Result<Tensor> result = op == "pow"    ? pow(inputs[0], inputs[1])
                                : op == "pack" ? pack(inputs, axis)
                                               : concat(inputs, axis);
  ASSERT_EQ(infer(op, types, axis).status(), result.status());
  if (!result.ok()) return;
  const Sizes sizes = sizes_of(result->shape());
  if (!common) common = sizes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if ((*common)[i] != sizes[i]) (*common)[i] = kUnknown;
  }
}

TEST(Infer, KnowsExactlyWhatAllRealRunsHaveInCommon) {
  Random random(seed());
  for (int round = 0; round < 900; ++round) {
    const std::string op = random.pick({"pow", "pack", "concat"});
    Sizes model(random.below(size_t{4}));
    for (int64_t& size : model) size = random.between(0, 3);
    std::vector<Sizes> shapes(op == "pow" ? 2 : 1 + random.below(size_t{3}), model);
    Types types;
    int unknowns = 0;
    for (Sizes& shape : shapes) {
      if (!shape.empty() && random.one_in(8)) shape.erase(shape.begin());
      for (int64_t& size : shape) {
        if (random.one_in(5)) size = random.between(0, 3);
        if (random.one_in(3) && ++unknowns <= 3) size = kUnknown;
      }
      types.push_back({kInt32, shape});
    }
    const int axis = random.below(7) - 3;
    std::optional<Sizes> common;
    run_every_way(op, shapes, axis, common);
    const Result<TensorType> inferred = infer(op, types, axis);
    ASSERT_EQ(inferred.ok() ? to_string(inferred->shape) : "error",
              common ? to_string(PartialShape(*common)) : "error")
        << op << " on axis " << axis << " of " << testing::PrintToString(shapes);
  }
}

TEST(Infer, FillKeepsWhatIsKnownOfItsDims) {
  const TensorType value{kFloat16, {}};
  const auto shape = [&](const TensorType& dims) { return infer_fill(dims, value)->shape; };
  EXPECT_EQ(*infer_fill({kInt64, 2, {kUnknown, 4}}, value), (TensorType{kFloat16, {kUnknown, 4}}));
  EXPECT_EQ(shape({kInt32, 2}), PartialShape(kUnknown, kUnknown));
  EXPECT_EQ(shape({kInt32, 0}), PartialShape());
  EXPECT_EQ(shape({kInt32, {}}), PartialShape(kUnknown));
  EXPECT_EQ(shape({kInt32, kUnknown}), kAnyRank);
  EXPECT_EQ(shape({kInt32, kAnyRank}), kAnyRank);
  EXPECT_EQ(shape({kInt32, kAnyRank, {3, 4}}), PartialShape(3, 4));
  for (const PartialShape& old : {PartialShape(1), PartialShape(kUnknown), kAnyRank}) {
    EXPECT_TRUE(succeeds(infer_fill({kInt32, 2}, {kString, old})));
  }
  EXPECT_TRUE(fails(infer_pow(*infer_fill({kInt32, 2, {kUnknown, 4}}, value),
                              *infer_fill({kInt32, 2, {kUnknown, 5}}, value)),
                    {"pow", "[?, 4]", "[?, 5]"}));

  EXPECT_TRUE(fails(infer_fill({kFloat32, 2}, value), {"f", "dims", "float32"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, {1, kUnknown}}, value), {"f", "dims", "[1, ?]"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, 9}, value), {"f", "9"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, 3, {1, 2}}, value), {"f", "dims"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, 1, -2}, value), {"f", "-2"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, 1, 1LL << 31}, value), {"f", "int32", "2147483648"}));
  EXPECT_TRUE(fails(infer_fill({kInt64, 1, INT64_MAX}, value), {"f", "2^63"}));
  EXPECT_TRUE(fails(infer_fill({kInt32, 2}, {kInt8, 2}), {"f", "value", "[2]"}));
}

TEST(Infer, ChecksDTypesAndLimits) {
  const TensorType good{kFloat32, 2};
  EXPECT_EQ(*infer_crc32c({kString, kAnyRank}), (TensorType{kUInt32, {}}));
  for (const TensorType& bad : Types{{kFloat32, -2},
                                     {kFloat32, Shape(-1)},
                                     {kFloat32, Sizes(9, kUnknown)},
                                     {kFloat32, INT64_MAX},
                                     {static_cast<DType>(77), kAnyRank}}) {
    EXPECT_TRUE(fails(infer_crc32c(bad), {"crc32c", "input"}));
    EXPECT_TRUE(fails(infer_pow(good, bad), {"pow", "exponent"}));
    EXPECT_TRUE(fails(infer_pack({good, bad}), {"pack", "inputs[1]"}));
    EXPECT_TRUE(fails(infer_concat({bad, good}), {"concat", "inputs[0]"}));
  }
  EXPECT_TRUE(fails(infer_pow(good, {kInt32, kAnyRank}), {"pow", "float32", "int32"}));
  EXPECT_TRUE(fails(infer_pow({kString, kAnyRank}, {kString, kAnyRank}), {"pow", "string"},
                    Code::kUnsupported));
  EXPECT_TRUE(fails(infer_pack({good, {kInt32, kAnyRank}}), {"pack", "inputs[1]", "int32"}));
  EXPECT_TRUE(fails(infer_pack({}), {"pack"}));
  EXPECT_TRUE(fails(infer_concat({}), {"concat"}));
  EXPECT_TRUE(fails(infer_pack({{kInt8, Sizes(8, kUnknown)}}), {"pack", "rank 9"}));
  EXPECT_TRUE(fails(infer_concat({{kInt8, INT64_MAX}, {kInt8, 1}}), {"concat", "2^63"}));
}

TEST(Ops, AreFoundByName) {
  std::vector<std::string_view> names;
  for (const Op& op : ops()) {
    names.push_back(op.name);
    EXPECT_EQ(find_op(op.name), &op);
  }
  std::ranges::sort(names);
  EXPECT_EQ(names, (std::vector<std::string_view>{"CRC32", "Concat", "Fill", "Pack", "Pow"}));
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
