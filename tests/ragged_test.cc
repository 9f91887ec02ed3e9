#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

TEST_P(Ragged, PadsMasksAndUnpadsOnEitherSide) {
  const View values = memory().of({9, 1, 2, 3, 4, 9});
  const std::vector<int32_t> offsets{1, 4, 4, 5};
  EXPECT_TRUE(gives(pad_ragged(values, view(offsets), -1, Side::kEnd, context), {3, 3},
                    {1, 2, 3, -1, -1, -1, 4, -1, -1}));
  const MutableView padded = memory().dense({3, 4}, kInt32);
  EXPECT_TRUE(writes(pad_ragged_into(padded, values, view(offsets), 0, Side::kStart, context),
                     padded, bytes_of({0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 4})));
  const MutableView mask = memory().dense({3, 4}, kFloat32);
  EXPECT_TRUE(writes(ragged_mask_into(mask, view(offsets), Side::kStart, context), mask,
                     bytes_of<float>({0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1})));
  const MutableView back = memory().of({7, 7, 7, 7, 7, 7});
  EXPECT_TRUE(writes(unpad_ragged_into(back, padded, view(offsets), Side::kStart, context), back,
                     bytes_of({7, 1, 2, 3, 4, 7})));
}

TEST_P(Ragged, MayHaveNoRowsOrOnlyEmptyOnes) {
  const View values = memory().dense({0, 5}, kInt8);
  const std::vector<int64_t> zeros(3);
  EXPECT_TRUE(gives(pad_ragged(values, view(zeros), 1, Side::kEnd, context), kInt8, {2, 0, 5}, {}));
  EXPECT_TRUE(gives(pad_ragged(values, view(zeros.data(), 1), 1, Side::kEnd, context), kInt8,
                    {0, 0, 5}, {}));
  const MutableView out = memory().dense({2, 4, 5}, kInt8);
  EXPECT_TRUE(writes(pad_ragged_into(out, values, view(zeros), 1, Side::kStart, context), out,
                     Bytes(40, std::byte{1})));
}

TEST_P(Ragged, MasksWithOffsetsOfAnySize) {
  const std::vector<int64_t> offsets{INT64_MAX - 1, INT64_MAX};
  const MutableView mask = memory().dense({1, 4}, kInt32);
  EXPECT_TRUE(writes(ragged_mask_into(mask, view(offsets), Side::kEnd, context), mask,
                     bytes_of({1, 0, 0, 0})));
}

TEST_P(Pack, PadsTheStartOfTheFirstAxisAlone) {
  const View tall = memory().holding(bytes_of({1, 2}), kInt32, {2, 1});
  const View wide = memory().holding(bytes_of({3, 4}), kInt32, {1, 2});
  EXPECT_TRUE(gives(pack_padded({tall, wide}, 0, Side::kStart, context), {2, 2, 2},
                    {1, 0, 2, 0, 0, 0, 3, 4}));
  // An input that is already at the end of its row is left there.
  const MutableView out = memory().dense({2, 5}, kInt32);
  EXPECT_TRUE(pads(out, {*out.select(0, 0).slice(0, 2, 5), memory().of({1})}, Side::kStart));
  EXPECT_TRUE(refuses(pack_padded_into(out, {*out.select(0, 0).slice(0, 0, 3), memory().of({1})}, 0,
                                       Side::kStart, context),
                      {"pack_padded", "overlaps inputs[0]"}));
}

TEST_P(Large, PadsAtTheStartOnThreads) {
  const std::vector<View> images{memory().transposed({300, 410}, kFloat32),
                                 memory().dense({170, 500}, kFloat32),
                                 memory().dense({0, 500}, kFloat32)};
  EXPECT_TRUE(pads(memory().dense({3, 333, 500}, kFloat32), images, Side::kStart));
  EXPECT_TRUE(pads(memory().transposed({3, 333, 500}, kFloat32), images, Side::kStart));
}

/// Runs all three operators over random rows, beside plain loops.
class Batch {
 public:
  Batch(Workspace& memory, Random& random, const Context& context)
      : memory_(memory), random_(random), context_(context) {}

