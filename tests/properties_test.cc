// Every operator against its reference, over random dtypes, ranks, strides, addresses and aliasing.
#include "support/suite.h"

namespace tenon::test {
namespace {

constexpr int kRounds = 400;
constexpr int64_t kElements = 1500;

Sizes with_size(Sizes sizes, int axis, int64_t size) {
  sizes[static_cast<size_t>(axis)] = size;
  return sizes;
}

Sizes with_axis(Sizes sizes, int axis, size_t size) {
  sizes.insert(sizes.begin() + axis, static_cast<int64_t>(size));
  return sizes;
}

size_t any_count(Random& random) { return 1 + random.below(random.pick<size_t>({4, 4, 9, 40})); }

TEST_P(Properties, FillCopyAndChecksum) {
  memory().allow_misalignment();
  for (int round = 0; round < kRounds; ++round) {
    const DType dtype = random.pick(kPlainDTypes);
    const Shape shape = random.dims(random.below(kMaxRank + 1), kElements);
    const View input = memory().any_input(shape, dtype);
    const MutableView out = memory().any_output(shape, dtype);
    ASSERT_TRUE(checksums(input));
    ASSERT_TRUE(fills(out));
    ASSERT_TRUE(copies(out, input));
    ASSERT_TRUE(gives(copy(input, context), dtype, shape, gather(input)));
    memory().clear();
  }
}

TEST_P(Properties, PackAndUnpack) {
  memory().allow_misalignment();
  for (int round = 0; round < kRounds; ++round) {
    const DType dtype = random.pick(kPlainDTypes);
    const int rank = 1 + random.below(kMaxRank);
    const int axis = random.below(rank);
    const Sizes part = random.dims(rank - 1, kElements / 4);
    const bool all_dense = random.one_in(3);
    std::vector<View> inputs(any_count(random));
    std::vector<MutableView> outs;
    for (View& input : inputs) {
      input = all_dense ? memory().dense(part, dtype) : memory().any_input(part, dtype);
      outs.push_back(all_dense ? memory().dense(part, dtype) : memory().any_output(part, dtype));
    }
    const Shape whole = with_axis(part, axis, inputs.size());
    const int spelt = random.spelling(axis, rank);
    ASSERT_TRUE(packs(memory().any_output(whole, dtype), inputs, spelt));
    ASSERT_TRUE(gives(pack(inputs, spelt, context), dtype, whole, reference::join(inputs, axis)));
    ASSERT_TRUE(unpacks(outs, memory().any_input(whole, dtype), spelt));
    memory().clear();
  }
}

TEST_P(Properties, ConcatAndSplit) {
  memory().allow_misalignment();
  for (int round = 0; round < kRounds; ++round) {
    const DType dtype = random.pick(kPlainDTypes);
    const int rank = 1 + random.below(kMaxRank);
    const int axis = random.below(rank);
    const Sizes others = random.dims(rank, kElements / 10);
    const bool all_dense = random.one_in(3);
    std::vector<View> inputs(any_count(random));
    std::vector<MutableView> outs;
    int64_t total = 0;
    for (View& input : inputs) {
      const Shape part = with_size(others, axis, random.between(0, 4));
      total += part[axis];
      input = all_dense ? memory().dense(part, dtype) : memory().any_input(part, dtype);
      outs.push_back(all_dense ? memory().dense(part, dtype) : memory().any_output(part, dtype));
    }
    const Shape whole = with_size(others, axis, total);
    const int spelt = random.spelling(axis, rank);
    ASSERT_TRUE(concats(memory().any_output(whole, dtype), inputs, spelt));
    ASSERT_TRUE(gives(concat(inputs, spelt, context), dtype, whole, reference::join(inputs, axis)));
    ASSERT_TRUE(splits(outs, memory().any_input(whole, dtype), spelt));
    memory().clear();
  }
}

TEST_P(Properties, PackPadded) {
  memory().allow_misalignment();
  for (int round = 0; round < kRounds; ++round) {
    const DType dtype = random.pick(kPlainDTypes);
    const Sizes room = random.dims(random.below(kMaxRank), kElements / 4);
    Sizes largest(room.size(), 0);
    std::vector<View> inputs(any_count(random));
    for (View& input : inputs) {
      Sizes sizes = room;
      for (size_t axis = 0; axis < sizes.size(); ++axis) {
        if (random.one_in(3)) sizes[axis] = random.between(0, room[axis]);
        largest[axis] = std::max(largest[axis], sizes[axis]);
      }
      input = memory().any_input(sizes, dtype);
    }
    const Side side = random.pick({Side::kEnd, Side::kStart});
    ASSERT_TRUE(pads(memory().any_output(with_axis(room, 0, inputs.size()), dtype), inputs, side));
    const Shape tight = with_axis(largest, 0, inputs.size());
    ASSERT_TRUE(gives(pack_padded(inputs, zero_bits(dtype), side, context), dtype, tight,
                      reference::pad(tight, inputs, Bytes(size_of(dtype)), side)));
    memory().clear();
  }
}

TEST_P(Properties, Pow) {
  for (int round = 0; round < kRounds; ++round) {
    const DType dtype = random.pick(kPowDTypes);
    const auto place = static_cast<Place>(random.below(kPlaces));
    const Sizes shape = random.dims(random.below(kMaxRank + 1), kElements);
    // On each axis, at most one operand is stretched. One of them may lack leading axes.
    std::array sizes{shape, shape};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (random.one_in(3)) sizes[random.below(size_t{2})][axis] = 1;
    }
    Sizes& shorter = sizes[random.below(size_t{2})];
    while (!shorter.empty() && shorter[0] == 1) shorter.erase(shorter.begin());

    const MutableView base = memory().any_input(sizes[0], dtype);
    const MutableView exponent = memory().any_input(sizes[1], dtype);
    const MutableView out = memory().any_output(shape, dtype);
    ASSERT_TRUE(raises_samples(out, base, exponent, place));
    ASSERT_TRUE(gives(pow(base, exponent, context), dtype, shape, gather(out)));
    ASSERT_TRUE(raises_samples(out, out, exponent, place));
    ASSERT_TRUE(raises_samples(out, base, out, place));
    ASSERT_TRUE(raises_samples(out, out, out, place));
    memory().clear();
  }
}

// ---- The overlap check, against every pair of elements ----

/// Whether the two have the same strides, of which each spans all the smaller ones.
bool is_shift(const View& out, const View& input) {
  std::vector<std::pair<int64_t, int64_t>> axes;
  for (size_t axis = 0; axis < out.strides().size(); ++axis) {
    if (out.shape().dims()[axis] == 1) continue;
    if (out.strides()[axis] != input.strides()[axis]) return false;
    axes.emplace_back(std::abs(out.strides()[axis]), out.shape().dims()[axis]);
  }
  std::sort(axes.begin(), axes.end());
  int64_t span = 1;
  for (const auto& [stride, size] : axes) {
    if (stride < span) return false;
    span += stride * (size - 1);
  }
  return true;
}

/// Whether a copy would write a byte twice, or write one that it reads, unless it is all in place
/// or a shift.
bool clashes(const View& out, const View& input) {
  const std::vector written = addresses(out);
  std::vector taken = addresses(input);
  if (taken == written || is_shift(out, input)) taken.clear();
  const size_t size = size_of(out.dtype());
  for (const std::byte* element : written) {
    const auto meets = [&](auto* other) {
      return other < element + size && element < other + size;
    };
    if (std::any_of(taken.data(), taken.data() + taken.size(), meets)) return true;
    taken.push_back(element);
  }
  return false;
}

TEST_P(Properties, NoRealOverlapIsAccepted) {
  const MutableView arena = memory().dense(2048, DType::kUInt8);
  int accepted = 0;
  int overlapping = 0;
  for (int round = 0; round < 3 * kRounds; ++round) {
    const DType dtype = random.pick({DType::kUInt8, DType::kInt16, DType::kInt32});
    Sizes sizes(1 + random.below(size_t{3}));
    for (int64_t& size : sizes) size = random.between(1, 4);
    const auto any_view = [&] {
      Sizes strides(sizes.size());
      for (int64_t& stride : strides) stride = random.between(-14, 14);
      return *view(static_cast<std::byte*>(arena.data()) + random.between(1000, 1040), dtype, sizes,
                   strides, context.device);
    };
    const MutableView out = any_view();
    const View input = any_view();
    const Bytes values = gather(input);
    const Status status = copy_into(out, input, context);
    const bool overlaps = clashes(out, input);
    ASSERT_TRUE(overlaps || !status.ok() ? refuses(status, {"copy", "overlap"})
                                         : writes(status, out, values));
    accepted += status.ok() ? 1 : 0;
    overlapping += overlaps ? 1 : 0;
  }
  EXPECT_GT(accepted, kRounds / 2);
  EXPECT_GT(overlapping, kRounds / 2);
}

TEST_P(Properties, SlicesOfOneBufferAreRefusedOnlyIfTheyOverlap) {
  for (int round = 0; round < kRounds; ++round) {
    const int rank = 1 + random.below(4);
    const MutableView buffer =
        memory().dense(Sizes(static_cast<size_t>(rank), 7), random.pick(kDTypeOfEachSize));
    std::array slices{buffer, buffer};
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t count = random.between(1, 3);
      const int64_t step = random.between(1, 3);
      const int64_t extent = (count - 1) * step + 1;
      for (MutableView& slice : slices) {
        const int64_t begin = random.between(0, 7 - extent);
        slice = *slice.slice(axis, begin, begin + extent, step);
        if (random.one_in(5)) slice = *slice.flip(axis);
      }
    }
    const auto& [out, input] = slices;
    ASSERT_TRUE(clashes(out, input) ? refuses(copy_into(out, input, context), {"copy", "overlap"})
                                    : copies(out, input));
    memory().clear();
  }
}

}  // namespace
}  // namespace tenon::test
