// Inference of shapes, symbols and values: known answers, and agreement with real runs.
#include <sstream>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;
using Types = std::vector<TensorType>;

constexpr PartialShape kAnyRank = PartialShape::unknown_rank();

std::vector<PartialInt> parse_list(const std::string& text) {
  std::vector<PartialInt> items;
  std::istringstream list(text.substr(1, text.size() - 2));
  for (std::string item; std::getline(list, item, ',');) {
    items.push_back(item == "?"      ? PartialInt()
                    : item[0] == 's' ? symbol(static_cast<uint32_t>(std::stoi(item.substr(1))))
                                     : std::stoll(item));
  }
  return items;
}

/// Types of int32, such as "[2]=[s0,-1];*".
Types parse_types(const std::string& text) {
  Types types;
  std::istringstream list(text);
  for (std::string type; std::getline(list, type, ';');) {
    const size_t equals = type.find('=');
    types.push_back({kInt32, type[0] == '*' ? kAnyRank : parse_list(type.substr(0, equals))});
    if (equals != std::string::npos) types.back().values = parse_list(type.substr(equals + 1));
  }
  return types;
}

std::string describe(const Types& types) {
  std::ostringstream text;
  for (const TensorType& type : types) text << type << '=' << type.values << "; ";
  return text.str();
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
    std::string inputs;
    std::string expected;
    std::istringstream(line) >> op >> axis >> inputs >> expected;
    Types results(1 + static_cast<size_t>(std::ranges::count(expected, ';')));
    const Status status = find_op(op)->validate_all(results, parse_types(inputs),
                                                    {axis == "-" ? 0 : std::stoi(axis)});
    if (expected.starts_with("error")) {
      EXPECT_EQ(status.code(), Code::kInvalidArgument);
      EXPECT_EQ(results, Types(results.size()));
    } else {
      EXPECT_TRUE(succeeds(status));
      EXPECT_EQ(results, parse_types(expected)) << describe(results);
    }
    ++rows;
  }
  EXPECT_EQ(rows, 185);
}

