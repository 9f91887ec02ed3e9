// The checksums of many tensors, and of copies.
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

/// Runs crc32c_each_into and copy_with_crc32c, beside the reference.
AssertionResult copies_and_checksums(Workspace& memory, const Context& context,
                                     const std::vector<MutableView>& outs,
                                     const std::vector<View>& inputs) {
  std::vector<uint32_t> expected;
  expected.reserve(inputs.size());
  for (const View& input : inputs) expected.push_back(reference::crc32c(gather(input)));
  for (const bool copies : {false, true}) {
    const MutableView crcs = memory.any_output(inputs.size(), kUInt32);
    memory.expect(crcs, bytes_of(expected));
    for (size_t i = 0; copies && i < outs.size(); ++i) memory.expect(outs[i], gather(inputs[i]));
    const Status status = copies ? copy_with_crc32c(outs, inputs, crcs, context)
                                 : crc32c_each_into(crcs, inputs, context);
    EXPECT_FALSE(upper_halves_are_dirty().value_or(false));
    const std::string difference = memory.difference();
    if (status.ok() && difference.empty()) continue;
    return testing::AssertionFailure() << (copies ? "copying " : "checksumming ") << inputs.size()
                                       << " from " << inputs.at(0).dtype() << inputs.at(0).shape()
                                       << " on: " << status.message() << difference;
  }
  memory.clear();
  return testing::AssertionSuccess();
}

TEST_P(Crc32c, ExtendsOverAView) {
  const View rest = *memory().of({'9', '8', '7', '6', '5'}).flip(0);
  EXPECT_EQ(*crc32c_extend(crc32c("1234", 4), rest, context), 0xe3069283);
  EXPECT_EQ(*crc32c_extend(7, memory().dense(0, kInt8), context), 7U);
}

TEST_P(Large, ExtendsOverAViewOnThreads) {
  const View input = memory().transposed({700, 301}, kInt32);
  EXPECT_EQ(*crc32c_extend(12345, input, context), reference::crc32c(gather(input), 12345));
}

TEST_P(Crc32c, OfAListMayBeEmptyOrInPlace) {
  EXPECT_TRUE(copies_and_checksums(memory(), context, {}, {}));
  const MutableView kept = memory().transposed({3, 50}, kInt16);
  const MutableView none = memory().dense({4, 0}, kInt8);
  EXPECT_TRUE(copies_and_checksums(memory(), context, {kept, none}, {kept, none}));
}

