// Where device memory comes from and when it goes back, in and out of graphs; and pinned memory.
#include <algorithm>
#include <functional>
#include <new>
#include <thread>

#include "cuda/fixtures.h"

namespace tenon::test {
namespace {

using detail::cuda::Memory;
using testing::Each;
using testing::ElementsAre;

constexpr uint64_t kMiB = uint64_t{1} << 20;

// ---- Graphs ----

TEST_P(Cuda, ReplaysTensorsThatWereMadeDuringTheCapture) {
  Tensor input = upload(counting(4));
  Tensor kept;
  const Replay replay =
      GetParam().capture([&] { kept = *pow(*pow(input, 2, context), 2, context); }).value();
  replay().value();
  EXPECT_THAT(download<int32_t>(kept), ElementsAre(0, 1, 16, 81));
  fill(input, 3, context).value();
  replay().value();
  EXPECT_THAT(download<int32_t>(kept), Each(81));
}

TEST_P(Cuda, ReplaysTensorsThatWereDestroyedDuringTheCapture) {
  const Context other = GetParam().open_second_stream().value();
  Tensor own = upload(std::vector<int32_t>{1, 2});
  const std::vector<int32_t> rest = {3, 4};
  Tensor foreign = copy(view(rest), other).value();
  Tensor unused = empty(2, DType::kInt32, other).value();
  Tensor out = empty(4, DType::kInt32, context).value();
  const auto work = [&] {
    concat_into(out, {own, foreign}, 0, context).value();
    own = {};
    foreign = {};
    unused = {};
  };
  const Replay replay = GetParam().capture(work).value();
  // These would take the memory, if it had been freed.
  const Tensor first = full(2, -1, DType::kInt32, context).value();
  const Tensor second = full(2, -1, DType::kInt32, other).value();
  crc32c(second, other).value();
  replay().value();
  EXPECT_THAT(download<int32_t>(out), ElementsAre(1, 2, 3, 4));
}

TEST_P(Cuda, WaitsForAnotherStreamDuringACapture) {
  const Context other = GetParam().open_second_stream().value();
  const Tensor zeros = full(32, 0, DType::kUInt8, other).value();
  Tensor out = empty(1, DType::kInt32, context).value();
  const auto work = [&] {
    fill(out, 5, context).value();
    EXPECT_EQ(crc32c(zeros, other).value(), 0x8a9136aaU);
  };
  GetParam().capture(work).value()().value();
  EXPECT_THAT(download<int32_t>(out), ElementsAre(5));
}

TEST_F(OnHost, AGraphKeepsWhatEachOperatorUsesUntilItEnds) {
  using Two = const MutableView&;
  const std::vector<int32_t> offsets = {0, 2};
  const auto floats = [](Two a) { return MutableView(a.data(), DType::kFloat32, 4, a.device()); };
  const std::function<Status(Two, Two)> calls[] = {
      [&](Two a, Two b) { return fill(a, 1, context).ok() ? fill(b, 1, context) : Status(); },
      [&](Two a, Two b) { return copy_into(*a.flip(0), b, context); },
      [&](Two a, Two b) { return pow_into(a, b, 2, context); },
      [&](Two a, Two b) { return pow_into(a, 2, b, context); },
      [&](Two a, Two b) { return concat_into(a, {b}, 0, context); },
      [&](Two a, Two b) { return pack_padded_into(*a.unsqueeze(0), {b}, 0, context); },
      [&](Two a, Two b) { return crc32c_into(*a.select(0, 3), b, context); },
      [&](Two a, Two b) { return crc32c_each_into(*a.slice(0, 0, 1), {b}, context); },
      [&](Two a, Two b) {
        return copy_with_crc32c({*a.select(0, 0)}, {*b.select(0, 0)}, *b.slice(0, 1, 2), context);
      },
      [&](Two a, Two b) { return convert_into(floats(a), b, context); },
      [&](Two a, Two b) {
        return convert_into(floats(a), floats(a), floats(a), floats(b), context);
      },
      [&](Two a, Two b) {
        return pad_ragged_into(*a.unsqueeze(0), b, view(offsets), 0, Side::kEnd, context);
      },
  };
  for (const auto& call : calls) {
    Tensor a = full(4, 1, DType::kUInt32, context).value();
    Tensor b = full(4, 1, DType::kUInt32, context).value();
    Replay replay = HostRuntime::capture(stream, [&] { call(a, b).value(); }).value();
    a = {};
    b = {};
    EXPECT_EQ(runtime.live_allocations(), 2) << "call " << &call - calls;
    replay = nullptr;
    EXPECT_EQ(runtime.live_allocations(), 2) << "the graph's callback must only queue";
    empty(1, DType::kInt8, context).value();
    EXPECT_EQ(runtime.live_allocations(), 0);
  }
}

TEST_F(OnHost, AGraphKeepsWhatIsDestroyedOnItsStreamDuringTheCapture) {
  Tensor tensor = empty(4, DType::kInt8, context).value();
  Replay replay = HostRuntime::capture(stream, [&] { tensor = {}; }).value();
  Memory::release_memory(context).value();
  EXPECT_EQ(runtime.live_allocations(), 1);
  replay = nullptr;

  // Another stream cannot know that the first has finished with it, without waiting.
  HostStream second;
  const Context other = runtime.context(&second).value();
  empty(1, DType::kInt8, other).value();
  EXPECT_EQ(runtime.live_allocations(), 1);
  Memory::release_memory(other).value();
}

TEST_F(OnHost, ATensorOutlivesTheGraphThatMadeIt) {
  Tensor kept;
  HostRuntime::capture(stream, [&] { kept = *full(3, 7, DType::kInt32, context); })
      .value()()
      .value();
  Memory::release_memory(context).value();
  ASSERT_EQ(runtime.live_allocations(), 1);
  EXPECT_THAT(download<int32_t>(kept), Each(7));
}

TEST_F(OnHost, LeavesTheLegacyStreamAloneDuringACapture) {
  stream.is_legacy = true;
  Tensor tensor = empty(4, DType::kInt8, context).value();
  HostStream captured;
  const auto work = [&] {
    EXPECT_FALSE(fill(tensor, 1, context).ok());
    tensor = {};
  };
  EXPECT_TRUE(HostRuntime::capture(captured, work).ok());
  empty(1, DType::kInt8, context).value();
}

TEST_F(OnHost, GivesTheThreadItsCaptureModeBack) {
  const auto work = [&] {
    empty(1, DType::kInt8, context).value();
    EXPECT_FALSE(runtime.allocate_plain(1).ok());
  };
  EXPECT_THAT(HostRuntime::capture(stream, work).status(), Fails(Code::kDeviceError, "ruined"));
  Memory::release_memory(context).value();
}

// ---- Pools ----

TEST_F(OnHost, ThePoolKeepsItsMemoryAcrossWaits) {
  const Tensor tensor = upload(counting(64));
  crc32c(tensor, context).value();
  runtime.driver_allocations = 0;
  for (int i = 0; i < 3; ++i) {
    crc32c(tensor, context).value();
    download<int32_t>(tensor);
  }
  EXPECT_EQ(runtime.driver_allocations, 0);
}

TEST_F(OnHost, ThePoolKeepsNoMoreThanItsLimit) {
  const auto kept_after_a_large_result = [&] {
    empty(300 * kMiB, DType::kUInt8, context).value();
    runtime.synchronize(&stream).value();
    return runtime.bytes_kept_in_pools();
  };
  EXPECT_EQ(kept_after_a_large_result(), 256 * kMiB);
  Memory::set_pool_limit(context, kMiB).value();
  EXPECT_EQ(kept_after_a_large_result(), kMiB);
  Memory::release_memory(context).value();
  EXPECT_EQ(runtime.bytes_kept_in_pools(), 0U);
  EXPECT_THAT(Memory::set_pool_limit({}, 0), Fails(Code::kInvalidArgument, "cuda::context"));
  EXPECT_THAT(Memory::release_memory({}), Fails(Code::kInvalidArgument, "cuda::context"));
}

TEST_F(OnHost, WorksOnADeviceWithoutPools) {
  runtime.has_pools = false;
  const std::vector<int32_t> values = counting(8);
  const Tensor tensor = upload(values);
  EXPECT_EQ(crc32c(tensor, context).value(), crc32c(view(values)).value());
  EXPECT_THAT(download<int32_t>(*tensor.slice(0, 0, 8, 3)), ElementsAre(0, 3, 6));
  EXPECT_TRUE(pow(tensor, tensor, context).ok());
  EXPECT_TRUE(Memory::set_pool_limit(context, 0).ok());
  EXPECT_TRUE(Memory::release_memory(context).ok());
}

TEST_F(OnHost, StreamsOnManyThreadsShareNoScratch) {
  std::vector<std::jthread> threads;
  for (size_t count = 1; count <= 4; ++count) {
    threads.emplace_back([this, values = counting(100 * count)] {
      HostStream own;
      const Context where = runtime.context(&own).value();
      const Tensor tensor = copy(view(values), where).value();
      for (int i = 0; i < 20; ++i) EXPECT_EQ(*crc32c(tensor, where), *crc32c(view(values)));
    });
  }
}

// ---- The application's allocator ----

struct OneBlock : DeviceMemory {
  void* allocate(size_t bytes, void* stream) override {
    if (bytes > 128) throw std::bad_alloc();
    if (in_use != 0) return nullptr;
    in_use = bytes;
    last_stream = stream;
    return room + skew;
  }