  /// `shape` is the padded one.
  AssertionResult agrees(const Sizes& shape, DType dtype, bool dense) {
    const auto tensor = [&](const Sizes& sizes, DType type) {
      return dense && !random_.one_in(8) ? memory_.dense(sizes, type)
                                         : memory_.any_output(sizes, type);
    };
    const Side side = random_.pick({Side::kEnd, Side::kStart});
    Sizes offsets{random_.pick({0, 0, 3})};
    while (std::ssize(offsets) <= shape[0]) {
      offsets.push_back(offsets.back() + (random_.one_in(4) ? random_.pick({int64_t{0}, shape[1]})
                                                            : random_.between(0, shape[1])));
    }
    const std::vector<int32_t> backwards(offsets.rbegin(), offsets.rend());
    const View cuts = random_.one_in(2) ? View(view(offsets)) : *view(backwards).flip(0);
    Sizes flat(shape.begin() + 1, shape.end());
    flat[0] = offsets.back() + random_.pick({0, 0, 2});
    const MutableView values = tensor(flat, dtype);
    std::vector<View> rows;
    for (size_t i = 1; i < offsets.size(); ++i)
      rows.emplace_back(*values.slice(0, offsets[i - 1], offsets[i]));

    Bytes padding(size_of(dtype));
    random_.fill(padding);
    const MutableView padded = tensor(shape, dtype);
    memory_.expect(padded, reference::pad(shape, rows, padding, side));
    if (!holds(pad_ragged_into(padded, values, cuts, Scalar::load(dtype, padding.data()), side,
                               context_)))
      return failure("pad", padded);

    const MutableView back = tensor(flat, dtype);
    memory_.expect(*back.slice(0, offsets[0], offsets.back()),
                   gather(*values.slice(0, offsets[0], offsets.back())));
    if (!holds(unpad_ragged_into(back, padded, cuts, side, context_)))
      return failure("unpad", padded);

    const MutableView mask =
        tensor({shape[0], shape[1]}, random_.pick({kBool, kFloat16, kInt32, kInt64, kComplex128}));
    const Tensor one = *full(1, 1, mask.dtype());
    for (View& row : rows) row = *one.broadcast_to(row.shape()[0]);
    memory_.expect(mask, reference::pad(mask.shape(), rows, Bytes(size_of(mask.dtype())), side));
    if (!holds(ragged_mask_into(mask, cuts, side, context_))) return failure("mask", mask);
    memory_.clear();
    return testing::AssertionSuccess();
  }

 private:
  bool holds(const Status& status) {
    problem_ = std::string(status.message()) + memory_.difference();
    return problem_.empty();
  }

  AssertionResult failure(const char* step, const View& tensor) const {
    return testing::AssertionFailure()
           << step << " of " << tensor.dtype() << tensor.shape() << ": " << problem_;
  }

  Workspace& memory_;
  Random& random_;
  const Context& context_;
  std::string problem_;
};

TEST_P(Properties, RaggedBatches) {
  memory().allow_misalignment();
  for (int round = 0; round < 200; ++round) {
    const Sizes shape = random.dims(2 + random.below(random.pick({1, 2, kMaxRank - 1})), 1500);
    ASSERT_TRUE(Batch(memory(), random, context)
                    .agrees(shape, random.pick(kDTypeOfEachSize), random.one_in(2)));
  }
}

TEST_P(Layouts, RaggedRowsOfEachWidthAroundAVector) {
  memory().allow_misalignment();
  for (const int64_t width :
       {1, 2, 4, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 128, 129, 1024, 1025}) {
    for (const DType dtype : {kUInt8, kInt64}) {
      ASSERT_TRUE(
          Batch(memory(), random, context).agrees({random.between(1, 12), width}, dtype, true));
    }
  }
}

