// Each side of each point where a conversion, a ragged batch, a list of checksums or a shift
// changes kernel or launch. The CPU gives the right answers.
#include <vector>

#include "cuda/arena.h"
#include "support/reference.h"

namespace tenon::test {
namespace {

using namespace detail::cuda;
using enum DType;
using testing::ElementsAre;

constexpr int64_t kRoom = 3'000'000;

// ---- Conversion ----

auto converting(DType to, DType from, int64_t count, size_t skew = 0, bool scaled = false) {
  return [=](Arena& arena, const Context& where) {
    const MutableView out = arena.take(count, to, skew);
    const MutableView input = arena.take(count, from, skew);
    (scaled ? convert_into(out, input, 0.3, -7, where) : convert_into(out, input, where)).value();
  };
}

TEST_P(Kernels, ConvertThroughTheNarrowestTypeThatRoundsOnce) {
  using Float = ConvertKernel<float, true>;
  using Double = ConvertKernel<double, true>;
  EXPECT_TRUE(agrees_using<Float>(100'000, converting(kBFloat16, kFloat32, 5003)));
  EXPECT_TRUE(agrees_using<Float>(100'000, converting(kFloat16, kFloat8E5M2, 5003)));
  EXPECT_TRUE(agrees_using<Double>(100'000, converting(kFloat16, kFloat64, 5003)));
  EXPECT_TRUE(agrees_using<Double>(100'000, converting(kFloat64, kBool, 5003)));
  for (const DType from : {kInt32, kUInt32, kInt64, kUInt64}) {
    SCOPED_TRACE(from);
    EXPECT_TRUE(agrees_using<Double>(100'000, converting(kBFloat16, from, 5003)));
    EXPECT_TRUE(agrees_using<Float>(100'000, converting(kBFloat16, from, 5003, 0, true)));
    EXPECT_TRUE(agrees_using<Float>(100'000, converting(kFloat32, from, 5003)));
  }
}

TEST_P(Kernels, ConvertMisalignedElementsAByteAtATime) {
  for (const int64_t count : {1, 3, 511, 512, 513, 4100}) {
    SCOPED_TRACE(count);
    const auto at = [&](DType to, size_t skew) {
      return converting(to, kInt16, count, skew, true);
    };
    EXPECT_TRUE((agrees_using<ConvertKernel<float, true>>(50'000, at(kFloat32, 4))));
    EXPECT_TRUE((agrees_using<ConvertKernel<float, false>>(50'000, at(kFloat32, 2))));
    EXPECT_TRUE((agrees_using<ConvertKernel<double, true>>(50'000, at(kFloat64, 8))));
    EXPECT_TRUE((agrees_using<ConvertKernel<double, false>>(50'000, at(kFloat64, 4))));
  }
}

TEST_P(Kernels, ConvertInPatchesOfEveryShape) {
  const auto scaling = [](DType to, const Shape& shape, const std::vector<int>& order, int axis) {
    return [=](Arena& arena, const Context& where) {
      const MutableView input = *arena.take(shape, kUInt8).permute(order);
      std::vector<int64_t> sizes(static_cast<size_t>(shape.rank() - axis), 1);
      sizes[0] = input.shape()[axis];
      const DType arithmetic = to == kFloat64 ? kFloat64 : kFloat32;
      const MutableView scale = arena.take(Shape(sizes), arithmetic);
      const MutableView shift = arena.take(Shape(sizes), arithmetic);
      convert_into(arena.take(input.shape(), to), input, scale, shift, where).value();
    };
  };
  for (const DType to : {kFloat16, kFloat32, kFloat64}) {
    SCOPED_TRACE(to);
    // Rows that are long enough for a warp's steps, short ones, and ones in between.
    for (const int64_t columns : {3, 12, 13, 252, 508, 509, 1030}) {
      for (const int64_t rows : {5, 127, 131}) {
        const int64_t room = 10 * rows * columns + 20'000;
        for (const int axis : {0, 1}) {
          EXPECT_TRUE(agrees(room, scaling(to, {rows, columns}, {0, 1}, axis))) << rows << columns;
        }
        EXPECT_TRUE(agrees(room, scaling(to, {columns, rows}, {1, 0}, 0))) << rows << columns;
      }
    }
    EXPECT_TRUE(agrees(100'000, scaling(to, {2, 30, 36, 3}, {0, 3, 1, 2}, 1)));
    EXPECT_TRUE(
        agrees(100'000, scaling(to, {37, 2, 2, 2, 2, 2, 2, 3}, {7, 6, 5, 4, 3, 2, 1, 0}, 2)));
  }
}

TEST_F(OnHost, PixelsBecomeNormalisedPlanesInOneLaunch) {
  const Tensor pixels = upload(std::vector<uint8_t>{1, 2, 3, 4, 5, 6});
  const Tensor scale = upload(std::vector<float>{1, 10, 100});
  Tensor planes = empty({3, 2}, kFloat32, context).value();
  convert_into(planes, *pixels.reshape({2, 3}).permute({1, 0}), *scale.reshape({3, 1}),
               *scale.select(0, 0), context)
      .value();
  EXPECT_EQ(stream.launches, 1);
  EXPECT_THAT(download<float>(planes), ElementsAre(2, 5, 21, 51, 301, 601));
}

// ---- Ragged batches ----

/// Of rows that have one value, then two, and so on in turn.
std::vector<int32_t> offsets_of(int64_t rows) {
  std::vector<int32_t> offsets = {0};
  for (int32_t row = 0; row < rows; ++row) offsets.push_back(offsets.back() + 1 + row % 2);
  return offsets;
}

TEST_P(Kernels, PadUnpadAndMaskThousandsOfRows) {
  const std::vector<int32_t> offsets = offsets_of(1100);
  for (const Side side : {Side::kEnd, Side::kStart}) {
    EXPECT_TRUE(agrees(300'000, [&](Arena& arena, const Context& where) {
      const MutableView values = arena.take({offsets.back(), 5}, kInt16);
      const MutableView padded = *arena.take({1100, 3, 6}, kInt16).slice(2, 0, 5);
      pad_ragged_into(padded, values, view(offsets), -3, side, where).value();
      unpad_ragged_into(arena.take(values.shape(), kInt16), padded, view(offsets), side, where)
          .value();
      ragged_mask_into(arena.take({1100, 3}, kFloat32), view(offsets), side, where).value();
      pack_padded_into(arena.take({2, 1650, 5}, kInt16), {*values.slice(0, 0, 9), values}, 7, side,
                       where)
          .value();
    }));
  }
}

TEST_F(OnHost, OneLaunchTakesHundredsOfRaggedRows) {
  Tensor values = upload(counting(1000));
  for (const auto& [rows, launches] : {std::pair{510, 1}, {511, 2}}) {
    const std::vector<int32_t> offsets = offsets_of(rows);
    Tensor padded = empty({rows, 3}, kInt32, context).value();
    stream.launches = stream.waits = 0;
    pad_ragged_into(padded, values, view(offsets), 0, Side::kStart, context).value();
    EXPECT_EQ(stream.launches.exchange(0), launches);
    unpad_ragged_into(values, padded, view(offsets), Side::kStart, context).value();
    EXPECT_EQ(stream.launches.exchange(0), 1);
    ragged_mask_into(padded, view(offsets), Side::kStart, context).value();
    EXPECT_EQ(stream.launches.exchange(0), launches);
    EXPECT_EQ(stream.waits, 0);
  }
}

TEST_P(Cuda, ReplaysARaggedBatchWithTheOffsetsThatItWasGiven) {
  const Tensor values = upload(std::vector<int32_t>{7, 8, 9});
  Tensor padded = empty({2, 2}, kInt32, context).value();
  std::vector<int64_t> offsets = {0, 1, 3};
  const auto pad = [&] {
    pad_ragged_into(padded, values, view(offsets), -1, Side::kStart, context).value();
  };
  const Replay replay = GetParam().capture(pad).value();
  offsets[1] = 2;
  replay().value();
  EXPECT_THAT(download<int32_t>(padded), ElementsAre(-1, 7, 8, 9));
}

// ---- Checksums ----

TEST_P(Kernels, ChecksumAndCopyDenseInputsOfMixedSizes) {
  const auto mixed = [](size_t count, size_t crc_skew) {
    return [=](Arena& arena, const Context& where) {
      constexpr int64_t kLong[] = {400'003, 32'768, 0, 32'773, 65'536};
      std::vector<MutableView> inputs;
      std::vector<MutableView> outs;
      for (size_t i = 0; i < count; ++i) {
        const int64_t bytes =
            i % 9 == 0 && i < 45 ? kLong[i / 9] : static_cast<int64_t>(i % 11 + 1);
        inputs.push_back(arena.take(bytes, kUInt8, i % 4));
        outs.push_back(i % 7 == 6 ? inputs.back() : arena.take(bytes, kUInt8, i % 8));
      }
      crc32c_each_into(*arena.take(count, kUInt32, crc_skew).flip(0), inputs, where).value();
      copy_with_crc32c(outs, inputs, arena.take(count, kUInt32, crc_skew), where).value();
    };
  };
  // One of them is empty.
  EXPECT_TRUE(agrees_using<CrcFewKernel>(kRoom, mixed(CrcFewKernel::kMostMessages + 1, 0)));
  EXPECT_TRUE(agrees_using<CrcManyKernel>(kRoom, mixed(CrcFewKernel::kMostMessages + 2, 1)));
  EXPECT_TRUE(agrees_using<CrcManyKernel>(kRoom, mixed(CrcManyKernel::kMostMessages + 2, 0)));
}

TEST_F(OnHost, OneLaunchTakesHundredsOfChecksums) {
  const Tensor input = upload(counting(3));
  constexpr size_t kMost = CrcManyKernel::kMostMessages;
  for (const auto& [count, launches] : {std::pair{kMost, 1}, {kMost + 1, 2}}) {
    Tensor crcs = empty(count, kUInt32, context).value();
    Tensor copies = empty({count, 3}, kInt32, context).value();
    std::vector<MutableView> outs(count);
    for (size_t i = 0; i < count; ++i) outs[i] = *copies.select(0, static_cast<int64_t>(i));
    stream.launches = stream.waits = 0;
    copy_with_crc32c(outs, std::vector<View>(count, input), crcs, context).value();
    EXPECT_EQ(stream.launches, 1 + launches) << "the first clears the results";
    EXPECT_EQ(stream.waits, 0);
  }
}

class OnePass : public OnHost {
 protected:
  using Layout = std::function<Result<MutableView>(const MutableView&)>;

  /// How many times a checksummed copy goes through the data. Each side is a view of `storage`.
  int passes(DType dtype, const Shape& storage, const Layout& to, const Layout& from) {
    Tensor expected = empty(2 * byte_size(storage, dtype).value() + 256, kUInt8).value();
    Random(1).fill(std::as_writable_bytes(expected.span<uint8_t>().value()));
    Tensor actual = copy(expected, context).value();
    const auto run = [&](Arena arena, const Context& where) {
      const MutableView input = *from(arena.take(storage, dtype));
      const MutableView out = *to(arena.take(storage, dtype));
      copy_with_crc32c({out}, {input}, arena.take(1, kUInt32), where).value();
    };
    stream.launches = 0;
    run(Arena(expected), {});
    run(Arena(actual), context);
    EXPECT_TRUE(std::ranges::equal(download<uint8_t>(actual), *expected.span<uint8_t>()));
    return stream.launches - 1;
  }

  static Layout dense(const Shape& shape, int64_t skipped = 0) {
    return [=](const MutableView& all) {
      return all.reshape(all.shape().numel())
          .slice(0, skipped, skipped + shape.numel())
          .reshape(shape);
    };
  }

  static Layout columns(int64_t begin, int64_t end) {
    return [=](const MutableView& all) { return all.slice(1, begin, end); };
  }
};

TEST_F(OnePass, CopiesDenseBytesWhoseWordsLineUp) {
  EXPECT_EQ(passes(kUInt8, 50'009, dense(50'001, 5), dense(50'001, 1)), 1);
  EXPECT_EQ(passes(kUInt8, 50'009, dense(50'001, 6), dense(50'001, 1)), 2);
}

TEST_F(OnePass, CopiesColumnsOfWholeWords) {
  for (const int64_t width : {16, 510, 514}) {
    const Shape storage(250'000 / width, width + 6);
    const Shape shard(storage[0], width);
    EXPECT_EQ(passes(kFloat16, storage, dense(shard), columns(2, width + 2)), 1);
    EXPECT_EQ(passes(kFloat16, storage, columns(2, width + 2), dense(shard)), 1);
    EXPECT_EQ(passes(kFloat16, storage, columns(4, width + 4), columns(0, width)), 1);
  }
  EXPECT_EQ(passes(kFloat16, {2000, 20}, dense({2000, 14}), columns(0, 14)), 2);
  EXPECT_EQ(passes(kFloat16, {2000, 20}, columns(1, 17), columns(0, 16)), 2);
  EXPECT_EQ(passes(kFloat16, {1024, 20}, dense({1024, 16}), columns(0, 16)), 2);
}

TEST_F(OnePass, CopiesATransposedInputToRowsOfWholeVectors) {
  const Layout turned = [](const MutableView& all) { return all.permute({1, 0}); };
  for (const DType dtype : {kUInt8, kUInt16, kUInt32, kUInt64}) {
    SCOPED_TRACE(dtype);
    EXPECT_EQ(passes(dtype, {400, 301}, dense({301, 400}), turned), 1);
    EXPECT_EQ(passes(dtype, {12'016, 3}, dense({3, 12'016}), turned), 1);
    EXPECT_EQ(passes(dtype, {401, 101}, dense({101, 401}), turned), 2);
    EXPECT_EQ(passes(dtype, {400, 101}, turned, dense({101, 400})), 2);
  }
}

TEST_P(Cuda, ChecksumsWhatCrossesTheBusUnlessItIsCaptured) {
  const std::vector<int32_t> values = counting(3);
  const uint32_t crc = crc32c(view(values)).value();
  const Tensor on_device = upload(values);
  std::vector<int32_t> downloaded(3);
  Tensor outs = full({2, 3}, 0, kInt32, context).value();
  Tensor crcs = full(3, 0, kUInt32, context).value();
  const auto call = [&] {
    return copy_with_crc32c({*outs.select(0, 0), *outs.select(0, 1), view(downloaded)},
                            {on_device, view(values), on_device}, crcs, context);
  };
  const auto refused = [&] {
    EXPECT_THAT(call(), Fails(Code::kUnsupported, "cannot be captured"));
  };
  GetParam().capture(refused).value()().value();
  EXPECT_THAT(download<int32_t>(outs), testing::Each(0));
  EXPECT_THAT(download<uint32_t>(crcs), testing::Each(0));

  call().value();
  EXPECT_EQ(downloaded, values);
  EXPECT_THAT(download<int32_t>(outs), ElementsAre(0, 1, 2, 0, 1, 2));
  EXPECT_THAT(download<uint32_t>(crcs), testing::Each(crc));
}

// ---- Shifts ----

TEST_P(Kernels, ShiftMoreThanFitsTheBuffer) {
  constexpr int64_t kMi = 1 << 20;
  // One run that is cut up, rows that are, and rows that are taken several at a time.
  for (const Shape& shape : {Shape(1, kMi + 9), Shape(2, kMi + 9), Shape(1100, 1000)}) {
    EXPECT_TRUE(agrees(16 * shape.numel() + 64, [&](Arena& arena, const Context& where) {
      const MutableView all = arena.take(shape, kComplex128);
      copy_into(*all.slice(1, 3, shape[1]), *all.slice(1, 0, shape[1] - 3), where).value();
      copy_into(*all.slice(1, 0, shape[1] - 1), *all.slice(1, 1, shape[1]), where).value();
    })) << shape;
  }
}

TEST_F(OnHost, ASlabThatMovesClearOfItselfNeedsNoBuffer) {
  constexpr int64_t kSlab = 4 << 20;
  const std::vector<int32_t> values = counting(2 * kSlab + 1);
  for (const auto& [distance, launches] : {std::pair{kSlab, 2}, {kSlab - 1, 3}}) {
    Tensor tensor = upload(values);
    const MutableView out = *tensor.slice(0, distance, distance + kSlab + 1);
    stream.launches = 0;
    copy_into(out, *tensor.slice(0, 0, kSlab + 1), context).value();
    EXPECT_EQ(stream.launches, launches);
    EXPECT_TRUE(std::ranges::equal(download<int32_t>(out), std::span(values).first(kSlab + 1)));
  }
}

TEST_P(Cuda, ReplaysAShiftAndItsChecksum) {
  Tensor tensor = upload(counting(5));
  Tensor crcs = empty(1, kUInt32, context).value();
  const auto slide = [&] {
    copy_into(*tensor.slice(0, 1, 5), *tensor.slice(0, 0, 4), context).value();
    crc32c_each_into(crcs, {tensor}, context).value();
  };
  const Replay replay = GetParam().capture(slide).value();
  replay().value();
  replay().value();
  const std::vector<int32_t> expected = {0, 0, 0, 1, 2};
  EXPECT_EQ(download<int32_t>(tensor), expected);
  EXPECT_THAT(download<uint32_t>(crcs), ElementsAre(crc32c(view(expected)).value()));
}

}  // namespace
}  // namespace tenon::test
