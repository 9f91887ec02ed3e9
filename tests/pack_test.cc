#include <numeric>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

TEST_P(Pack, TakesManagedMemoryInAnyContext) {
  const auto managed = [](const MutableView& view) {
    return MutableView(view.data(), view.dtype(), view.shape(), {Device::kManaged});
  };
  const MutableView row = memory().dense(6, kInt16);
  const MutableView other = memory().dense(6, kInt16);
  EXPECT_TRUE(packs(managed(memory().dense({2, 6}, kInt16)), {managed(row), other}, 0));
  EXPECT_TRUE(copies(managed(row), other));
  EXPECT_TRUE(copies(row, managed(other)));
  EXPECT_TRUE(checksums(managed(row)));
  EXPECT_TRUE(fills(managed(row)));
  EXPECT_TRUE(refuses(copy_into(*row.flip(0), managed(row), context), {"copy", "overlap"}));
}

TEST_P(Pack, CountsANegativeAxisInTheResult) {
  const std::vector<View> rows{memory().of({1, 2, 3}), memory().of({4, 5, 6})};
  EXPECT_TRUE(gives(pack(rows, -1, context), {3, 2}, {1, 4, 2, 5, 3, 6}));
  EXPECT_TRUE(gives(pack(rows, -2, context), {2, 3}, {1, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(refuses(pack(rows, -3, context), {"pack", "axis -3", "[-2, 1]"}));
}

TEST_P(Pack, StacksScalarsButDoesNotConcatThem) {
  const std::vector<View> scalars{memory().scalar(7), memory().scalar(8)};
  EXPECT_TRUE(gives(pack(scalars, 0, context), 2, {7, 8}));
  EXPECT_TRUE(refuses(concat(scalars, 0, context), {"concat", "scalar"}));
}

TEST_P(Pack, ValidatesEmptyInputs) {
  const View none = memory().dense(0, kInt32);
  EXPECT_TRUE(refuses(concat({none, none}, 5, context), {"concat", "axis 5"}));
  EXPECT_TRUE(
      refuses(pack({memory().dense({0, 3}, kInt32), memory().dense({1, 3}, kInt32)}, 0, context),
              {"pack", "[0, 3]", "[1, 3]"}));
}

TEST_P(Pack, TakesAThousandInputs) {
  std::vector<int32_t> numbers(1000);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<View> inputs(numbers.size());
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = memory().of({numbers[i]});
  const Result<Tensor> packed = pack(inputs, 0, context);
  ASSERT_TRUE(gives(packed, kInt32, {1000, 1}, bytes_of(numbers)));
  EXPECT_EQ(*crc32c(*packed, context), 0x2a997aa9U);
}

TEST_P(Large, InterleavesColourPlanes) {
  std::vector<Tensor> planes;
  for (const int level : {1, 2, 3}) planes.push_back(*full({1080, 1920}, level, kUInt8, context));
  const Tensor image = *pack(planes, -1, context);
  EXPECT_EQ(image.shape(), Shape(1080, 1920, 3));
  EXPECT_EQ(*crc32c(image, context), 0xeaa11e8eU);
}

TEST_P(Pack, CopiesASingleInput) {
  const View input = memory().of({1, 2});
  const Result<Tensor> packed = pack({input}, 0, context);
  ASSERT_TRUE(gives(packed, {1, 2}, {1, 2}));
  EXPECT_NE(packed->data(), input.data());
}

TEST_P(Pack, TellsInterleavedSlicesFromOverlappingOnes) {
  const MutableView b = memory().of({0, 1, 2, 3, 4, 5, 6, 7});
  EXPECT_TRUE(
      refuses(concat_into(*b.slice(0, 1, 5), {*b.slice(0, 0, 2), *b.slice(0, 6, 8)}, 0, context),
              {"concat", "overlap", "inputs[0]"}));
  EXPECT_TRUE(writes(
      concat_into(*b.slice(0, 1, 8, 2), {*b.slice(0, 0, 4, 2), *b.slice(0, 4, 8, 2)}, 0, context),
      b, bytes_of({0, 0, 2, 2, 4, 4, 6, 6})));
}

TEST_P(Pack, GrowsACacheInPlace) {
  const MutableView cache = memory().dense({3, 10, 4}, kFloat16);
  for (int64_t length = 0; length < 10; ++length) {
    ASSERT_TRUE(concats(*cache.slice(1, 0, length + 1),
                        {*cache.slice(1, 0, length), memory().dense({3, 1, 4}, kFloat16)}, 1));
  }
}

TEST_P(Pack, AcceptsOnlyThePartThatIsAlreadyInPlace) {
  const MutableView whole = memory().dense({40, 2}, kInt32);
  const MutableView left = *whole.select(1, 0);
  const MutableView other = memory().dense(40, kInt32);
  EXPECT_TRUE(packs(whole, {left, other}, 1));
  EXPECT_TRUE(unpacks({left, memory().dense(40, kInt32)}, whole, 1));
  EXPECT_TRUE(copies(whole, whole));
  EXPECT_TRUE(refuses(pack_into(whole, {other, left}, 1, context), {"pack", "overlap"}));
  EXPECT_TRUE(refuses(pack_into(whole, {left, left}, 1, context), {"pack", "overlap"}));
  EXPECT_TRUE(refuses(unpack_into({other, left}, whole, 1, context), {"unpack", "overlap"}));
  EXPECT_TRUE(refuses(unpack_into({other, other}, whole, 1, context), {"unpack", "overlap"}));
}

TEST_P(Pack, PadsRaggedSequences) {
  const std::vector<View> rows{memory().of({1, 2, 3}), memory().dense(0, kInt32), memory().of({4})};
  EXPECT_TRUE(gives(pack_padded(rows, -1, context), {3, 3}, {1, 2, 3, -1, -1, -1, 4, -1, -1}));
  EXPECT_TRUE(pads(memory().dense({3, 5}, kInt32), rows));

  const auto into = [&](const Shape& shape, DType dtype, const Scalar& padding) {
    return pack_padded_into(memory().dense(shape, dtype), rows, padding, context);
  };
  EXPECT_TRUE(refuses(into({3, 2}, kInt32, 0), {"pack_padded", "[3, 2]"}));
  EXPECT_TRUE(refuses(into({4, 3}, kInt32, 0), {"pack_padded", "[4, 3]"}));
  EXPECT_TRUE(refuses(
      pack_padded_into(memory().dense({1, 1, 2}, kInt32), {*rows[0].unsqueeze(0)}, 0, context),
      {"pack_padded", "[1, 1, 2]"}));
  EXPECT_TRUE(refuses(into(9, kInt32, 0), {"pack_padded", "[9]"}));
  EXPECT_TRUE(refuses(into({3, 3}, kInt64, 0), {"pack_padded", "int64", "int32"}));
  EXPECT_TRUE(refuses(into({3, 3}, kInt32, 0.5), {"pack_padded", "0.5", "int32"}));
  EXPECT_TRUE(refuses(pack_padded({rows[0], memory().scalar(1)}, 0, context),
                      {"pack_padded", "inputs[1]", "[]"}));

  EXPECT_TRUE(refuses(pack_padded({rows[0], memory().of({1.0F})}, 0, context),
                      {"pack_padded", "inputs[1]", "float32"}));

  const MutableView batch = memory().dense({2, 4}, kInt32);
  EXPECT_TRUE(refuses(pack_padded_into(batch, {*batch.select(0, 1), rows[0]}, 0, context),
                      {"pack_padded", "overlap"}));
  EXPECT_TRUE(pads(batch, {*batch.select(0, 0).slice(0, 0, 2), rows[0]}));
}

// ---- Strings ----

using Texts = std::vector<std::string>;

Texts texts_of(const View& tensor) {
  Texts texts;
  for (const std::byte* address : addresses(tensor)) {
    texts.push_back(*reinterpret_cast<const std::string*>(address));
  }
  return texts;
}

TEST_P(Strings, ChecksumAsTensorFlowCheckpointsDo) {
  const auto crc = [&](const Texts& texts) { return *crc32c(view(texts), context); };
  EXPECT_EQ(crc({}), 0xeb8f60c4U);
  EXPECT_EQ(crc({""}), 0x3e728dc2U);
  EXPECT_EQ(crc({std::string("a"), "bc"}), 0xfd08f159U);
  EXPECT_EQ(crc({std::string("ab"), "c"}), 0xa2fedeaaU);

  const Texts by_column{"a", "", "bc", "def"};
  uint32_t out = 0;
  EXPECT_TRUE(
      succeeds(crc32c_into(view(&out, {}), *view(by_column, {2, 2}).permute({1, 0}), context)));
  EXPECT_EQ(out, 0xc4be446eU);
}

TEST_P(Strings, FillAndCopy) {
  const std::string text = std::string(100, 'x') + '\0' + "y";
  EXPECT_EQ(texts_of(*empty(2, kString, context)), Texts(2));
  EXPECT_EQ(texts_of(*full({2, 2}, text, kString, context)), Texts(4, text));
  const int32_t three = 3;
  EXPECT_EQ(texts_of(*full(view(&three, 1), view(&text, {}), context)), Texts(3, text));

  Texts texts{"a", "b", "c"};
  EXPECT_TRUE(succeeds(fill(*view(texts).slice(0, 0, 3, 2), text, context)));
  EXPECT_TRUE(fails(fill(view(texts), 1, context), {"fill", "string"}));
  EXPECT_EQ(texts, (Texts{text, "b", text}));
  EXPECT_EQ(texts_of(*copy(*view(texts).slice(0, 0, 2).flip(0), context)), (Texts{"b", text}));
  EXPECT_TRUE(succeeds(copy_into(view(texts), view(texts), context)));
  EXPECT_EQ(texts, (Texts{text, "b", text}));
}

TEST_P(Strings, FillWithPartOfTheOutput) {
  Texts texts{"a" + std::string(50, 'b'), "c", "d"};
  EXPECT_TRUE(succeeds(fill(view(texts), std::string_view(texts[0]).substr(1), context)));
  EXPECT_EQ(texts, Texts(3, std::string(50, 'b')));
}

TEST_P(Strings, JoinAndCut) {
  const std::string b(40, 'b');
  const Texts left{"a", b, ""};
  const Texts right{"d", "e", "f"};
  const Tensor packed = *pack({view(left), view(right)}, 1, context);
  EXPECT_EQ(texts_of(packed), (Texts{"a", "d", b, "e", "", "f"}));
  const Tensor joined = *concat({view(left), *view(right).flip(0)}, 0, context);
  EXPECT_EQ(texts_of(joined), (Texts{"a", b, "", "f", "e", "d"}));
  EXPECT_EQ(texts_of(*pack_padded({view(left.data(), 1), view(right)}, "-", context)),
            (Texts{"a", "-", "-", "d", "e", "f"}));

  Texts first(3);
  Texts second(3);
  EXPECT_TRUE(succeeds(unpack_into({view(first), view(second)}, packed, 1, context)));
  EXPECT_EQ(first, left);
  EXPECT_EQ(second, right);
  EXPECT_TRUE(succeeds(split_into({view(second), view(first)}, joined, 0, context)));
  EXPECT_EQ(first, (Texts{"f", "e", "d"}));
  EXPECT_EQ(second, left);
}

}  // namespace
}  // namespace tenon::test
