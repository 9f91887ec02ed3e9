// The overlap checks: against brute force where it can follow, and at real sizes where it cannot.
#include <map>
#include <numeric>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;
using Outs = std::vector<MutableView>;

/// An input of any size that takes no memory.
View zeros(const Shape& shape, DType dtype) {
  static constexpr std::array<uint64_t, 2> kZero = {};
  return *View(&kZero, dtype, {}, {}).broadcast_to(shape);
}

bool any_two_share_a_byte(const Outs& outs) {
  std::vector<const std::byte*> all;
  for (const MutableView& out : outs) {
    for (const std::byte* element : addresses(out)) all.push_back(element);
  }
  std::ranges::sort(all);
  const auto size = static_cast<ptrdiff_t>(size_of(outs[0].dtype()));
  return std::ranges::adjacent_find(all, [&](auto* a, auto* b) { return b - a < size; }) !=
         all.end();
}

Status split_zeros(const Outs& outs, int axis) {
  Sizes whole = sizes_of(outs[0].shape());
  int64_t& length = whole[static_cast<size_t>(axis)] = 0;
  for (const MutableView& out : outs) length += out.shape()[axis];
  return split_into(outs, zeros(whole, outs[0].dtype()), axis);
}

TEST(Overlap, OfOutputsIsFoundInAListOfAnyLength) {
  for (const int64_t count : {2, 32, 33, 257, 5000}) {
    std::vector<float> memory(static_cast<size_t>(4 * count));
    for (const int64_t pitch : {3, 4}) {
      Outs outs;
      for (int64_t i = 0; i < count; ++i) outs.push_back(view(memory.data() + i * pitch, 4));
      const Status status = unpack_into(outs, zeros({count, 4}, kFloat32));
      EXPECT_TRUE(pitch == 4 ? succeeds(status) : fails(status, {"unpack", "outs[1]", "outs[0]"}));
    }
  }
}

TEST(Overlap, OfOutputsAgreesWithBruteForce) {
  Random random(seed());
  Bytes memory(1 << 16);
  std::map<bool, int> outcomes;
  for (int round = 0; round < 12'000; ++round) {
    const DType dtype = random.pick({kUInt8, kInt16, kInt32});
    const auto element = static_cast<int64_t>(size_of(dtype));
    Sizes sizes(1 + random.below(size_t{3}));
    for (int64_t& size : sizes) size = random.between(1, 3);
    const size_t axis = random.below(sizes.size());
    const auto any_strides = [&] {
      Sizes strides(sizes.size());
      int64_t pitch = 1;
      for (int64_t& stride : strides) {
        pitch *= random.between(1, 4);
        stride = random.one_in(4) ? -pitch : pitch;
        pitch = 3 * pitch + random.between(0, 2);
      }
      random.shuffle(strides);
      return strides;
    };
    const Sizes strides = any_strides();
    const bool mixed = random.one_in(4);
    const int64_t gap = random.pick({1, 2, 3, 8, 30});
    Outs outs(2 + random.below(size_t{5}));
    int64_t start = 1 << 15;
    for (MutableView& out : outs) {
      sizes[axis] = random.between(0, 3);
      start += element * random.between(1, gap) + (random.one_in(20) ? 1 : 0);
      out = *view(memory.data() + start, dtype, sizes, mixed ? any_strides() : strides);
    }
    if (random.one_in(3)) random.shuffle(outs);
    if (random.one_in(3)) std::ranges::reverse(outs);
    const bool overlaps = any_two_share_a_byte(outs);
    const Status status = split_zeros(outs, static_cast<int>(axis));
    ASSERT_TRUE(overlaps ? fails(status, {"split", "overlap"}) : succeeds(status)) << round;
    ++outcomes[overlaps];
  }
  EXPECT_GT(std::min(outcomes[false], outcomes[true]), 3000);
}