TEST_P(Large, RaggedBatchesOfManyRowsOrLongOnes) {
  for (const Sizes& shape : {Sizes{5000, 40}, Sizes{2, 150'000}, Sizes{40, 100, 50}}) {
    ASSERT_TRUE(Batch(memory(), random, context).agrees(shape, kInt32, true));
    ASSERT_TRUE(Batch(memory(), random, context).agrees(shape, kInt32, false));
  }
}

TEST_P(Strings, MakeRaggedBatches) {
  const std::vector<std::string> words{"a", std::string(40, 'b'), "c"};
  const std::vector<int32_t> offsets{0, 2, 3};
  const Tensor padded = *pad_ragged(view(words), view(offsets), "-", Side::kStart, context);
  EXPECT_TRUE(std::ranges::equal(*padded.span<std::string>(),
                                 std::vector<std::string>{"a", words[1], "-", "c"}));
  std::vector<std::string> back(3);
  EXPECT_TRUE(
      succeeds(unpad_ragged_into(view(back), padded, view(offsets), Side::kStart, context)));
  EXPECT_EQ(back, words);
  EXPECT_TRUE(fails(ragged_mask_into(*view(back, {1, 3}), view(offsets.data(), 2), Side::kEnd),
                    {"ragged_mask", "string"}));
}

TEST_P(Refusals, OfBadOffsets) {
  const MutableView values = memory().dense(6, kInt32);
  const MutableView padded = memory().dense({3, 4}, kInt32);
  const auto refused = [&](const Sizes& offsets, std::string_view place, std::string_view reason) {
    const View cuts = view(offsets);
    EXPECT_TRUE(refuses(pad_ragged_into(padded, values, cuts, 0, Side::kEnd, context),
                        {"pad_ragged", place, reason}));
    EXPECT_TRUE(refuses(unpad_ragged_into(values, padded, cuts, Side::kStart, context),
                        {"unpad_ragged", place, reason}));
    if (reason != "only 6") {
      EXPECT_TRUE(refuses(ragged_mask_into(padded, cuts, Side::kEnd, context),
                          {"ragged_mask", place, reason}));
    }
    if (reason != "width is 4" && offsets.size() == 4) {
      EXPECT_TRUE(
          refuses(pad_ragged(values, cuts, 0, Side::kEnd, context), {"pad_ragged", place, reason}));
    }
  };
  refused({-1, 1, 2, 3}, "offsets[0] is -1", "negative");
  refused({0, 1, INT64_MIN, 3}, "offsets[2]", "negative");
  refused({0, 3, 2, 4}, "offsets[2] is 2", "decrease");
  refused({0, 2, 4, 7}, "offsets[3] is 7", "only 6");
  refused({0, 1, 6, 6}, "row 1", "width is 4");
  refused({0, 1, 2}, "[3, 4]", "3 offsets");
  refused({}, "[0]", "one entry more");
}

TEST_P(Refusals, OfRaggedBatchesThatDoNotFit) {
  const MutableView values = memory().dense({6, 2}, kInt32);
  const MutableView padded = memory().dense({1, 6, 2}, kInt32);
  const std::vector<int32_t> offsets{0, 2};
  const auto pad = [&](const MutableView& out, const View& input, const View& cuts,
                       const Scalar& padding = 0) {
    return pad_ragged_into(out, input, cuts, padding, Side::kEnd, context);
  };
  EXPECT_TRUE(refuses(pad(padded, values, view(offsets.data(), kFloat32, 2)),
                      {"pad_ragged", "offsets", "float32"}));
  EXPECT_TRUE(
      refuses(pad(padded, values, *view(offsets, {1, 2})), {"pad_ragged", "offsets", "[1, 2]"}));
  EXPECT_TRUE(refuses(pad(padded, values, view(offsets.data(), 2, Device{Device::kCuda})),
                      {"pad_ragged", "offsets", "cpu"}));
  EXPECT_TRUE(refuses(pad(padded, values, view(offsets), 0.5), {"pad_ragged", "padding", "0.5"}));
  EXPECT_TRUE(refuses(pad(padded, memory().dense({6, 2}, kUInt32), view(offsets)),
                      {"pad_ragged", "out", "uint32"}));
  EXPECT_TRUE(refuses(pad(padded, memory().dense({6, 1}, kInt32), view(offsets)),
                      {"pad_ragged", "[1, 6, 2]", "[1, 6, 1]"}));
  EXPECT_TRUE(
      refuses(pad(padded, memory().scalar(1), view(offsets)), {"pad_ragged", "values", "rank 0"}));
  EXPECT_TRUE(
      refuses(pad(*values.unsqueeze(0), values, view(offsets)), {"pad_ragged", "overlaps values"}));
  EXPECT_TRUE(
      refuses(unpad_ragged_into(values, *values.unsqueeze(0), view(offsets), Side::kEnd, context),
              {"unpad_ragged", "overlaps padded"}));
}

TEST_P(Cpu, RefusesToOverwriteTheOffsets) {
  const MutableView offsets = memory().of({0, 2});
  const View values = memory().of({5, 6});
  EXPECT_TRUE(refuses(pad_ragged_into(*offsets.unsqueeze(0), values, offsets, 0, Side::kEnd),
                      {"pad_ragged", "overlaps offsets"}));
  EXPECT_TRUE(refuses(ragged_mask_into(*offsets.unsqueeze(0), offsets, Side::kEnd),
                      {"ragged_mask", "overlaps offsets"}));
  EXPECT_TRUE(refuses(unpad_ragged_into(offsets, *values.unsqueeze(0), offsets, Side::kEnd),
                      {"unpad_ragged", "overlaps offsets"}));
}

}  // namespace
}  // namespace tenon::test
