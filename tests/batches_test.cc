// Joins whose parts come in batches of one layout, and copies long enough to be shuffled.
#include "support/suite.h"

namespace tenon::test {
namespace {

/// One long axis among up to three short ones, with about this many elements.
Sizes long_and_narrow(Random& random, int64_t elements) {
  Sizes sizes(random.below(size_t{4}));
  for (int64_t& size : sizes) elements /= size = random.between(1, random.pick({3, 5, 20}));
  sizes.insert(sizes.begin() + random.between(0, std::ssize(sizes)), elements + 2);
  return sizes;
}

/// Appends `count` tensors of one layout.
void add_batch(Workspace& memory, std::vector<MutableView>& parts, const Shape& shape, DType dtype,
               size_t count) {
  const MutableView model = memory.any_output(shape, dtype);
  const Sizes strides(model.strides().begin(), model.strides().end());
  for (; count > 0; --count) parts.push_back(memory.strided(shape, dtype, strides));
}

struct Join {
  MutableView whole;
  std::vector<MutableView> parts;
  int axis;
};

/// A few batches to concatenate, each with its own size along the axis.
Join any_concat(Workspace& memory, Random& random, DType dtype, int64_t elements_per_part) {
  Sizes sizes = long_and_narrow(random, elements_per_part);
  Join join{{}, {}, random.below(static_cast<int>(sizes.size()))};
  int64_t& length = sizes[static_cast<size_t>(join.axis)];
  int64_t total = 0;
  for (int64_t batches = random.between(1, 3); batches > 0; --batches) {
    const int64_t count = random.between(1, 4);
    add_batch(memory, join.parts, sizes, dtype, static_cast<size_t>(count));
    total += count * length;
    length = random.between(0, length);
  }
  length = total;
  join.whole = memory.any_output(sizes, dtype);
  return join;
}

TEST_P(Layouts, NarrowAxesBesideALongOne) {
  memory().allow_misalignment();
  for (int round = 0; round < 300; ++round) {
    const DType dtype = random.pick(kDTypeOfEachSize);
    const Shape shape = long_and_narrow(random, random.pick({200, 700, 5000}));
    const MutableView out = memory().any_output(shape, dtype);
    ASSERT_TRUE(copies(out, memory().any_input(shape, dtype)));
    ASSERT_TRUE(fills(out));
    memory().clear();
  }
}

TEST_P(Layouts, ConcatOfBatches) {
  memory().allow_misalignment();
  for (int round = 0; round < 100; ++round) {
    const auto [whole, parts, axis] =
        any_concat(memory(), random, random.pick(kDTypeOfEachSize), random.pick({12, 60, 400}));
    ASSERT_TRUE(concats_and_splits(whole, parts, axis));
    memory().clear();
  }
}

TEST_P(Large, ConcatOfBatches) {
  for (int round = 0; round < 12; ++round) {
    const auto [whole, parts, axis] = any_concat(memory(), random, DType::kInt64, 25'000);
    ASSERT_TRUE(concats_and_splits(whole, parts, axis));
    memory().clear();
  }
}

TEST_P(Large, StridedPartsOnTheLastAxis) {
  std::vector<MutableView> planes(5);
  for (MutableView& plane : planes) plane = memory().strided({7, 3001}, DType::kInt64, {-6007, 2});
  EXPECT_TRUE(packs_and_unpacks(memory().dense({7, 3001, 5}, DType::kInt64), planes, 2));
}

TEST_P(Large, OneStridedPartAmongSmallOnes) {
  std::vector<MutableView> parts;
  for (const int64_t size : {5, 150'000, 7, 7, 0, 300}) {
    parts.push_back(memory().strided(size, DType::kInt64, {2}));
  }
  EXPECT_TRUE(concats_and_splits(memory().dense(150'319, DType::kInt64), parts, 0));
}

// More batches than take turns at once, with empty parts among them, and cut for threads both ways.
TEST_P(Large, ManyRaggedParts) {
  for (const auto& [rows, count] :
       {std::pair(3, 20'000), std::pair(16, 5000), std::pair(700, 150)}) {
    for (const int64_t step : {1, 2}) {
      std::vector<MutableView> parts(static_cast<size_t>(count));
      int64_t total = 0;
      const MutableView pool = memory().dense(int64_t{rows} * count * 7 * step, DType::kInt32);
      for (MutableView& part : parts) {
        const int64_t width = random.between(0, 7);
        part = *pool.slice(0, total * rows * step, (total + width) * rows * step, step)
                    .reshape({rows, width});
        total += width;
      }
      ASSERT_TRUE(concats_and_splits(memory().dense({rows, total}, DType::kInt32), parts, 1));
      memory().clear();
    }
  }
}

// There are more tasks than parts, so each part and its margins are cut.
TEST_P(Large, AFewPaddedParts) {
  for (int round = 0; round < 8; ++round) {
    const Sizes room = long_and_narrow(random, 60'000);
    std::vector<View> parts(1 + random.below(size_t{3}));
    for (View& part : parts) {
      Sizes sizes = room;
      for (int64_t& size : sizes)
        size = random.pick({size, size, random.between(0, size), int64_t{1}});
      part = memory().any_input(sizes, DType::kInt64);
    }
    Sizes whole = room;
    whole.insert(whole.begin(), std::ssize(parts));
    ASSERT_TRUE(pads(memory().any_output(whole, DType::kInt64), parts));
    memory().clear();
  }
}

TEST_P(Layouts, PaddedBatches) {
  memory().allow_misalignment();
  for (int round = 0; round < 60; ++round) {
    const DType dtype = random.pick(kDTypeOfEachSize);
    const Shape room(random.between(1, 6), random.between(1, 30));
    std::vector<MutableView> parts;
    for (int batch = 0; batch < 3; ++batch) {
      const Shape shape(random.between(0, room[0]), random.pick({room[1], room[1] / 2}));
      add_batch(memory(), parts, shape, dtype, 1 + random.below(size_t{30}));
    }
    const Shape whole(parts.size(), room[0], room[1]);
    ASSERT_TRUE(pads(memory().any_output(whole, dtype), {parts.begin(), parts.end()}));
    memory().clear();
  }
}

// Short or interleaved places are usually filled first, which would wipe such a part.
TEST_P(Layouts, PaddingKeepsAPartThatIsInPlace) {
  const Shape shape(9, 6);
  for (const MutableView& out :
       {memory().dense(shape, DType::kInt32), memory().transposed(shape, DType::kInt32)}) {
    std::vector<View> parts(9);
    for (View& part : parts) part = memory().dense(4, DType::kInt32);
    parts[5] = *out.select(0, 5).slice(0, 0, 4);
    EXPECT_TRUE(pads(out, parts));
  }
}

TEST_P(Refusals, FindTheOddOneAmongLikeParts) {
  const MutableView out = memory().dense({6, 4}, DType::kInt32);
  const auto with_fifth = [&](const View& odd) {
    std::vector<View> parts(6, memory().dense(4, DType::kInt32));
    parts[4] = odd;
    return parts;
  };
  const View missing(nullptr, DType::kInt32, 4, context.device);
  for (const View& odd : {View(memory().dense(4, DType::kUInt32)), missing,
                          View(memory().dense({4, 1}, DType::kInt32)), View(*out.select(0, 1))}) {
    EXPECT_TRUE(refuses(pack_into(out, with_fifth(odd), 0, context), {"pack", "inputs[4]"}));
    EXPECT_TRUE(refuses(concat_into(*out.reshape(24), with_fifth(odd), 0, context),
                        {"concat", "inputs[4]"}));
    EXPECT_TRUE(
        refuses(pack_padded_into(out, with_fifth(odd), 0, context), {"pack_padded", "inputs[4]"}));
  }

  const View huge(nullptr, DType::kUInt8, Shape(0, int64_t{1} << 61), context.device);
  EXPECT_TRUE(refuses(concat(std::vector(5, huge), 1, context), {"concat", "add up"}));
}

TEST_P(Refusals, FindOverlappingOutsInAnyOrder) {
  const MutableView rows = memory().dense({8, 4}, DType::kInt32);
  const View input = memory().dense({5, 4}, DType::kInt32);
  const auto outs = [&](std::initializer_list<int> order) {
    std::vector<MutableView> views;
    for (const int row : order) views.push_back(*rows.select(0, row));
    return views;
  };
  EXPECT_TRUE(unpacks(outs({3, 0, 7, 2, 5}), input, 0));
  EXPECT_TRUE(refuses(unpack_into(outs({3, 0, 7, 2, 3}), input, 0, context),
                      {"unpack", "outs[4]", "outs[0]"}));
}

}  // namespace
}  // namespace tenon::test
