// Each kind of layout that has a loop of its own, at every size around that loop's steps.
#include "support/pages.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

constexpr DType kByte = DType::kUInt8;

/// Every count of up to 300 bytes, and a few of some KiB.
Sizes run_lengths(DType dtype) {
  const auto size = static_cast<int64_t>(size_of(dtype));
  Sizes counts;
  for (int64_t count = 0; count * size <= 300; ++count) counts.push_back(count);
  for (const int64_t bytes : {511, 512, 1024, 1041, 2047, 4096, 4129, 9001, 33'333}) {
    counts.push_back(bytes / size);
  }
  return counts;
}

TEST_P(Layouts, FillAndCopyRuns) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    for (const int64_t count : run_lengths(dtype)) {
      const MutableView out = memory().dense(count, dtype);
      ASSERT_TRUE(fills(out));
      ASSERT_TRUE(copies(out, memory().dense(count, dtype)));
      memory().clear();
    }
  }
}

TEST_P(Layouts, ReversedSteppedAndRepeatedRuns) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    for (const int64_t stride : {-1, 0, 2, 3, 4, -2}) {
      for (const int64_t count : {2, 7, 16, 31, 64, 65, 129, 531}) {
        const MutableView run = memory().dense(count, dtype);
        const MutableView stepped = memory().strided(count, dtype, {stride});
        ASSERT_TRUE(copies(run, stepped));
        ASSERT_TRUE(checksums(stepped));
        if (stride != 0) {
          ASSERT_TRUE(fills(stepped));
          ASSERT_TRUE(copies(stepped, run));
        }
        memory().clear();
      }
    }
  }
}

// Each row ends, or starts, at a page that is not mapped.
TEST(WideGaps, AreNeverRead) {
  constexpr int64_t kRows = 128;
  const auto page = static_cast<int64_t>(page_size());
  std::byte* const pages = reserve_pages((2 * kRows + 1) * page_size());
  for (int64_t row = 0; row < kRows; ++row) open_pages(pages + (2 * row + 1) * page, page_size());
  for (int64_t width = 1; width <= 20; ++width) {
    for (const int64_t start : {page, 2 * page - width}) {
      const View rows = *view(pages + start, kByte, {kRows, width}, {2 * page, 1});
      const std::vector<uint8_t> zeros(static_cast<size_t>(kRows * width));
      for (const View& input :
           {rows, *rows.flip(0), *rows.flip(1), *rows.flip(0).flip(1), *rows.permute({1, 0})}) {
        EXPECT_EQ(*crc32c(input), *crc32c(view(zeros)));
        EXPECT_EQ(*crc32c(*copy(input)), *crc32c(view(zeros)));
      }
    }
  }
}

TEST_P(Layouts, StridedCells) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    for (int64_t width = 1; static_cast<size_t>(width) * size_of(dtype) <= 70; ++width) {
      for (const int64_t rows : {2, 5, 67}) {
        const Shape shape(rows, width);
        const MutableView cells = memory().strided(shape, dtype, {width + random.between(1, 9), 1});
        const MutableView rest = memory().dense(shape, dtype);
        ASSERT_TRUE(checksums(cells));
        ASSERT_TRUE(copies(rest, cells));
        ASSERT_TRUE(fills(cells));
        ASSERT_TRUE(copies(cells, rest));
        ASSERT_TRUE(copies(cells, memory().strided(shape, dtype, {-width - 1, 1})));
        memory().clear();
      }
    }
  }
}

TEST_P(Layouts, PlanesOnTheLastAxis) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    const auto vector = static_cast<int64_t>(64 / size_of(dtype));
    for (int planes = 1; planes <= 70; ++planes) {
      Sizes lengths{random.between(vector, 2 * vector) | 1};
      if (planes <= 9) lengths.insert(lengths.end(), {1, 3, vector - 1, vector, 1031});
      if (planes % 16 <= 1) lengths.push_back(277);
      for (const int64_t length : lengths) {
        std::vector<MutableView> parts(static_cast<size_t>(planes));
        for (MutableView& part : parts) part = memory().dense(length, dtype);
        ASSERT_TRUE(packs_and_unpacks(memory().dense({length, planes}, dtype), parts, -1));
        memory().clear();
      }
    }
  }
}