  void deallocate(void* data, size_t bytes, void* stream) noexcept override {
    if (data == room + skew && stream == last_stream) in_use -= bytes;
  }

  alignas(64) std::byte room[192] = {};
  size_t skew = 0;
  size_t in_use = 0;
  void* last_stream = nullptr;
};

TEST_F(OnHost, ResultsButNotScratchComeFromTheApplicationsAllocator) {
  OneBlock block;
  context.device_memory = &block;
  Tensor tensor = upload(counting(5));
  EXPECT_EQ(tensor.data(), block.room);
  EXPECT_EQ(block.last_stream, &stream);
  EXPECT_TRUE(crc32c(tensor, context).ok());
  EXPECT_THAT(pow(tensor, 2, context).status(), Fails(Code::kOutOfMemory, "pow: out of memory"));

  Replay replay = HostRuntime::capture(stream, [&] { tensor = {}; }).value();
  EXPECT_EQ(block.in_use, 20U);
  replay = nullptr;
  Memory::release_memory(context).value();
  EXPECT_EQ(block.in_use, 0U);

  EXPECT_EQ(empty(129, DType::kInt8, context).status().code(), Code::kOutOfMemory);
  block.skew = 16;
  EXPECT_THAT(empty(1, DType::kInt8, context).status(), Fails(Code::kInvalidArgument, "of 64"));
  EXPECT_EQ(block.in_use, 0U);
}

// ---- Pinned memory ----

TEST_P(Cuda, CapturesCopiesOfPinnedMemoryInAnyLayout) {
  const std::shared_ptr<void> pinned = GetParam().allocate_pinned(24 * sizeof(int32_t));
  const std::span<int32_t> host(static_cast<int32_t*>(pinned.get()), 24);
  const auto rows = [&](size_t first) { return *view(host.subspan(first, 6)).reshape({2, 3}); };
  Tensor tensor = empty({2, 3}, DType::kInt32, context).value();
  const auto work = [&] {
    copy_async_into(tensor, rows(0), context).value();
    copy_async_into(*rows(6).flip(0), tensor, context).value();
    copy_async_into(tensor, *rows(0).slice(1, 1, 2).broadcast_to({2, 3}), context).value();
    copy_async_into(rows(12), tensor, context).value();
    copy_async_into(*view(host).slice(0, 18, 24, 3), *tensor.select(1, 0), context).value();
  };
  const Replay replay = GetParam().capture(work).value();
  std::ranges::fill(host, -1);
  std::iota(host.begin(), host.begin() + 6, 0);
  replay().value();
  EXPECT_THAT(std::vector(host.begin() + 6, host.end()),
              ElementsAre(3, 4, 5, 0, 1, 2, 1, 1, 1, 4, 4, 4, 1, -1, -1, 4, -1, -1));
}

TEST_F(OnHost, AnAsyncCopyNeitherWaitsNorTakesPageableMemory) {
  std::vector<int32_t> host = counting(8);
  Tensor tensor = empty(8, DType::kInt32, context).value();
  const auto is_refused = Fails(Code::kUnsupported, "pinned");
  EXPECT_THAT(copy_async_into(tensor, view(host), context), is_refused);
  runtime.pinned = std::as_bytes(std::span(host)).first(31);
  EXPECT_THAT(copy_async_into(view(host), tensor, context), is_refused);

  runtime.pinned = std::as_bytes(std::span(host));
  copy_async_into(tensor, view(host), context).value();
  EXPECT_EQ(stream.launches, 0) << "a dense copy is for the copy engine";
  copy_async_into(*view(host).flip(0), tensor, context).value();
  EXPECT_EQ(stream.waits, 0);
  EXPECT_THAT(host, ElementsAre(7, 6, 5, 4, 3, 2, 1, 0));

  std::vector<int32_t> on_cpu(8);
  copy_async_into(view(on_cpu), view(host)).value();
  EXPECT_EQ(on_cpu, host);
}

TEST_F(OnHost, TheCpuBackendGathersTheHostSideOfATransfer) {
  struct Counting : Executor {
    int concurrency() const override { return 2; }
    void run(size_t count, void (*task)(void*, size_t), void* state) override {
      ++runs;
      for (size_t i = 0; i < count; ++i) task(state, i);
    }
    int runs = 0;
  } executor;
  context.executor = &executor;
  const std::vector<int32_t> host = counting(2 * kMiB);
  const View evens = *view(host).slice(0, 0, 2 * kMiB, 2);
  EXPECT_EQ(download<int32_t>(*copy(evens, context)).back(), host.back() - 1);
  EXPECT_GT(executor.runs, 0);
}

}  // namespace
}  // namespace tenon::test
