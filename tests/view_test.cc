// Each transformation must show the elements that its definition in terms of indices says.
#include <numeric>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

const std::byte* address_of(const View& view, const Sizes& index) {
  const int64_t offset =
      std::inner_product(index.begin(), index.end(), view.strides().begin(), int64_t{0});
  return static_cast<const std::byte*>(view.data()) +
         offset * static_cast<int64_t>(size_of(view.dtype()));
}

Sizes index_at(int64_t position, const Shape& shape) {
  Sizes index = sizes_of(shape);
  for (size_t axis = index.size(); axis-- > 0; position /= shape.dims()[axis]) {
    index[axis] = position % shape.dims()[axis];
  }
  return index;
}

struct Step {
  Result<View> result;
  Sizes shape;
  std::function<void(Sizes&)> to_source;  ///< Turns an index of the result into one of the source.
};

Step any_step(const View& source, Random& random) {
  Sizes shape = sizes_of(source.shape());
  const int rank = source.shape().rank();
  if (rank == 0 || (rank < kMaxRank && random.one_in(5))) {
    const int axis = random.below(rank + 1);
    shape.insert(shape.begin() + axis, 1);
    return {source.unsqueeze(random.spelling(axis, rank + 1)), shape,
            [=](Sizes& index) { index.erase(index.begin() + axis); }};
  }
  const int axis = random.below(rank);
  const int spelt = random.spelling(axis, rank);
  const auto at = static_cast<size_t>(axis);
  const int64_t size = shape[at];
  if (size > 0 && random.one_in(6)) {
    const int64_t chosen = random.below(size);
    shape.erase(shape.begin() + axis);
    return {source.select(spelt, chosen - size * random.below(2)), shape,
            [=](Sizes& index) { index.insert(index.begin() + axis, chosen); }};
  }
  if (size == 1 && random.one_in(2)) {
    shape[at] = random.between(0, 3);
    return {source.broadcast_to(shape), shape, [=](Sizes& index) { index[at] = 0; }};
  }
  if (random.one_in(3)) {
    return {source.flip(spelt), shape, [=](Sizes& index) { index[at] = size - 1 - index[at]; }};
  }
  if (random.one_in(2)) {
    const int64_t begin = random.between(0, size / 2);
    const int64_t end = random.between(size / 2, size);
    const int64_t step = random.between(1, 3);
    shape[at] = (end - begin + step - 1) / step;
    const auto spell = [&](int64_t i) { return i < size && random.one_in(2) ? i - size : i; };
    return {source.slice(spelt, spell(begin), spell(end), step), shape,
            [=](Sizes& index) { index[at] = begin + step * index[at]; }};
  }
  std::vector<int> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  random.shuffle(axes);
  std::vector<int> spelt_axes(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    shape[i] = source.shape()[axes[i]];
    spelt_axes[i] = random.spelling(axes[i], rank);
  }
  return {source.permute(spelt_axes), shape, [=](Sizes& index) {
            const Sizes given = index;
            for (size_t i = 0; i < axes.size(); ++i) index[static_cast<size_t>(axes[i])] = given[i];
          }};
}

/// Deals out the prime factors of `count` to the axes of a random shape.
Shape any_shape_of(int64_t count, Random& random) {
  Sizes sizes(1 + random.below(size_t{4}), 1);
  for (int64_t factor = 2; count > 1; ++factor) {
    for (; count % factor == 0; count /= factor) sizes[random.below(sizes.size())] *= factor;
  }
  sizes[0] *= count;
  return sizes;
}

/// Whether any strides at all would show `elements` in this shape.
bool has_strides(const std::vector<const std::byte*>& elements, const Shape& shape) {
  for (size_t i = 0; i < elements.size(); ++i) {
    const Sizes index = index_at(static_cast<int64_t>(i), shape);
    int64_t offset = 0;
    size_t pitch = 1;
    for (size_t axis = index.size(); axis-- > 0; pitch *= static_cast<size_t>(shape.dims()[axis])) {
      if (index[axis] > 0) offset += index[axis] * (elements[pitch] - elements[0]);
    }
    if (elements[i] - elements[0] != offset) return false;
  }
  return true;
}

TEST(View, TransformationsAgreeWithIndexArithmetic) {
  Random random(seed());
  const std::vector<int32_t> numbers(120);
  for (int round = 0; round < 400; ++round) {
    View source = view(numbers.data(), random.dims(random.below(kMaxRank + 1), 120));
    for (int steps = 0; steps < 6; ++steps) {
      const Step step = any_step(source, random);
      ASSERT_TRUE(succeeds(step.result));
      ASSERT_EQ(step.result->shape(), Shape(step.shape));
      const std::vector elements = addresses(*step.result);
      bool dense = true;
      for (size_t i = 0; i < elements.size(); ++i) {
        Sizes index = index_at(static_cast<int64_t>(i), step.shape);
        step.to_source(index);
        ASSERT_TRUE(elements[i] == address_of(source, index)) << "round " << round;
        dense = dense && elements[i] == elements[0] + i * sizeof(int32_t);
      }
      source = *step.result;
      ASSERT_EQ(source.is_dense(), dense);

      const Shape other = any_shape_of(source.shape().numel(), random);
      const Result<View> reshaped = source.reshape(other);
      ASSERT_EQ(reshaped.ok(), has_strides(elements, other)) << "round " << round;
      if (!reshaped.ok()) continue;
      ASSERT_TRUE(reshaped->shape() == other && addresses(*reshaped) == elements);
    }
  }
}

