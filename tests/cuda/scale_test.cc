// Thousands of inputs, and more than 2^32 elements.
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>

#include "cuda/fixtures.h"
#include "cuda/kernels/indexer.h"

namespace tenon::test {
namespace {

constexpr int64_t k2To32 = int64_t{1} << 32;

/// Dense views that start one element apart, so at every alignment.
std::vector<View> cut_up(const View& pool, int64_t count,
                         const std::function<Shape(int64_t)>& shape) {
  std::vector<View> parts;
  parts.reserve(static_cast<size_t>(count));
  for (int64_t i = 0; i < count; ++i) {
    parts.push_back(pool.slice(0, i, i + shape(i).numel()).reshape(shape(i)).value());
  }
  return parts;
}

TEST_P(Cuda, JoinsThousandsOfInputs) {
  const std::vector<int32_t> values = counting(4000);
  const Tensor pool = upload(values);
  const auto agrees = [&](const std::function<Result<Tensor>(const View&, const Context&)>& join) {
    const Tensor expected = join(view(values), {}).value();
    return std::ranges::equal(download<int32_t>(*join(pool, context)), *expected.span<int32_t>());
  };
  EXPECT_TRUE(agrees([](const View& from, const Context& where) {
    return concat(cut_up(from, 3001, [](int64_t i) { return Shape(i % 90); }), 0, where);
  }));
  EXPECT_TRUE(agrees([](const View& from, const Context& where) {
    return concat(cut_up(from, 2001, [](int64_t i) { return Shape(3, i % 70); }), 1, where);
  }));
  EXPECT_TRUE(agrees([](const View& from, const Context& where) {
    return concat(cut_up(from, 2001, [](int64_t i) { return Shape(45, i % 4); }), 1, where);
  }));
  EXPECT_TRUE(agrees([](const View& from, const Context& where) {
    return pack_padded(cut_up(from, 2001, [](int64_t i) { return Shape(i % 3, i % 5); }), -7,
                       where);
  }));
}

TEST_F(OnHost, OneLaunchTakesManyInputs) {
  const Tensor pool = upload(counting(2000));
  const auto launches = [&](int64_t count, const Shape& shape, int axis) {
    stream.launches = 0;
    pack(cut_up(pool, count, [&](int64_t) { return shape; }), axis, context).value();
    return stream.launches.load();
  };
  EXPECT_EQ(launches(1000, 16, 0), 1);
  EXPECT_EQ(launches(128, 500, -1), 1);
  EXPECT_EQ(launches(80, {4, 100}, 1), 1);

  stream.launches = 0;
  pack_padded(cut_up(pool, 64, [](int64_t i) { return Shape(8 * i); }), 0, context).value();
  EXPECT_EQ(stream.launches, 1);
}

TEST_F(OnHost, PiecesOfSeveralKindsTakeOneLaunchForEachKind) {
  const Tensor pool = upload(counting(2000));
  // Whole rows are flat copies, narrow ones are strided, and so is their padding.
  const auto parts = cut_up(pool, 30, [](int64_t i) { return Shape(3, i % 2 == 0 ? 9 : 4); });
  stream.launches = 0;
  pack_padded(parts, 0, context).value();
  EXPECT_EQ(stream.launches, 2);
}

/// How much of a new thread's stack `work` overwrites.
size_t stack_used_by(std::function<void()> work) {
  constexpr size_t kSize = size_t{4} << 20;
  constexpr auto kPaint = std::byte{0x5a};
  const std::unique_ptr<void, decltype(&std::free)> stack(allocate_aligned(kSize), std::free);
  const std::span bytes(static_cast<std::byte*>(stack.get()), kSize);
  std::ranges::fill(bytes, kPaint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.get(), kSize);
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  EXPECT_EQ(pthread_create(&thread, &attributes, call, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  const auto deepest = std::ranges::find_if(bytes, [](std::byte b) { return b != kPaint; });
  return static_cast<size_t>(bytes.end() - deepest);
}

TEST_F(OnHost, ACallUsesUnder48KiBOfStack) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(NDEBUG)
  GTEST_SKIP() << "frames are larger in this kind of build";
#endif
  const Tensor pool = upload(counting(20'000));
  const auto ragged = cut_up(pool, 2000, [](int64_t i) { return Shape(1 + i % 2, i % 5, 3); });
  const auto columns = cut_up(pool, 600, [](int64_t i) { return Shape(32, 1 + i % 30); });
  Tensor crcs = empty(ragged.size(), DType::kUInt32, context).value();
  const auto work = [&] {
    pack_padded(ragged, 0, context).value();
    pack(std::vector<View>(2000, ragged[4]), 1, context).value();
    concat(columns, 1, context).value();
    crc32c_each_into(crcs, ragged, context).value();
    copy(*pool.reshape({100, 200}).permute({1, 0}), context).value();
  };
  // In a capture the kernels are only recorded, so their emulation is not counted.
  const size_t used = stack_used_by([&] { HostRuntime::capture(stream, work).value(); });
  EXPECT_LT(used - stack_used_by([] {}), size_t{48} << 10);
  detail::cuda::Memory::release_memory(context).value();
}

TEST(Stack, ACallOnTheCpuUsesUnder64KiB) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(NDEBUG)
  GTEST_SKIP() << "frames are larger in this kind of build";
#endif
  for (const DType dtype : {DType::kUInt8, DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    Tensor a = *full({1024, 1024}, 1, dtype);
    Tensor b = *full({1024, 1024}, 1, dtype);
    Tensor floats = *full({1024, 1024}, 1, DType::kFloat32);
    const MutableView turned = *a.permute({1, 0});
    uint32_t crc = 0;
    const size_t used = stack_used_by([&] {
      copy_with_crc32c({b}, {turned}, view(&crc, 1)).value();
      copy_with_crc32c({turned}, {b}, view(&crc, 1)).value();
      convert_into(floats, turned).value();
      pow_into(b, turned, floats).value();
    });
    EXPECT_LT(used - stack_used_by([] {}), size_t{64} << 10) << dtype;
  }
}

TEST(SmallDivider, IsExactUpTo31Bits) {
  std::vector<uint32_t> numbers;
  for (uint32_t power = 1; power < 1U << 31; power *= 2) {
    numbers.insert(numbers.end(), {power, power + 1, 2 * power - 1, power + power / 3});
  }
  for (const uint32_t divisor : numbers) {
    for (const uint32_t near : numbers) {
      const uint32_t multiple = near / divisor * divisor;
      for (const uint32_t dividend : {near, multiple, multiple == 0 ? 0 : multiple - 1}) {
        ASSERT_EQ(detail::cuda::SmallDivider(divisor).divide(dividend).quotient, dividend / divisor)
            << dividend << " / " << divisor;
      }
    }
  }
}

TEST(Divider, IsExactUpTo63Bits) {
  std::vector<uint64_t> numbers;
  for (int bits = 0; bits < 63; ++bits) {
    const uint64_t power = uint64_t{1} << bits;
    numbers.insert(numbers.end(), {power, power + 1, 2 * power - 1, power + power / 3});
  }
  for (const uint64_t divisor : numbers) {
    const detail::cuda::Divider divider(static_cast<int64_t>(divisor));
    for (const uint64_t near : numbers) {
      const uint64_t multiple = near / divisor * divisor;
      for (const uint64_t dividend : {near, multiple, multiple == 0 ? 0 : multiple - 1}) {
        const auto [quotient, remainder] = divider.divide(dividend);
        ASSERT_EQ(quotient, dividend / divisor) << dividend << " / " << divisor;
        ASSERT_EQ(remainder, dividend % divisor) << dividend << " % " << divisor;
      }
    }
  }
}

/// Runs only the first and last blocks of each grid, over pages that cost nothing until touched.
class PastFourBillion : public OnHost {
 protected:
  PastFourBillion() { stream.most_blocks = 4; }

  MutableView reserve(const Shape& shape) {
    const auto size = static_cast<size_t>(shape.numel());
    void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT_NE(pages, MAP_FAILED);
    mappings_.emplace_back(pages, [size](void* first) { munmap(first, size); });
    return {pages, DType::kUInt8, shape, context.device};
  }

  static uint8_t& last(MutableView tensor) {
    while (tensor.shape().rank() > 0) tensor = tensor.select(0, -1).value();
    return *static_cast<uint8_t*>(tensor.data());
  }

 private:
  std::vector<std::shared_ptr<void>> mappings_;
};

TEST_F(PastFourBillion, FillCopyAndPowReachTheLastElement) {
  const Shape shape(65'537, 65'539);
  const MutableView dense = reserve(shape);
  const MutableView stepped =
      reserve({shape[0], 2 * shape[1] + 1}).slice(1, 1, 2 * shape[1], 2).value();
  const MutableView turned = reserve({shape[1], shape[0]}).permute({1, 0}).value();
  uint8_t value = 2;
  for (const MutableView& out : {dense, stepped, turned}) {
    fill(out, ++value, context).value();
    EXPECT_EQ(last(out), value);
  }
  for (const MutableView& input : {stepped, turned}) {
    copy_into(dense, input, context).value();
    EXPECT_EQ(last(dense), last(input));
  }
  pow_into(dense, stepped, 3, context).value();
  EXPECT_EQ(last(dense), 64);
  pow_into(stepped, turned, 3, context).value();
  EXPECT_EQ(last(stepped), 125);
}

TEST_F(PastFourBillion, ConversionReachesTheLastElement) {
  const Shape shape(65'537, 65'539);
  const MutableView out(reserve({shape.numel(), 2}).data(), DType::kBFloat16, shape,
                        context.device);
  uint16_t& result = static_cast<uint16_t*>(out.data())[shape.numel() - 1];
  const MutableView turned = reserve({shape[1], shape[0]}).permute({1, 0}).value();
  stream.most_blocks = 200;  // The last tiles of the transposed one lie over many blocks.
  for (const MutableView& input : {reserve(shape), turned}) {
    last(input) = 2;
    result = 0;
    convert_into(out, input, context).value();
    EXPECT_EQ(result, 0x4000);
  }
}

TEST_F(PastFourBillion, ConversionStepsWith32BitsUpTo2GiB) {
  const MutableView out(reserve(8).data(), DType::kFloat32, 2, context.device);
  void* const far = reserve(k2To32).data();
  for (const int64_t stride : {int64_t{INT32_MAX}, k2To32 / 2}) {
    const MutableView input = view(far, DType::kUInt8, 2, {stride}, context.device).value();
    last(input) = static_cast<uint8_t>(stream.launches + 1);
    convert_into(out, input, context).value();
    EXPECT_EQ(static_cast<float*>(out.data())[1], last(input));
  }
  EXPECT_EQ((stream.launches_of<detail::cuda::ConvertKernel<float, false>>()), 1);
}

TEST_F(PastFourBillion, JoinsReachTheLastElement) {
  const int64_t length = k2To32 + 3;
  const MutableView first = reserve(length);
  const MutableView second = reserve(length);
  for (const int axis : {0, 1}) {
    const MutableView whole = reserve(axis == 0 ? Shape(2, length) : Shape(length, 2));
    last(second) = 7;
    pack_into(whole, {first, second}, axis, context).value();
    EXPECT_EQ(last(whole), 7);
    last(whole) = 9;
    unpack_into({first, second}, whole, axis, context).value();
    EXPECT_EQ(last(second), 9);
  }
}

TEST_F(PastFourBillion, PiecesWith32BitOffsetsStopAt2GiB) {
  using namespace detail::cuda;
  const MutableView out = reserve({2, 2, 3});
  auto* const far = static_cast<uint8_t*>(reserve(k2To32).data());
  const auto copies_last = [&](const Shape& shape, List<int64_t> strides) {
    const MutableView input =
        view(static_cast<void*>(far), DType::kUInt8, shape, strides, context.device).value();
    const MutableView target(out.data(), DType::kUInt8, shape, context.device);
    last(input) = static_cast<uint8_t>(stream.launches + 1);
    copy_into(target, input, context).value();
    return last(target) == last(input);
  };
  EXPECT_TRUE(copies_last({2, 3}, {INT32_MAX, 1}));
  EXPECT_EQ(stream.launches_of<MoveFewKernel<RowsPiece>>(), 1);
  EXPECT_TRUE(copies_last({2, 2, 3}, {INT32_MAX - 10, 7, 1}));
  EXPECT_EQ(stream.launches_of<MoveFewKernel<GatherPiece>>(), 1);
  EXPECT_TRUE(copies_last({2, 3}, {k2To32 / 2, 1}));
  EXPECT_TRUE(copies_last({2, 2, 3}, {INT32_MAX - 9, 7, 1}));
  EXPECT_EQ(stream.launches_of<MoveFewKernel<StridedPiece>>(), 2);
}

TEST_F(PastFourBillion, PowReadsAMatrixOnEitherSideOf32BitOffsets) {
  const MutableView out = reserve({16, 3});
  void* const far = reserve(k2To32).data();
  for (const int64_t pitch : {k2To32 / 64, k2To32 / 60, k2To32 / 16}) {
    const MutableView base = view(far, DType::kUInt8, {16, 3}, {pitch, 1}, context.device).value();
    last(base) = 3;
    last(out) = 0;
    pow_into(out, base, 2, context).value();
    EXPECT_EQ(last(out), 9) << pitch;
  }
}

TEST_F(PastFourBillion, AGridThatIsTooLargeIsRefused) {
  // No memory is behind it, and none is touched.
  const MutableView huge(reserve(1).data(), DType::kUInt8, int64_t{1} << 46, context.device);
  EXPECT_THAT(fill(huge, 1, context), Fails(Code::kUnsupported, "blocks"));
  EXPECT_EQ(stream.launches, 0);
}

TEST_P(Cuda, RunsEveryBlockPastFourBillionElements) {
  if (GetParam().backend.name != "gpu" && std::getenv("TENON_TEST_HUGE") == nullptr) {
    GTEST_SKIP() << "it takes over a minute and 9 GB on the host; set TENON_TEST_HUGE=1";
  }
  constexpr int64_t kCount = k2To32 + 5;
  constexpr uint32_t kCrcOfZeros = 0xbb3e6a6d;
  Tensor tensor = full(kCount, 1, DType::kInt8, context).value();
  pow_into(tensor, 0, tensor, context).value();
  EXPECT_EQ(crc32c(tensor, context).value(), kCrcOfZeros);

  const Tensor ones = upload(std::vector<int8_t>{1, 1, 1});
  const Tensor joined = concat({ones, tensor, ones}, 0, context).value();
  const uint32_t crc_of_ones = crc32c("\1\1\1", 3);
  EXPECT_EQ(crc32c(joined, context).value(),
            crc32c_combine(crc32c_combine(crc_of_ones, kCrcOfZeros, kCount), crc_of_ones, 3));

  fill(*tensor.select(0, k2To32 + 1), -3, context).value();
  EXPECT_THAT(pow_into(tensor, 2, tensor, context), Fails(Code::kInvalidArgument, "4294967297"));
}

}  // namespace
}  // namespace tenon::test
