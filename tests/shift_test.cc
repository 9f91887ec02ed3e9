// copy_into between two slices of one buffer.
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

TEST_P(Shift, MovesEitherWayLikeMemmove) {
  const MutableView a = memory().holding(bytes_of({1, 2, 3, 4, 5, 6}), kInt32, {2, 3});
  EXPECT_TRUE(writes(copy_into(*a.slice(1, 1, 3), *a.slice(1, 0, 2), context), a,
                     bytes_of({1, 1, 2, 4, 4, 5})));
  EXPECT_TRUE(writes(copy_async_into(*a.slice(1, 0, 2), *a.slice(1, 1, 3), context), a,
                     bytes_of({1, 2, 2, 4, 5, 5})));
}

TEST_P(Shift, MayBeByPartOfAnElement) {
  const MutableView bytes = memory().dense(1000, kUInt8);
  const auto at = [&](int offset) {
    return *view(static_cast<std::byte*>(bytes.data()) + offset, kInt64, 60, {2}, context.device);
  };
  EXPECT_TRUE(copies(at(3), at(0)));
  EXPECT_TRUE(copies(at(0), at(13)));
}

/// Two slices of `buffer` with the same strides.
std::array<MutableView, 2> any_slices(const MutableView& buffer, Random& random) {
  std::array slices{buffer, buffer};
  for (int axis = 0; axis < buffer.shape().rank(); ++axis) {
    const int64_t size = buffer.shape()[axis];
    const int64_t spare = random.one_in(2) ? 0 : random.between(0, std::min<int64_t>(size, 3));
    const int64_t step = random.pick({1, 1, 1, 2});
    const bool flipped = random.one_in(6);
    for (MutableView& slice : slices) {
      const int64_t begin = random.between(0, spare);
      slice = *slice.slice(axis, begin, begin + size - spare, step);
      if (flipped) slice = *slice.flip(axis);
    }
  }
  return slices;
}

TEST_P(Properties, Shifts) {
  memory().allow_misalignment();
  for (int round = 0; round < 300; ++round) {
    const Shape shape = random.dims(1 + random.below(5), round % 10 == 0 ? 40'000 : 1500);
    const DType dtype = random.pick(kDTypeOfEachSize);
    const auto [out, input] = any_slices(
        random.one_in(4) ? memory().transposed(shape, dtype) : memory().dense(shape, dtype),
        random);
    ASSERT_TRUE(copies(out, input));
    memory().clear();
  }
}

TEST_P(Large, SlidesACache) {
  const MutableView cache = memory().dense({2, 5, 700, 32}, kFloat32);
  for (const int axis : {0, 1, 2, 3}) {
    const int64_t size = cache.shape()[axis];
    EXPECT_TRUE(copies(*cache.slice(axis, 0, size - 1), *cache.slice(axis, 1, size))) << axis;
    EXPECT_TRUE(copies(*cache.slice(axis, 1, size), *cache.slice(axis, 0, size - 1))) << axis;
  }
}

TEST_P(Strings, Shift) {
  const std::string long_word(40, 'b');
  std::vector<std::string> words{"a", long_word, "c", "d", "e", "f"};
  const MutableView a = *view(words, {2, 3});
  EXPECT_TRUE(succeeds(copy_into(*a.slice(1, 1, 3), *a.slice(1, 0, 2), context)));
  EXPECT_EQ(words, (std::vector<std::string>{"a", "a", long_word, "d", "d", "e"}));
  EXPECT_TRUE(succeeds(copy_into(*a.slice(1, 0, 2), *a.slice(1, 1, 3), context)));
  EXPECT_EQ(words, (std::vector<std::string>{"a", long_word, long_word, "d", "e", "e"}));
}

TEST_P(Refusals, OfAShiftWhoseAxesInterleave) {
  const MutableView buffer = memory().dense(40, kInt8);
  const auto at = [&](int offset) {
    return *view(static_cast<std::byte*>(buffer.data()) + offset, kInt8, {2, 3}, {3, 2},
                 context.device);
  };
  EXPECT_TRUE(refuses(copy_into(at(2), at(0), context), {"copy", "overlaps input"}));
}

}  // namespace
}  // namespace tenon::test
