// Each side of each point where a copy, a join or a checksum changes kernel.
#include <vector>

#include "cuda/arena.h"
#include "support/reference.h"

namespace tenon::test {
namespace {

using namespace detail::cuda;
using enum DType;

constexpr int64_t kRoom = 3'000'000;

// ---- Copies ----

auto permuting(DType dtype, const Shape& shape, const std::vector<int>& order, size_t skew = 0) {
  return [=](Arena& arena, const Context& where) {
    const MutableView input = *arena.take(shape, dtype).permute(order);
    copy_into(arena.take(input.shape(), dtype, skew), input, where).value();
  };
}

TEST_P(Kernels, TransposeByTheLengthAndAlignmentOfTheAxes) {
  const auto check = [&]<class Unit>(Unit /*unit*/) {
    using Any = TransposeKernel<Unit>;
    using Fixed = FixedTransposeKernel<Unit>;
    using Wide = WideTransposeKernel<Unit>;
    SCOPED_TRACE(sizeof(Unit));
    constexpr int64_t kLanes = Vector<Unit>::kLanes;
    const auto turning = [](int64_t rows, int64_t columns, size_t skew = 0) {
      return permuting(dtype_of<Unit>, {5, rows, columns}, {0, 2, 1}, skew);
    };
    EXPECT_TRUE(agrees_using<Wide>(kRoom, turning(64, 4 * kLanes)));
    EXPECT_TRUE(agrees_using<Wide>(kRoom, turning(272, 144)));
    EXPECT_TRUE(agrees_using<Any>(kRoom, turning(128, 3 * kLanes)));
    EXPECT_TRUE(agrees_using<Any>(kRoom, turning(48, 128)));
    EXPECT_TRUE(agrees_using<Fixed>(kRoom, turning(64, 64, sizeof(Unit))));
    EXPECT_TRUE(agrees_using<Fixed>(kRoom, turning(259, 129)));
    EXPECT_TRUE(agrees_using<Any>(kRoom, turning(63, 65)));
    EXPECT_TRUE(agrees_using<Any>(kRoom, turning(65, 63)));
  };
  check(uint8_t{});
  check(uint16_t{});
  check(uint32_t{});
}

TEST_P(Kernels, GatherWhenAnAxisIsTooShortForATile) {
  using Gather = MoveFewKernel<GatherPiece>;
  for (const DType dtype : {kUInt8, kUInt16, kUInt32, kUInt64}) {
    SCOPED_TRACE(dtype);
    // Rows that are whole words, and rows that are not.
    for (const auto& [pixels, skew] : {std::pair{1200, 0U}, {1201, 0U}, {1200, 2U}}) {
      EXPECT_TRUE(agrees_using<Gather>(kRoom, permuting(dtype, {3, pixels, 3}, {0, 2, 1}, skew)));
    }
    EXPECT_TRUE(agrees_using<Gather>(kRoom, permuting(dtype, {4, 1100}, {1, 0})));
    EXPECT_TRUE(agrees_using<Gather>(kRoom, permuting(dtype, {600, 8}, {1, 0})));
    EXPECT_TRUE(agrees_using<Gather>(kRoom, permuting(dtype, {2, 3, 4, 5, 6}, {4, 3, 2, 1, 0})));
    EXPECT_TRUE(agrees_using<MoveFewKernel<StridedPiece>>(
        kRoom, permuting(dtype, {2, 3, 2, 3, 2, 3}, {5, 4, 3, 2, 1, 0})));
  }
  EXPECT_TRUE(agrees_using<TransposeKernel<uint8_t>>(kRoom, permuting(kUInt8, {600, 9}, {1, 0})));
  EXPECT_TRUE(agrees_using<Gather>(kRoom, permuting(kUInt8, {5, 6, 255}, {1, 0, 2})));
  for (const int64_t run : {16, 257}) {
    EXPECT_TRUE(agrees_using<MoveFewKernel<StridedPiece>>(
        kRoom, permuting(kUInt8, {5, 6, run}, {1, 0, 2})));
  }
}

// ---- Joins ----

/// Concatenates parts of these widths, whose rows are `gap` elements apart, and splits another.
auto joining(DType dtype, int64_t rows, const std::vector<int64_t>& widths, int64_t gap = 0) {
  return [=](Arena& arena, const Context& where) {
    const Shape whole(rows, std::accumulate(widths.begin(), widths.end(), int64_t{0}));
    std::vector<MutableView> parts;
    parts.reserve(widths.size());
    for (const int64_t width : widths) {
      parts.push_back(*arena.take({rows, width + gap}, dtype).slice(1, 0, width));
    }
    concat_into(arena.take(whole, dtype), parts, 1, where).value();
    split_into(parts, *arena.take(whole, dtype).flip(0), 1, where).value();
  };
}

TEST_P(Kernels, JoinByTheWidthOfTheRows) {
  using Interleave = InterleaveKernel<uint8_t, false>;
  using PartByPart = MoveFewKernel<RowsPiece>;
  EXPECT_TRUE(agrees_using<Interleave>(kRoom, joining(kUInt8, 32, {3, 509})));
  EXPECT_TRUE(agrees_using<PartByPart>(kRoom, joining(kUInt8, 31, {3, 509})));
  EXPECT_TRUE(agrees_using<ColumnsKernel>(kRoom, joining(kUInt8, 32, {3, 510})));
  EXPECT_TRUE(agrees_using<ColumnsKernel>(kRoom, joining(kUInt8, 77, {3, 2046})));
  EXPECT_TRUE(agrees_using<PartByPart>(kRoom, joining(kUInt8, 77, {3, 2047})));
  EXPECT_TRUE(agrees_using<PartByPart>(kRoom, joining(kUInt8, 77, {32, 96})));
}

TEST_P(Kernels, JoinStridedOrManyRaggedPartsByColumns) {
  for (const DType dtype : kDTypeOfEachSize) {
    SCOPED_TRACE(dtype);
    EXPECT_TRUE(agrees_using<ColumnsKernel>(kRoom, joining(dtype, 7001, {1, 1}, 1)));
    EXPECT_TRUE(agrees_using<ColumnsKernel>(kRoom, joining(dtype, 1001, {3, 0, 4}, 2)));
  }
  for (const size_t count : {ColumnsKernel::kMaxParts, ColumnsKernel::kMaxParts + 1}) {
    std::vector<int64_t> widths(count);
    for (size_t i = 0; i < count; ++i) widths[i] = static_cast<int64_t>(1 + i * 7 % 40);
    EXPECT_TRUE(agrees_using<ColumnsKernel>(kRoom, joining(kUInt16, 33, widths)));
  }
}

// ---- Checksums ----

template <class Layout>
auto checksumming(DType dtype, const Shape& shape, size_t skew, Layout layout) {
  return [=](Arena& arena, const Context& where) {
    const MutableView input = *layout(arena.take(shape, dtype, skew));
    crc32c_into(arena.take({}, kUInt32), input, where).value();
  };
}

TEST_P(Kernels, ChecksumDenseBytesByTheirLength) {
  const auto bytes = [](int64_t count, size_t skew) {
    return checksumming(kUInt8, count, skew, [](const MutableView& all) { return Result(all); });
  };
  for (const size_t skew : {0U, 1U, 3U, 4U}) {
    EXPECT_TRUE(agrees_using<CrcKernel>(kRoom, bytes(32'768, skew)));
    // The host launcher's grid has 9 blocks, and 4 rounds stand for the ends.
    for (const int64_t count : {32'769, 65'536, 163'840, 163'846, 2'000'003}) {
      EXPECT_TRUE(agrees_using<CrcFewKernel>(kRoom, bytes(count, skew))) << count;
    }
  }
}

TEST_F(OnHost, AShortChecksumTakesOneLaunch) {
  const Tensor tensor = upload(counting(8192));
  crc32c(*tensor.slice(0, 1, 8192), context).value();
  EXPECT_EQ(stream.launches, 1);
}

TEST_P(Kernels, ChecksumRowsOfWholeWordsByFolding) {
  const auto columns = [](DType dtype, const Shape& shape, int64_t end, int64_t step = 1) {
    return checksumming(dtype, shape, 0, [=](const MutableView& all) {
      return all.slice(-1, 0, end, step).flip(0);
    });
  };
  using Fold = CrcFoldKernel<RowsReader>;
  for (const int64_t width : {1, 3, 255, 256, 257, 1000}) {
    EXPECT_TRUE(agrees_using<Fold>(kRoom, columns(kUInt32, {150'000 / width, width + 2}, width)));
  }
  EXPECT_TRUE(agrees_using<Fold>(kRoom, columns(kUInt32, {300, 701}, 700, 3)));
  EXPECT_TRUE(agrees_using<Fold>(kRoom, columns(kUInt8, {3000, 64}, 44)));
  EXPECT_TRUE(agrees_using<CrcKernel>(kRoom, columns(kUInt8, {3000, 64}, 43)));
  EXPECT_TRUE(agrees_using<CrcKernel>(kRoom, columns(kUInt32, {30, 100, 16}, 11)));
}

TEST_P(Kernels, ChecksumATransposedInputRowByRow) {
  const auto check = [&]<class Element>(Element /*element*/) {
    using Fold = CrcFoldKernel<TransposedReader<Element>>;
    SCOPED_TRACE(sizeof(Element));
    constexpr int64_t kShortestRow = 128 / sizeof(Element);
    const auto turned = [](const Shape& shape, size_t skew = 0) {
      return checksumming(dtype_of<Element>, shape, skew, [](const MutableView& all) {
        return all.permute({0, 2, 1});
      });
    };
    EXPECT_TRUE(agrees_using<Fold>(kRoom, turned({1, kShortestRow, 3001})));
    EXPECT_TRUE(agrees_using<Fold>(kRoom, turned({3, 1003, 101})));
    EXPECT_TRUE(agrees_using<Fold>(kRoom, turned({1, 50'001, 3})));
    EXPECT_TRUE(agrees_using<CrcKernel>(kRoom, turned({2, kShortestRow - 1, 3001})));
    EXPECT_TRUE(agrees(kRoom, turned({1, 300, 301}, 1)));
  };
  check(uint8_t{});
  check(uint16_t{});
  check(uint32_t{});
  check(uint64_t{});
}

}  // namespace
}  // namespace tenon::test