TEST_P(Layouts, ReversedPlanes) {
  for (const DType dtype : kDTypeOfEachSize) {
    for (const int planes : {3, 4, 17}) {
      for (unsigned flips = 1; flips < 8; ++flips) {
        std::vector<MutableView> parts(static_cast<size_t>(planes));
        for (MutableView& part : parts) part = memory().strided(70, dtype, {flips & 1 ? -1 : 1});
        const Sizes strides{flips & 2 ? -planes : planes, flips & 4 ? -1 : 1};
        ASSERT_TRUE(packs_and_unpacks(memory().strided({70, planes}, dtype, strides), parts, 1));
        memory().clear();
      }
    }
  }
}

TEST_P(Layouts, Transposes) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    for (const Shape& shape :
         {Shape(2, 2), Shape(3, 261), Shape(4, 77), Shape(7, 5), Shape(8, 8), Shape(16, 16),
          Shape(15, 17), Shape(33, 65), Shape(19, 301), Shape(64, 64), Shape(5, 9, 35),
          Shape(2, 17, 3, 18), Shape(3, 301, 5), Shape(3, 7, 11, 5, 2), Shape(131, 2, 9, 3),
          Shape(2, 3, 67, 2, 3, 2)}) {
      const MutableView rows = memory().dense(shape, dtype);
      const MutableView columns = memory().transposed(shape, dtype);
      ASSERT_TRUE(checksums(columns));
      ASSERT_TRUE(copies(rows, columns));
      ASSERT_TRUE(fills(columns));
      ASSERT_TRUE(copies(columns, rows));
      memory().clear();
    }
  }
}

TEST_P(Layouts, NarrowRows) {
  memory().allow_misalignment();
  for (int64_t widest = 1; widest <= 70; ++widest) {
    for (const bool equal : {true, false}) {
      const DType dtype = widest <= 8 ? random.pick(kDTypeOfEachSize) : kByte;
      const int64_t rows = random.pick({1, 2, 9, 67, 301});
      std::vector<MutableView> parts(2 + random.below(size_t{4}));
      int64_t total = 0;
      for (MutableView& part : parts) {
        part = memory().dense({rows, equal ? widest : random.between(0, widest)}, dtype);
        total += part.shape()[1];
      }
      ASSERT_TRUE(concats_and_splits(memory().dense({rows, total}, dtype), parts, 1));
      memory().clear();
    }
  }
}

TEST_P(Layouts, PaddedRuns) {
  memory().allow_misalignment();
  for (const DType dtype : kDTypeOfEachSize) {
    const auto longest = static_cast<int64_t>(300 / size_of(dtype));
    std::vector<View> rows;
    for (int64_t length = 0; length <= longest; ++length) {
      rows.emplace_back(memory().dense(length, dtype));
    }
    ASSERT_TRUE(pads(memory().dense({rows.size(), longest}, dtype), rows));
    ASSERT_TRUE(pads(memory().dense({1, longest}, dtype), {rows[1]}));
    memory().clear();
  }
}

TEST_P(Layouts, ChecksumRuns) {
  // A launch costs far more than a call, and a device's loop has no steps this fine.
  const int64_t step = context.device == Device() ? 1 : 37;
  for (int64_t bytes = 0; bytes <= 5000; bytes += bytes < 70 ? 1 : step) {
    ASSERT_TRUE(checksums(memory().dense(bytes, kByte)));
    memory().clear();
  }
  for (int64_t bytes = 5000; bytes <= 300 << 10; bytes += random.between(1, bytes / 3)) {
    ASSERT_TRUE(checksums(memory().dense(bytes, kByte)));
    memory().clear();
  }
}