TEST_P(Properties, ChecksumsOfListsAndCopies) {
  memory().allow_misalignment();
  for (int round = 0; round < 100; ++round) {
    std::vector<MutableView> outs;
    std::vector<View> inputs;
    for (int64_t left = random.between(1, random.pick({2, 8})); left > 0; --left) {
      const Shape shape = random.dims(random.below(kMaxRank + 1), round % 10 == 0 ? 20'000 : 1500);
      const DType dtype = random.pick(kPlainDTypes);
      outs.push_back(memory().any_output(shape, dtype));
      inputs.emplace_back(memory().any_input(shape, dtype));
    }
    ASSERT_TRUE(copies_and_checksums(memory(), context, outs, inputs));
  }
}

TEST_P(Large, ChecksumsOfACheckpoint) {
  std::vector<MutableView> outs;
  std::vector<View> inputs;
  const auto add = [&](const MutableView& out, const View& input) {
    outs.push_back(out);
    inputs.push_back(input);
  };
  for (int i = 0; i < 300; ++i) {
    const Shape shape(i == 150 ? 600'000 : random.between(0, 3000));
    add(memory().dense(shape, kFloat16), memory().dense(shape, kFloat16));
  }
  const Shape shard(203, 700);
  add(memory().dense(shard, kFloat32), *memory().dense({203, 1400}, kFloat32).slice(1, 700, 1400));
  add(*memory().dense({203, 750}, kInt8).slice(1, 9, 709), memory().dense(shard, kInt8));
  add(memory().dense(shard, kFloat16), memory().transposed(shard, kFloat16));
  add(memory().transposed(shard, kFloat32), memory().dense(shard, kFloat32));
  EXPECT_TRUE(copies_and_checksums(memory(), context, outs, inputs));
}

// Once the whole call is larger than the cache, even its short rows are streamed.
TEST_P(Streaming, CopiesWithChecksums) {
  memory().allow_misalignment();
  const Shape large((11 << 20) + 77);
  std::vector<MutableView> outs{memory().dense(large, kUInt8),
                                memory().dense({70, 1100}, kFloat32)};
  std::vector<View> inputs{memory().dense(large, kUInt8),
                           memory().transposed({70, 1100}, kFloat32)};
  // These are checksummed inside the staged transpose, which has edges on three sides.
  for (const DType dtype : {kUInt8, kInt16, kInt32, kInt64}) {
    const Shape shape(dtype == kUInt8 ? 1700 : 333, 704);
    outs.push_back(memory().dense(shape, dtype));
    inputs.emplace_back(*memory().transposed(shape, dtype).flip(1));
  }
  for (int64_t bytes = 500; bytes < 800; ++bytes) {
    outs.push_back(memory().dense(bytes, kUInt8));
    inputs.emplace_back(memory().dense(bytes, kUInt8));
  }
  EXPECT_TRUE(copies_and_checksums(memory(), context, outs, inputs));
}

TEST_P(Strings, AreChecksummedInListsButNotExtended) {
  const std::vector<std::string> words{"one", std::string(50, 'x')};
  std::vector<std::string> copies(2);
  std::vector<uint32_t> crcs(1);
  ASSERT_TRUE(succeeds(copy_with_crc32c({view(copies)}, {view(words)}, view(crcs), context)));
  EXPECT_EQ(copies, words);
  EXPECT_EQ(crcs[0], *crc32c(view(words)));
  EXPECT_TRUE(fails(crc32c_extend(0, view(words), context), {"crc32c_extend", "strings"},
                    Code::kUnsupported));
}

TEST_P(Refusals, OfListsThatDoNotMatch) {
  const MutableView a = memory().dense(4, kUInt32);
  const MutableView b = memory().dense(4, kUInt32);
  const MutableView c = memory().dense(4, kUInt32);
  const MutableView crcs = memory().dense(2, kUInt32);
  const auto refused = [&](MutableViewList outs, ViewList inputs, const MutableView& sums,
                           std::string_view words) {
    return refuses(copy_with_crc32c(outs, inputs, sums, context), {"copy_with_crc32c", words});
  };
  EXPECT_TRUE(refused({a}, {c, c}, crcs, "inputs[1] has no partner"));
  EXPECT_TRUE(refused({a, b}, {c, c}, memory().dense(3, kUInt32), "crcs is uint32 of shape [3]"));
  EXPECT_TRUE(refused({a, b}, {c, c}, memory().dense(2, kInt32), "crcs is int32"));
  EXPECT_TRUE(refused({a, b}, {c, memory().dense(4, kInt32)}, crcs, "inputs[1] has int32"));
  EXPECT_TRUE(refused({a, b}, {c, memory().dense(5, kUInt32)}, crcs, "inputs[1] has [5]"));
  EXPECT_TRUE(refused({a, a}, {c, c}, crcs, "outs[1] overlaps outs[0]"));
  EXPECT_TRUE(refused({a, b}, {c, a}, crcs, "outs[0] overlaps inputs[1]"));
  EXPECT_TRUE(
      refused({a, *b.slice(0, 1, 4)}, {c, *b.slice(0, 0, 3)}, crcs, "outs[1] overlaps inputs[1]"));
  EXPECT_TRUE(refused({a, b}, {c, c}, *b.slice(0, 0, 2), "crcs overlaps outs[1]"));
  EXPECT_TRUE(refused({a, b}, {c, c}, *c.slice(0, 0, 2), "crcs overlaps inputs[0]"));
  EXPECT_TRUE(refuses(crc32c_each_into(crcs, {a}, context), {"crc32c_each", "out", "[2]", "[1]"}));
  EXPECT_TRUE(
      refuses(crc32c_each_into(crcs, {a, crcs}, context), {"crc32c_each", "overlaps inputs[1]"}));
}

bool share_a_byte(const View& a, const View& b) {
  for (const std::byte* x : addresses(a)) {
    for (const std::byte* y : addresses(b)) {
      if (x < y + size_of(b.dtype()) && y < x + size_of(a.dtype())) return true;
    }
  }
  return false;
}

TEST(Overlap, OfCopiedListsIsFoundExactly) {
  Random random(seed());
  std::vector<std::byte> arena(700);
  std::array<int, 2> outcomes = {};
  for (int round = 0; round < 600; ++round) {
    std::vector<MutableView> outs;
    std::vector<View> inputs;
    for (int64_t left = random.between(1, 7); left > 0; --left) {
      const DType dtype = random.pick({kUInt8, kInt16});
      const Shape shape(random.between(0, 5));
      const auto any_view = [&] {
        return *view(&arena[100 + random.below(size_t{500})], dtype, shape,
                     {random.pick({1, 2, 9, -9})});
      };
      outs.push_back(any_view());
      inputs.emplace_back(random.one_in(6) ? outs.back() : any_view());
    }
    bool overlaps = false;
    for (size_t i = 0; i < outs.size(); ++i) {
      for (size_t j = 0; j < outs.size(); ++j) {
        overlaps |= i != j && share_a_byte(outs[i], outs[j]);
        overlaps |= (i != j || addresses(outs[i]) != addresses(inputs[i])) &&
                    share_a_byte(outs[i], inputs[j]);
      }
    }
    std::vector<uint32_t> crcs(outs.size());
    const Status status = copy_with_crc32c(outs, inputs, view(crcs));
    ASSERT_TRUE(overlaps ? fails(status, {"copy_with_crc32c", "overlaps"}) : succeeds(status))
        << round;
    ++outcomes[overlaps];
  }
  EXPECT_GT(std::ranges::min(outcomes), 100);
}

}  // namespace
}  // namespace tenon::test