TEST(View, TransformationsRefuseWhatIsOutOfRange) {
  const std::vector<float> numbers(6);
  const View v = *view(numbers, {2, 3});
  EXPECT_TRUE(fails(v.slice(2, 0, 1), {"slice", "axis 2", "[-2, 1]"}));
  EXPECT_TRUE(fails(v.slice(1, 0, 4), {"slice", "[0, 4)", "[2, 3]"}));
  EXPECT_TRUE(fails(v.slice(1, -4, 1), {"slice", "-4"}));
  EXPECT_TRUE(fails(v.slice(1, 2, 1), {"slice"}));
  EXPECT_TRUE(fails(v.slice(1, INT64_MIN, INT64_MAX), {"slice"}));
  EXPECT_TRUE(fails(v.slice(1, 0, 3, 0), {"slice", "step"}));
  EXPECT_TRUE(fails(v.slice(1, 0, 3, INT64_MIN), {"slice", "step", "flip"}));
  EXPECT_EQ(v.slice(0, 1, 2, INT64_MAX)->shape(), Shape(1, 3));
  EXPECT_TRUE(fails(v.select(INT_MIN, 0), {"select", "axis"}));
  EXPECT_TRUE(fails(v.select(0, 2), {"select", "index 2"}));
  EXPECT_TRUE(fails(v.select(0, INT64_MIN), {"select", "index"}));
  EXPECT_TRUE(fails(v.select(0, 0).select(0, 0).flip(0), {"flip", "scalar"}));
  EXPECT_TRUE(fails(v.permute({0}), {"permute", "1 axes"}));
  EXPECT_TRUE(fails(v.permute({0, -2}), {"permute", "twice"}));
  EXPECT_TRUE(fails(v.permute({0, INT_MAX}), {"permute", "axis"}));
  EXPECT_TRUE(fails(v.unsqueeze(3), {"unsqueeze", "[-3, 2]"}));
  EXPECT_TRUE(fails(view(numbers.data(), Sizes(8, 1)).unsqueeze(0), {"unsqueeze", "rank 9"}));
  EXPECT_TRUE(fails(v.reshape(5), {"reshape", "[5]", "[2, 3]"}));
  EXPECT_TRUE(fails(v.reshape({-2, -3}), {"reshape", "negative"}));
  EXPECT_TRUE(fails(v.permute({1, 0}).reshape(6), {"reshape", "copy"}));
  EXPECT_TRUE(fails(v.broadcast_to({2, 4}), {"broadcast_to", "[2, 4]"}));
  EXPECT_TRUE(fails(v.broadcast_to(3), {"broadcast_to", "[3]"}));
  EXPECT_TRUE(fails(v.broadcast_to({1LL << 60, 2, 3}), {"broadcast_to", "bytes"}));
  EXPECT_TRUE(fails(view(numbers.data(), -1).flip(0), {"flip", "negative"}));
  EXPECT_TRUE(fails(v.flip(9).select(0, 0).span<float>(), {"flip"}));
}

TEST(View, IsMadeOnlyOfMemoryThatCouldExist) {
  std::vector<int32_t> numbers(6);
  int32_t* const data = numbers.data();
  static_assert(std::same_as<decltype(view(numbers)), MutableView>);
  static_assert(std::same_as<decltype(view(std::as_const(numbers))), View>);
  EXPECT_EQ(view(numbers), *view(data, kInt32, 6, {1}));
  EXPECT_NE(view(data, 3), *view(data, kInt32, 3, {2}));
  EXPECT_NE(view(data, 3), view(data + 1, 3));
  EXPECT_EQ(View().shape(), Shape(0));

  EXPECT_TRUE(fails(view(numbers, {2, 2}), {"view", "[2, 2]", "6"}));
  EXPECT_TRUE(fails(view(numbers, {-2, -3}), {"view", "negative"}));
  EXPECT_TRUE(fails(view(data, kInt32, {2, 3}, {1}), {"view", "1 strides"}));
  EXPECT_TRUE(fails(view(data, kInt32, Sizes(9, 1), Sizes(9, 1)), {"view", "rank 9"}));
  EXPECT_TRUE(fails(view(nullptr, kInt32, 1, {1}), {"view", "null"}));
  for (const int64_t stride : {INT64_MAX, INT64_MIN, INT64_MAX / 4, INT64_MIN / 8}) {
    EXPECT_TRUE(fails(view(data, kInt32, 2, {stride}), {"view", "strides"})) << stride;
    // A stride that is never taken may be anything.
    EXPECT_TRUE(succeeds(view(data, kInt32, {1, 2}, {stride, 1}).flip(0).reshape(2)));
    EXPECT_TRUE(succeeds(view(nullptr, kInt32, {0, 5}, {1, stride}).flip(1).slice(1, 1, 5, 2)));
  }
}