// Comparing each pair would take minutes.
TEST(Overlap, OfAHundredThousandInterleavedOutputsIsDecided) {
  constexpr int64_t kCount = 100'000;
  Random random(seed());
  Tensor matrix = *empty({6, kCount}, kUInt8);
  Outs columns;
  Outs staggered;
  Outs tiles;
  for (int64_t i = 0; i < kCount; ++i) {
    columns.push_back(*matrix.slice(1, i, i + 1));
    staggered.push_back(*columns.back().slice(0, i % 4, i % 4 + 3));
    tiles.push_back(*matrix.slice(0, i % 2 * 3, i % 2 * 3 + 3).slice(1, i / 2 * 2, i / 2 * 2 + 2));
  }
  for (Outs* outs : {&columns, &staggered, &tiles}) {
    EXPECT_TRUE(succeeds(split_zeros(*outs, 1)));
    random.shuffle(*outs);
    EXPECT_TRUE(succeeds(split_zeros(*outs, 1)));
    (*outs)[77'777] = (*outs)[123];
    EXPECT_TRUE(fails(split_zeros(*outs, 1), {"split", "outs[77777] overlaps outs[123]"}));
  }
}

/// Indices first, first + step... of one axis.
struct Range {
  bool meets(const Range& other) const {
    // The first common index comes within other.step of this one's steps.
    const int64_t skipped = std::max<int64_t>((other.first - first + step - 1) / step, 0);
    for (int64_t i = skipped; i < std::min(count, skipped + other.step); ++i) {
      const int64_t offset = first + i * step - other.first;
      if (offset % other.step == 0 && offset / other.step < other.count) return true;
    }
    return false;
  }

  int64_t first;
  int64_t step;
  int64_t count;
};

// Two slices share an element just if their ranges meet on every axis. The buffer is never touched,
// because a negative exponent is refused next, so it can have any size.
TEST(Overlap, OfSlicesIsExactAtAnySize) {
  Random random(seed());
  std::map<bool, int> outcomes;
  for (int round = 0; round < 6000; ++round) {
    Sizes sizes(1 + random.below(size_t{kMaxRank}));
    int64_t room = int64_t{1} << 44;
    for (int64_t& size : sizes) {
      room /= size = random.between(1, std::min(room, random.pick<int64_t>({4, 40, 3'000'000})));
    }
    random.shuffle(sizes);
    const MutableView buffer(&room, random.pick({kInt8, kInt32, kInt64}), sizes, {});
    std::array slices{buffer, buffer};
    bool overlaps = true;
    for (int axis = 0; axis < buffer.shape().rank(); ++axis) {
      const int64_t size = buffer.shape()[axis];
      const int64_t longest = random.pick({2, 2, 5, 300});
      const std::array steps{random.between(1, longest), random.between(1, longest)};
      const int64_t most = (size - 1) / std::max(steps[0], steps[1]) + 1;
      const int64_t count = random.between(random.pick<int64_t>({1, (most + 1) / 2, most}), most);
      std::array<Range, 2> ranges;
      for (const size_t k : {0U, 1U}) {
        const int64_t extent = (count - 1) * steps[k] + 1;
        ranges[k] = {random.between(0, size - extent), steps[k], count};
        slices[k] = *slices[k].slice(axis, ranges[k].first, ranges[k].first + extent, steps[k]);
        if (random.one_in(6)) slices[k] = *slices[k].flip(axis);
      }
      overlaps &= ranges[0].meets(ranges[1]);
    }
    const bool in_place = slices[0].data() == slices[1].data();
    if (in_place) continue;
    ASSERT_TRUE(
        fails(pow_into(slices[0], slices[1], -1), {"pow", overlaps ? "overlaps" : "negative"}))
        << round;
    ++outcomes[overlaps];
  }
  EXPECT_GT(std::min(outcomes[false], outcomes[true]), 400);
}

TEST(Overlap, DoesNotRefuseEveryOtherRowOfATallMatrix) {
  std::vector<int32_t> numbers(400'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const MutableView m = *view(numbers, {100'000, 4});
  EXPECT_TRUE(succeeds(
      copy_into(*m.slice(0, 0, 50'000).slice(1, 2, 4), *m.slice(0, 0, 100'000, 2).slice(1, 0, 2))));
  EXPECT_EQ(numbers[4 * 49'999 + 3], 4 * 99'998 + 1);
  // The same buffer under two shapes.
  EXPECT_TRUE(succeeds(copy_into(*view(numbers).slice(0, 3, 400'000, 8).reshape({25'000, 2}),
                                 *m.slice(0, 0, 75'000, 3).slice(1, 0, 2))));
}

TEST(Overlap, OfTangledStridesIsDecidedQuickly) {
  // Far more elements than bytes, so they must overlap, and nothing is ever written.
  uint8_t byte = 0;
  Sizes strides;
  for (int64_t axis = 0; axis < 8; ++axis) strides.push_back(1'000'000'007 + axis * axis * 10'007);
  EXPECT_TRUE(fails(fill(*view(&byte, kUInt8, Sizes(8, 200), strides), 0), {"fill", "overlap"}));
}

}  // namespace
}  // namespace tenon::test