/// Runs the operator with each of 0 to 3 for each unknown size, and merges the shapes that result.
void run_every_way(const std::string& op, std::vector<Sizes> shapes, int axis,
                   std::optional<Sizes>& common) {
  for (Sizes& shape : shapes) {
    const auto unknown = std::ranges::find(shape, kUnknown);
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
  EXPECT_EQ(infer_pow(good, {kInt32, kAnyRank})->dtype, kFloat32);
  EXPECT_TRUE(fails(infer_pow(good, {kBool, 2}), {"pow", "exponent", "bool"}, Code::kUnsupported));
  EXPECT_TRUE(fails(infer_pow({kString, kAnyRank}, {kString, kAnyRank}), {"pow", "string"},
                    Code::kUnsupported));
  EXPECT_TRUE(fails(infer_pack({good, {kInt32, kAnyRank}}), {"pack", "inputs[1]", "int32"}));
  EXPECT_TRUE(fails(infer_pack({}), {"pack"}));
  EXPECT_TRUE(fails(infer_concat({}), {"concat"}));
  EXPECT_TRUE(fails(infer_pack({{kInt8, Sizes(8, kUnknown)}}), {"pack", "rank 9"}));
  EXPECT_TRUE(fails(infer_concat({{kInt8, INT64_MAX}, {kInt8, 1}}), {"concat", "2^63"}));
}

/// A random node of int32 tensors, with symbols and values.
struct VagueNode {
  explicit VagueNode(Random& random)
      : op(*find_op(random.pick({"Pow", "Pack", "Concat", "Unpack", "Split", "Fill"}))),
        attributes{random.below(4) - 2} {
    const auto pick = [&](int64_t least, int64_t most) -> PartialInt {
      if (random.one_in(6)) return symbol(random.below(2U));
      return random.one_in(8) ? PartialInt() : random.between(least, most);
    };
    const auto tensor = [&](const std::vector<PartialInt>& dims) {
      TensorType type{kInt32, dims};
      std::vector<PartialInt> values(static_cast<size_t>(type.shape.known().numel()));
      for (PartialInt& value : values) value = pick(random.one_in(8) ? -1 : 0, 3);
      if (!random.one_in(5)) type.values = values;
      return type;
    };
    std::vector<PartialInt> model(1 + random.below(size_t{2}));
    for (PartialInt& size : model) size = pick(random.one_in(8) ? 0 : 1, 3);
    const bool cuts = op.name == "Split" || op.name == "Unpack";
    const size_t count = 1 + random.below(size_t{3});
    results.resize(cuts ? count : 1);
    if (op.name == "Fill") {
      inputs = {tensor({count}), tensor({})};
      return;
    }
    inputs.resize(cuts ? 1 : op.name == "Pow" ? 2 : count);
    for (TensorType& input : inputs) {
      std::vector<PartialInt> dims = model;
      for (PartialInt& size : dims) size = random.one_in(4) ? pick(0, 2) : size;
      input = tensor(dims);
    }
    if (op.name == "Split" && !random.one_in(3)) inputs.push_back(tensor({count}));
  }

  const Op& op;
  Attributes attributes;
  Types inputs;
  Types results;
};

/// Gives the integers that a node leaves open each of 0 to 3, in every combination.
class Choices {
 public:
  /// Makes the next combination, if there is one.
  bool advance() {
    taken_ = kSymbols;
    while (!digits_.empty() && ++digits_.back() == 4) digits_.pop_back();
    const bool more = !digits_.empty();
    digits_.resize(std::max(digits_.size(), kSymbols));
    return more;
  }

  /// Past the first few unknowns, there is only one choice.
  int64_t choose(PartialInt value) {
    if (value.is_number()) return value.number();
    if (value.is_symbol()) return digits_[static_cast<size_t>(value.number())];
    if (taken_ == kSymbols + 2) return 2;
    if (taken_ == digits_.size()) digits_.push_back(0);
    return digits_[taken_++];
  }

  bool allows(PartialInt claim, int64_t real) { return claim == kUnknown || choose(claim) == real; }

 private:
  static constexpr size_t kSymbols = 2;

  Sizes digits_ = Sizes(kSymbols);
  size_t taken_ = kSymbols;
};

/// The node's results for one combination; none if the operator refuses it.
std::vector<Tensor> run(const VagueNode& node, Choices& choices) {
  std::vector<Tensor> inputs;
  for (const TensorType& type : node.inputs) {
    Sizes shape;
    for (int axis = 0; axis < std::ssize(type.shape.dims()); ++axis) {
      shape.push_back(choices.choose(type.shape[axis]));
    }
    inputs.push_back(*empty(shape, kInt32));
    size_t i = 0;
    const std::span<int32_t> elements = *inputs.back().span<int32_t>();
    for (int32_t& each : elements) each = static_cast<int32_t>(choices.choose(type.values[i++]));
  }
  std::vector<TensorSpec> specs(node.results.size());
  if (!node.op.prepare_all(specs, inputs, node.attributes).ok()) return {};
  std::vector<Tensor> outs(specs.size());
  for (size_t i = 0; i < outs.size(); ++i) outs[i] = *empty(specs[i].shape, specs[i].dtype);
  if (!node.op.execute_all(outs, inputs, node.attributes, {}).ok()) outs.clear();
  return outs;
}

bool is_true_of(const TensorType& claim, const Tensor& real, Choices& choices) {
  bool holds = std::ssize(claim.shape.dims()) == real.shape().rank();
  for (int axis = 0; holds && axis < real.shape().rank(); ++axis) {
    holds = choices.allows(claim.shape[axis], real.shape()[axis]);
  }
  const std::span<const int32_t> elements = *real.span<int32_t>();
  holds = holds && (claim.values.empty() || claim.values.size() == elements.size());
  for (size_t i = 0; holds && i < claim.values.size(); ++i) {
    holds = choices.allows(claim.values[i], elements[i]);
  }
  return holds;
}

TEST(Infer, ClaimsOnlyWhatHoldsInEveryRealRun) {
  Random random(seed());
  int runs_with_values = 0;
  int runs_with_symbols = 0;
  for (int round = 0; round < 400; ++round) {
    VagueNode node(random);
    const Status status = node.op.validate_all(node.results, node.inputs, node.attributes);
    SCOPED_TRACE(testing::Message() << node.op.name << " on axis " << node.attributes.axis << " of "
                                    << describe(node.inputs) << "gives " << describe(node.results));
    Choices choices;
    do {
      const std::vector<Tensor> outs = run(node, choices);
      for (size_t i = 0; i < outs.size(); ++i) {
        const TensorType& claim = node.results[i];
        ASSERT_TRUE(succeeds(status));
        ASSERT_TRUE(is_true_of(claim, outs[i], choices)) << outs[i];
        runs_with_values += claim.values.empty() ? 0 : 1;
        runs_with_symbols += claim.shape == PartialShape(claim.shape.dims()) ? 0 : 1;
      }
    } while (choices.advance());
  }
  EXPECT_GT(runs_with_values, 1000);
  EXPECT_GT(runs_with_symbols, 1000);
}

TEST(Infer, TellsMinusOneFromUnknownAndSymbols) {
  const PartialValues values{-1, kUnknown, symbol(7), INT64_MIN, UINT64_MAX};
  EXPECT_EQ(describe({{kInt64, 5, values}}), "int64[5]=[-1, ?, s7, -9223372036854775808, ?]; ");
  EXPECT_TRUE(values[0].is_number() && values[2].is_symbol());
  EXPECT_EQ(values[1], kUnknown);
  EXPECT_NE(values[0], kUnknown);
  EXPECT_NE(values[2], 7);
  EXPECT_EQ(PartialValues(Sizes{-1, 4}), PartialValues(-1, 4));
  EXPECT_EQ(PartialValues(PartialShape(-1, symbol(0))), PartialValues(kUnknown, symbol(0)));
  EXPECT_EQ(PartialValues(Sizes(16, 1)).size(), 16U);
  EXPECT_TRUE(PartialValues(Sizes(17, 1)).empty());

  const PartialShape shape{symbol(UINT32_MAX), kUnknown, 3};
  EXPECT_EQ(to_string(shape), "[s4294967295, ?, 3]");
  EXPECT_EQ(shape[0], symbol(UINT32_MAX));
  EXPECT_EQ(shape[-1], 3);
  EXPECT_TRUE(std::ranges::equal(shape.dims(), Sizes{kUnknown, kUnknown, 3}));
  EXPECT_NE(PartialShape(symbol(0)), PartialShape(symbol(1)));
  EXPECT_TRUE(fails(infer_pow({kInt8, {symbol(1), 2}}, {kInt8, 3}), {"pow", "[s1, 2]", "[3]"}));
  EXPECT_TRUE(fails(infer_crc32c({kInt8, {symbol(1), -2}}), {"crc32c", "-2", "negative"}));
}

TEST(Infer, ChecksValuesAndWrapsThemAsPowDoes) {
  EXPECT_TRUE(fails(infer_pack({{kFloat32, 1, 2}}), {"pack", "inputs[0]", "float32", "values"}));
  EXPECT_TRUE(fails(infer_pack({{kInt8, 1, 128}}), {"pack", "int8", "[128]"}));
  EXPECT_TRUE(fails(infer_pack({{kUInt64, 1, -1}}), {"pack", "uint64", "[-1]"}));
  EXPECT_TRUE(fails(infer_pack({{kInt8, {0, kUnknown}, 1}}), {"pack", "[0, ?]", "[1]"}));
  EXPECT_TRUE(fails(infer_fill({kInt64, kAnyRank, Sizes(9, 1)}, {kInt8, {}}), {"full", "rank 9"}));
  EXPECT_EQ(infer_pow({kInt8, 2, {2, -3}}, {kInt8, {}, 7})->values, PartialValues(-128, 117));
  EXPECT_EQ(infer_pow({kUInt64, 2, {2, 3}}, {kUInt64, {}, 63})->values[0], kUnknown);
  const Sizes exponents{1, -2};
  EXPECT_EQ(infer_pow({kInt64, 2}, {kInt64, 2, exponents}).status(),
            pow(view(exponents), view(exponents)).status());
}

TEST(Infer, ConversionsMasksAndChecksumsHaveDTypesOfTheirOwn) {
  const TensorType image{kUInt8, {symbol(0), kUnknown, 1}};
  const TensorType any{kFloat32, kAnyRank};
  EXPECT_EQ(*infer_convert({kInt8, 1, 5}, kFloat16), (TensorType{kFloat16, 1}));
  EXPECT_EQ(*infer_convert(image, {kFloat32, {symbol(1), 3, kUnknown}}, any, kBFloat16),
            (TensorType{kBFloat16, {symbol(0), 3, 1}}));
  EXPECT_TRUE(
      fails(infer_convert(image, any, {kFloat32, 3}, kFloat32), {"convert", "shift", "[3]"}));
  EXPECT_TRUE(fails(infer_convert(image, any, any, kFloat64), {"convert", "scale", "float64"}));
  EXPECT_TRUE(fails(infer_convert(image, kInt32), {"convert", "int32"}, Code::kUnsupported));
  EXPECT_EQ(*infer_ragged_mask({kInt64, 3, {0, 2, 3}}, kBool), (TensorType{kBool, {2, 2}}));
  EXPECT_TRUE(fails(infer_ragged_mask({kInt64, 3}, kString), {"ragged_mask", "string"}));
  EXPECT_EQ(*infer_crc32c_each({image, any}), (TensorType{kUInt32, 2}));
  Types results(3);
  EXPECT_TRUE(succeeds(infer_copy_with_crc32c(results, {image, any})));
  EXPECT_EQ(results, (Types{image, any, {kUInt32, 2}}));
}

TEST(Infer, SplitsBySizesAndSaysWhyItCannot) {
  const TensorType input{kFloat32, {kUnknown, 7}};
  Types parts(2);
  EXPECT_TRUE(succeeds(infer_split(parts, input, {2, 5}, 1)));
  const Types expected{{kFloat32, {kUnknown, 2}}, {kFloat32, {kUnknown, 5}}};
  EXPECT_EQ(parts, expected);
  EXPECT_TRUE(fails(infer_split(parts, input, {2, 4}, 1), {"split", "6", "[?, 7]", "axis 1"}));
  EXPECT_TRUE(fails(infer_split(parts, input, {8, -1}, 1), {"split", "sizes[1]", "-1"}));
  EXPECT_TRUE(fails(infer_split(parts, input, {7}, 1), {"split", "1 sizes", "2 results"}));
  EXPECT_TRUE(fails(infer_split(parts, input, {INT64_MAX, 1}), {"split", "2^63"}));
  EXPECT_TRUE(fails(infer_split(parts, input, {1, INT64_MAX / 2}), {"split", "2^63"}));
  EXPECT_TRUE(fails(infer_split(parts, input, {kFloat32, 2}), {"split", "sizes", "float32"}));
  EXPECT_TRUE(fails(infer_split_evenly(parts, input, 2), {"split", "axis 2"}));
  EXPECT_TRUE(fails(infer_split_evenly({}, input), {"split", "results", "empty"}));
  EXPECT_TRUE(fails(infer_unpack(parts, input, 1), {"unpack", "[?, 7]", "2"}));
  EXPECT_EQ(parts, expected);

  parts = {{kInt64, 3, {4, 5, 6}}, {kInt64, 2, {1, 2}}};
  EXPECT_TRUE(succeeds(infer_split(parts, parts[0], parts[1])));
  EXPECT_EQ(parts, (Types{{kInt64, 1, 4}, {kInt64, 2, {5, 6}}}));
}

TEST(TensorType, TakesNestedBracesAndAShapeAsItsValues) {
  const PartialShape nested({kUnknown, 3});
  EXPECT_EQ(to_string(nested), "[?, 3]");
  const TensorType dims{DType::kInt32, {{2}}, Shape(4, 5)};
  EXPECT_EQ(dims.values, PartialValues(4, 5));
}

}  // namespace
}  // namespace tenon::test