TEST(View, OfBytesChecksTheBuffer) {
  const Bytes bytes(64);
  EXPECT_EQ(view_bytes(bytes, kInt64, {2, 4})->data(), bytes.data());
  EXPECT_TRUE(fails(view_bytes(bytes, kInt8, 65), {"view_bytes", "65", "64"}));
  EXPECT_TRUE(fails(view_bytes(bytes, kInt64, 1LL << 61), {"view_bytes"}));
  EXPECT_TRUE(fails(view_bytes(bytes, kString, 1), {"view_bytes", "string"}));
}

TEST(View, GivesASpanOnlyOfDenseAlignedHostMemory) {
  std::vector<int32_t> numbers(6);
  const std::span row = *view(numbers, {2, 3}).select(0, 1).span<int32_t>();
  EXPECT_TRUE(row.data() == &numbers[3] && row.size() == 3);
  EXPECT_TRUE(fails(view(numbers).span<float>(), {"span", "float32", "int32"}));
  EXPECT_TRUE(fails(view(numbers).flip(0).span<int32_t>(), {"span", "dense"}));
  EXPECT_TRUE(fails(view(numbers.data(), 6, {Device::kCuda}).span<int32_t>(), {"span", "cuda:0"}));
  const std::span odd = std::as_bytes(std::span(numbers)).subspan(1);
  EXPECT_TRUE(fails(view_bytes(odd, kInt32, 1).span<int32_t>(), {"span", "misaligned"}));
}

TEST(View, OfACArrayCannotOutgrowIt) {
  float array[6] = {};
  EXPECT_TRUE(fails(fill(view(array, {4, 2}), 1), {"fill", "[4, 2]", "array"}));
  EXPECT_EQ(array[0], 0);
  EXPECT_TRUE(fill(view(array, {2, 2}), 1).ok());
  EXPECT_EQ(to_string(view(array)), "[1, 1, 1, 1, 0, 0]");
}

TEST(View, OfBytesTakesABracedSpan) {
  std::byte bytes[8] = {};
  EXPECT_EQ(view_bytes({bytes, 8}, kInt16, 4)->data(), bytes);
  EXPECT_TRUE(fails(view_bytes({bytes, 7}, kInt16, 4), {"view_bytes", "8", "7"}));
}

TEST(View, TakesUntypedMemoryWithADType) {
  std::array<uint16_t, 6> halves = {};
  void* const data = halves.data();
  const MutableView matrix = view(data, DType::kFloat16, {2, 3});
  EXPECT_EQ(matrix, *view(data, DType::kFloat16, {2, 3}, {3, 1}));
  EXPECT_EQ(view(data, DType::kFloat16, {}, {})->shape(), Shape());
  const Device gpu{Device::kCuda, 1};
  EXPECT_EQ(view(static_cast<const void*>(data), DType::kFloat16, 6, gpu).device(), gpu);

  const auto* const bytes = static_cast<const std::byte*>(data);
  const Result<View> read = view_bytes({bytes, 12}, DType::kFloat16, {2, 3});
  const Result<MutableView> written =
      view_bytes({static_cast<char*>(data), 12}, DType::kFloat16, {2, 3});
  EXPECT_EQ(*read, matrix);
  EXPECT_EQ(*view_bytes({bytes, bytes + 12}, DType::kFloat16, {2, 3}), matrix);
  EXPECT_EQ(*written, matrix);
  EXPECT_TRUE(fails(view_bytes({bytes, 11}, DType::kFloat16, {2, 3}), {"view_bytes", "12", "11"}));
}

TEST(View, TakesTheCompilersFloat16) {
#if defined(__FLT16_MANT_DIG__) && (defined(__clang__) || __GNUC__ >= 13 || defined(__x86_64__))
  std::array<_Float16, 2> halves = {};
  ASSERT_TRUE(succeeds(fill(view(halves), 1.5)));
  EXPECT_EQ(gather(view(halves)), bytes_of<uint16_t>({0x3e00, 0x3e00}));
#else
  GTEST_SKIP() << "this compiler has no _Float16";
#endif
}

TEST(View, SqueezesAndCountsItsBytes) {
  const std::vector<int16_t> numbers(6);
  const View tall = *view(numbers, {3, 1, 2});
  EXPECT_EQ(*tall.squeeze(-2), *view(numbers, {3, 2}));
  EXPECT_TRUE(fails(tall.squeeze(0), {"squeeze", "axis 0", "[3, 1, 2]"}));
  EXPECT_TRUE(fails(tall.squeeze(3), {"squeeze", "axis 3"}));
  EXPECT_EQ(tall.size_bytes(), 12U);
  EXPECT_EQ(tall.select(2, 0)->size_bytes(), 6U);
  EXPECT_EQ(view(numbers.data(), -1).size_bytes(), 0U);
}

}  // namespace
}  // namespace tenon::test