TEST_P(Layouts, LongStridedChecksums) {
  ASSERT_TRUE(checksums(memory().strided(110'001, kByte, {2})));
  ASSERT_TRUE(checksums(memory().strided({9001, 13}, kByte, {16, 1})));
  ASSERT_TRUE(checksums(memory().strided({23, 5003}, kByte, {-5010, 1})));
  ASSERT_TRUE(checksums(memory().strided({301, 401}, kByte, {0, 1})));
  ASSERT_TRUE(checksums(memory().transposed({101, 301}, DType::kFloat32)));
  ASSERT_TRUE(checksums(memory().transposed({3, 20'011}, DType::kInt16)));
}

TEST_P(Layouts, PowRuns) {
  for (const DType dtype : kPowDTypes) {
    const auto two_vectors = static_cast<int64_t>(128 / size_of(dtype));
    Sizes counts{255, 256, 257, 1031};
    for (int64_t count = 0; count <= two_vectors + 3; ++count) counts.push_back(count);
    for (const int64_t count : counts) {
      const MutableView out = memory().dense(count, dtype);
      const MutableView base = memory().dense(count, dtype);
      const MutableView exponent = memory().dense(count, dtype);
      const MutableView single = memory().dense({}, dtype);
      const Place place = count % 2 == 0 ? Place::kOrdinary : Place::kMixed;
      ASSERT_TRUE(raises_samples(out, base, exponent, place));
      ASSERT_TRUE(raises_samples(out, base, single, random.pick({place, Place::kShortcut})));
      ASSERT_TRUE(raises_samples(exponent, single, exponent, place));
      memory().clear();
    }
  }
}

TEST_P(Layouts, PowBroadcastAndTransposed) {
  for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64, DType::kInt8}) {
    for (const Shape& shape : {Shape(1501, 3), Shape(67, 71), Shape(2, 2311)}) {
      const MutableView out = memory().dense(shape, dtype);
      const MutableView whole = memory().dense(shape, dtype);
      const MutableView row = memory().dense(shape[1], dtype);
      const MutableView column = memory().dense({shape[0], 1}, dtype);
      const MutableView turned = memory().transposed(shape, dtype);
      ASSERT_TRUE(raises_samples(out, whole, row, Place::kOrdinary));
      ASSERT_TRUE(raises_samples(out, column, row, Place::kMixed));
      ASSERT_TRUE(raises_samples(out, turned, whole, Place::kOrdinary));
      ASSERT_TRUE(raises_samples(turned, whole, column, Place::kWholeExponent));
      memory().clear();
    }
  }
}

// Big enough to be split over threads.

TEST_P(Large, FillCopyAndChecksum) {
  memory().allow_misalignment();
  const Shape shape(1031, 1201);
  const MutableView out = memory().dense(shape, DType::kFloat32);
  EXPECT_TRUE(checksums(out));
  EXPECT_TRUE(fills(out));
  for (const Sizes& strides : {Sizes{1201, 1}, Sizes{-1207, 1}, Sizes{1, 1031}}) {
    const MutableView other = memory().strided(shape, DType::kFloat32, strides);
    EXPECT_TRUE(checksums(other));
    EXPECT_TRUE(copies(out, other));
    EXPECT_TRUE(fills(other));
  }
}

TEST_P(Large, AFewLongRows) {
  const Shape shape(2, 600'011);
  const MutableView out = memory().strided(shape, DType::kInt32, {shape[1] + 5, 1});
  const MutableView input = memory().dense(shape, DType::kInt32);
  EXPECT_TRUE(checksums(out));
  EXPECT_TRUE(fills(out));
  EXPECT_TRUE(copies(out, input));
  EXPECT_TRUE(raises(out, input, memory().holding(bytes_of({3, 5}), DType::kInt32, {2, 1})));
}

TEST_P(Large, Joins) {
  memory().allow_misalignment();
  struct Case {
    size_t count;
    Shape part;
    Shape whole;
    int axis;
  };
  for (const auto& [count, part, whole, axis] :
       {Case{3, 200'003, {3, 200'003}, 0}, Case{3, 200'003, {200'003, 3}, 1},
        Case{37, 16'001, {16'001, 37}, 1}, Case{1201, 501, {1201, 501}, 0},
        Case{4, {50'001, 3}, {50'001, 12}, 1}, Case{2, {3, 100'003}, {3, 200'006}, 1}}) {
    std::vector<MutableView> parts(count);
    for (MutableView& each : parts) each = memory().dense(part, DType::kInt64);
    const MutableView out = memory().dense(whole, DType::kInt64);
    EXPECT_TRUE(part.rank() == 1 ? packs_and_unpacks(out, parts, axis)
                                 : concats_and_splits(out, parts, axis));
    memory().clear();
  }
}

TEST_P(Large, Padding) {
  std::vector<View> images(9);
  for (View& image : images) {
    image = memory().dense({random.between(0, 400), random.between(300, 400)}, DType::kFloat32);
  }
  EXPECT_TRUE(pads(memory().dense({9, 400, 401}, DType::kFloat32), images));
}

TEST_P(Large, Pow) {
  const Shape shape(521, 523);
  for (const DType dtype : {DType::kFloat32, DType::kInt16}) {
    const MutableView base = memory().dense(shape, dtype);
    const MutableView exponent = memory().dense(shape, dtype);
    EXPECT_TRUE(raises_samples(memory().dense(shape, dtype), base, exponent, Place::kMixed));
    EXPECT_TRUE(raises(memory().transposed(shape, dtype), base, *exponent.select(0, 0)));
    EXPECT_TRUE(raises(base, base, exponent));
    memory().clear();
  }
}

TEST_P(Large, TheFirstNegativeExponentIsFound) {
  const int64_t count = 1'200'007;
  const MutableView exponent =
      memory().holding(reference::repeat(bytes_of({2}), count), DType::kInt32, count);
  const MutableView out = memory().dense(count, DType::kInt32);
  for (const int64_t index : {count - 1, int64_t{700'001}, int64_t{31'337}}) {
    memory().write(*exponent.select(0, index), bytes_of({-9}));
    EXPECT_TRUE(refuses(pow_into(out, 3, exponent, context), {"pow", "-9", std::to_string(index)}));
    EXPECT_TRUE(refuses(pow(3, *exponent.slice(0, index % 2, count, 2), context),
                        {"pow", "-9", std::to_string(index / 2)}));
  }
}

TEST_P(Large, AHundredThousandInputs) {
  const int64_t count = 100'000;
  const MutableView rows = memory().dense({count, 3}, DType::kInt16);
  std::vector<MutableView> parts;
  for (int64_t row = count; row-- > 0;) parts.push_back(*rows.select(0, row));
  EXPECT_TRUE(packs_and_unpacks(memory().dense({count, 3}, DType::kInt16), parts, 0));
}

TEST_P(Streaming, OutputsLargerThanTheCache) {
  memory().allow_misalignment();
  const int64_t half = (5 << 20) + 3;
  // An odd address, so that the elements straddle the aligned stores.
  const MutableView arena = memory().dense(16 * half + 2, kByte);
  auto* const first = static_cast<std::byte*>(arena.data());
  const MutableView out(first + (~reinterpret_cast<uintptr_t>(first) & 1), DType::kInt64, 2 * half,
                        Device());
  EXPECT_TRUE(fills(out));
  EXPECT_TRUE(fills(*out.slice(0, 0, 300'001)));  // Past L2 alone, which has its own instruction.
  const MutableView input = memory().dense(2 * half, DType::kInt64);
  EXPECT_TRUE(copies(out, input));
  EXPECT_TRUE(concats(out, {*input.slice(0, half, 2 * half), *input.slice(0, 0, half)}, 0));
}

// Rows 1 KiB apart are staged from half a MiB on, and all are once they are streamed.
TEST_P(Streaming, StagedTransposes) {
  memory().allow_misalignment();
  for (const DType dtype : {kByte, DType::kInt16, DType::kFloat32, DType::kInt64}) {
    const auto row = static_cast<int64_t>(1024 / size_of(dtype));
    for (const Shape& shape : {Shape(row, 1100), Shape(1031, row + 1), Shape(2 * row - 1, 555)}) {
      const MutableView rows = memory().dense(shape, dtype);
      const MutableView columns = memory().transposed(shape, dtype);
      ASSERT_TRUE(copies(rows, columns));
      ASSERT_TRUE(copies(*columns.flip(1), *rows.flip(0).flip(1)));
      memory().clear();
    }
  }
  const Shape shape(1500, 1504);
  const MutableView arena = memory().dense(8 * shape.numel() + 64, kByte);
  auto* const first = static_cast<std::byte*>(arena.data());
  // 24 bytes past a cache line, so that the tiles start partway along each row.
  const MutableView out(first + (24 - reinterpret_cast<uintptr_t>(first)) % 64, DType::kInt64,
                        shape, Device());
  EXPECT_TRUE(copies(out, memory().transposed(shape, DType::kInt64)));
}

TEST_P(Streaming, SquaresLargerThanTheCache) {
  std::vector<float> bases((3 << 20) + 5);
  for (size_t i = 0; i < bases.size(); ++i) bases[i] = static_cast<float>(i % 4093);
  std::vector<float> squares(bases.size() + 2, -1);
  ASSERT_TRUE(pow_into(*view(squares).slice(0, 1, -1), view(bases), 2, context).ok());
  EXPECT_EQ(squares.front(), -1);
  EXPECT_EQ(squares.back(), -1);
  EXPECT_TRUE(std::equal(bases.begin(), bases.end(), squares.begin() + 1,
                         [](float x, float square) { return square == x * x; }));
}

}  // namespace
}  // namespace tenon::test
