// What calls allocate, and what happens when they cannot. This is a program of its own, because
// replacing operator new hides mismatched deletes from AddressSanitizer.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <fstream>

#include "support/calls.h"
#include "support/heap.h"
#include "tenon/c_api.h"

namespace tenon::test {
namespace {

using enum DType;
using Work = std::function<Status()>;

HeapUse use_of(const Work& work) {
  Status status;
  const HeapUse use = watch_heap([&] { status = work(); });
  EXPECT_EQ(status, Status());
  return use;
}

TEST(Allocation, IntoCallsMakeNone) {
  ThreadPool pool(3);
  for (const Context& context : {Context(), Context{.executor = &pool}}) {
    for (const int64_t side : {3, 1100}) {
      for (const Call& call : calls(side, side)) {
        Tensor out = *full(call.out, 0, kUInt32);
        const Tensor input = *full(call.input, 3, kUInt32);
        const View flipped = call.input.rank() == 0 ? input : *input.flip(-1);
        EXPECT_EQ(use_of([&] { return call.run(out, input, context); }).requests, 0) << call.name;
        EXPECT_EQ(use_of([&] { return call.run(out, flipped, context); }).requests, 0) << call.name;
        EXPECT_EQ(use_of([&] { return fill(out, 1, context); }).requests, 0);
        EXPECT_EQ(use_of([&] { return crc32c(flipped, context).status(); }).requests, 0);
      }
    }
  }
}

TEST(Allocation, ConversionsRaggedBatchesChecksummedCopiesAndShiftsMakeNone) {
  ThreadPool pool(3);
  Tensor bytes = *full({1000, 1100}, 3, DType::kUInt8);
  Tensor floats = *full({1100, 1000}, 0, DType::kFloat32);
  Tensor crcs = *full(500, 0, kUInt32);
  std::vector<int32_t> offsets(1001);
  std::vector<MutableView> outs;
  std::vector<View> inputs;
  for (int i = 0; i < 500; ++i) {
    outs.push_back(*bytes.select(0, int64_t{i} * 7 % 500 * 2));
    inputs.emplace_back(*bytes.select(0, i * 11 % 500 * 2 + 1));
  }
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = static_cast<int32_t>(i * 700);
  const MutableView values = *floats.reshape(1'100'000);
  Tensor padded = *full({1000, 1100}, 0, DType::kFloat32);
  for (const Context& context : {Context(), Context{.executor = &pool}}) {
    const HeapUse use = use_of([&]() -> Status {
      TENON_TRY(convert_into(floats, *bytes.permute({1, 0}), 2, 1, context));
      TENON_TRY(pad_ragged_into(padded, values, view(offsets), 0, Side::kStart, context));
      TENON_TRY(unpad_ragged_into(values, padded, view(offsets), Side::kStart, context));
      TENON_TRY(ragged_mask_into(bytes, view(offsets), Side::kEnd, context));
      TENON_TRY(crc32c_each_into(crcs, inputs, context));
      TENON_TRY(copy_with_crc32c(outs, inputs, crcs, context));
      return copy_into(*floats.slice(1, 2, 1000, 2), *floats.slice(1, 0, 998, 2), context);
    });
    EXPECT_EQ(use.requests, 0);
  }
}

TEST(Allocation, TheCApiMakesNoneForUpTo64Inputs) {
  std::array<float, 65> numbers = {};
  const int64_t count = 64;
  const tenon_tensor out{numbers.data(), TENON_FLOAT32, 1, &count, nullptr, TENON_CPU, 0};
  const std::vector<tenon_tensor> inputs(
      64, {&numbers[64], TENON_FLOAT32, 0, nullptr, nullptr, TENON_CPU, 0});
  const HeapUse use = use_of([&] {
    return Status(static_cast<Code>(tenon_pack_into(&out, inputs.data(), 64, 0, nullptr, nullptr)),
                  "pack");
  });
  EXPECT_EQ(use.requests, 0);
}

TEST(Allocation, ManyInputsAndFloatPowMakeNone) {
  Tensor batch = *full({5000, 4}, 1.5, kFloat16);
  Tensor other = *full({4, 5000}, 1.5, kFloat16);
  std::vector<MutableView> rows(5000);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = *batch.select(0, static_cast<int64_t>(i));
  const std::vector<TensorType> types(5000, {kFloat16, 4});
  const Op& op = *find_op("Pack");
  const HeapUse use = use_of([&]() -> Status {
    TENON_TRY(op.validate(types, {1}));
    TENON_TRY(op.prepare(rows, {1}));
    TENON_TRY(op.execute(other, rows, {1}, {}));
    TENON_TRY(unpack_into(rows, other, 1));
    TENON_TRY(concat_into(*other.reshape(20'000), rows));
    TENON_TRY(pack_padded_into(*other.permute({1, 0}), rows, 0));
    return pow_into(*other.permute({1, 0}), batch, rows[0]);
  });
  EXPECT_EQ(use.requests, 0);
}

TEST(Allocation, InferenceMakesNone) {
  const TensorType sizes{kInt64, 2, {symbol(0), 3}};
  std::vector<TensorType> parts(2);
  const Tensor whole = *full(5000, 1, kInt8);
  std::vector<TensorSpec> specs(5000);
  const HeapUse use = use_of([&]() -> Status {
    TENON_TRY(infer_pow(sizes, sizes));
    TENON_TRY(infer_fill(*infer_concat({sizes, sizes}), {kInt8, {}}));
    TENON_TRY(infer_unpack(parts, sizes));
    TENON_TRY(find_op("Split")->validate_all(parts, {{kFloat32, 8}, sizes}, {}));
    return find_op("Split")->prepare_all(specs, {whole}, {});
  });
  EXPECT_EQ(use.requests, 0);
}

TEST(Allocation, OnlyALongUnorderedListOfOutputsMakesOne) {
  Tensor matrix = *empty({3, 5000}, kInt16);
  const Tensor input = *full({5000, 3}, 1, kInt16);
  std::vector<MutableView> columns(5000);
  for (size_t i = 0; i < columns.size(); ++i)
    columns[i] = *matrix.select(1, static_cast<int64_t>(i));
  const Work unpack = [&] { return unpack_into(columns, *input.slice(0, 0, std::ssize(columns))); };
  EXPECT_EQ(use_of(unpack).requests, 0);
  std::ranges::reverse(columns);
  EXPECT_EQ(use_of(unpack).requests, 0);
  std::swap(columns[3], columns[200]);
  EXPECT_EQ(use_of(unpack).requests, 1);
  Code starved = Code::kOk;
  watch_heap([&] { starved = unpack().code(); }, {0});
  EXPECT_EQ(starved, Code::kOutOfMemory);
  columns.resize(256);
  EXPECT_EQ(use_of(unpack).requests, 0);
}

using Make = std::function<Result<Tensor>(const Context&)>;

/// Each allocating operator, on an input that must outlive them.
std::vector<Make> makers(const View& in, const Scalar& value) {
  std::vector<Make> all{
      [&](const Context& on) { return empty(in.shape(), in.dtype(), on); },
      [&](const Context& on) { return full(in.shape(), value, in.dtype(), on); },
      [&](const Context& on) { return full(view(in.shape().dims()), *in.select(0, 0), on); },
      [&](const Context& on) { return copy(in, on); },
      [&](const Context& on) { return pack({in}, 1, on); },
      [&](const Context& on) { return concat({in}, 0, on); },
      [&](const Context& on) {
        return pack_padded({in, *in.slice(0, 0, 1)}, value, on);
      }};
  if (in.dtype() == kString) return all;
  all.emplace_back([&](const Context& on) { return pow(in, in, on); });
  all.emplace_back([&](const Context& on) { return pow(in, value, on); });
  all.emplace_back([&](const Context& on) { return pow(value, in, on); });
  return all;
}

TEST(Allocation, OtherCallsMakeOnlyTheirResult) {
  const Scalar two = 2;
  for (const int64_t count : {5, 2'000'000}) {
    const Tensor input = *full(count, two, kFloat32);
    const View& in = input;
    for (const Make& make : makers(in, two)) {
      int64_t bytes = 0;
      const HeapUse use = use_of([&] {
        const Result<Tensor> result = make({});
        if (result.ok()) bytes = 4 * result->shape().numel();
        return result.status();
      });
      EXPECT_EQ(use.requests, 1);
      EXPECT_EQ(use.leaked, 0);
      EXPECT_LE(use.bytes, bytes + 64);  // Alignment is all that may be added.
    }
  }
}

/// The bytes of this process that have been advised to use huge pages.
int64_t advised_bytes() {
  std::ifstream mappings("/proc/self/smaps");
  int64_t total = 0;
  int64_t size = 0;
  for (std::string line; std::getline(mappings, line);) {
    if (line.starts_with("Size:")) size = std::stoll(line.substr(5)) << 10;
    if (line.starts_with("VmFlags:") && line.find(" hg") != std::string::npos) total += size;
  }
  return total;
}

TEST(Allocation, AsksForHugePagesOnlyForLargeResultsThatItWrites) {
  if (!std::ifstream("/sys/kernel/mm/transparent_hugepage/enabled")) {
    GTEST_SKIP() << "this system has no transparent huge pages";
  }
  constexpr int64_t kLarge = 32 << 20;
  const int64_t before = advised_bytes();
  const Tensor unwritten = *empty(4 * kLarge, kUInt8);
  const Tensor modest = *full(kLarge - 1, 7, kUInt8);
  EXPECT_EQ(advised_bytes(), before);
  {
    const Tensor large = *full(kLarge, 7, kUInt8);
    EXPECT_EQ(advised_bytes(), before + kLarge);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(large.data()) % (2 << 20), 0U);
    const Tensor ragged = *concat({large, *modest.slice(0, 0, 3)});
    EXPECT_EQ(ragged.span<uint8_t>()->back(), 7);
  }
  EXPECT_EQ(advised_bytes(), before);
}

TEST(Allocation, ResultsComeFromTheContextsResource) {
  const Scalar two = 2;
  const Tensor input = *full(5, two, kFloat32);
  const View& in = input;
  for (const Make& make : makers(in, two)) {
    alignas(Tensor::kAlignment) std::array<std::byte, 64> buffer{};
    std::pmr::monotonic_buffer_resource arena(buffer.data(), buffer.size(),
                                              std::pmr::null_memory_resource());
    Result<Tensor> result = Tensor();
    EXPECT_EQ(watch_heap([&] { result = make({.memory = &arena}); }).requests, 0);
    EXPECT_EQ(result->data(), buffer.data());
    EXPECT_EQ(make({.memory = &arena}).status().code(), Code::kOutOfMemory);
    EXPECT_EQ(
        use_of([&] { return make({.memory = std::pmr::new_delete_resource()}).status(); }).leaked,
        0);
  }
}

/// Fails each request that `work` makes: alone, and with all that follow it.
void fail_each_request(const Work& work) {
  const int64_t requests = watch_heap([&] { static_cast<void>(work()); }).requests;
  EXPECT_GT(requests, 0);
  for (int64_t first = 0; first < requests; ++first) {
    for (const int64_t last : {first, INT64_MAX}) {
      Code code = Code::kOk;
      const HeapUse use = watch_heap([&] { code = work().code(); }, {first, last});
      EXPECT_EQ(code, Code::kOutOfMemory) << "request " << first << " of " << requests;
      EXPECT_EQ(use.leaked, 0) << "request " << first << " of " << requests;
    }
  }
}

TEST(FailedAllocation, OfAResultIsReported) {
  const std::string text(100, 'x');
  for (const Scalar& value : {Scalar(2.0F), Scalar(text)}) {
    const Tensor input = *full(3, value, value.dtype());
    const View& in = input;
    for (const Make& make : makers(in, value)) {
      fail_each_request([&] { return make({}).status(); });
      fail_each_request([&] { return make({.memory = std::pmr::new_delete_resource()}).status(); });
    }
  }
}

TEST(FailedAllocation, OfAStringIsReported) {
  const std::string text(100, 'x');
  const std::initializer_list<std::string> texts{text, text};
  fail_each_request([&] { return Tensor::from(texts).status(); });
  fail_each_request([&] {
    std::array<std::string, 4> whole;
    std::array<std::string, 4> parts;
    TENON_TRY(fill(view(whole), text));
    return split_into({view(parts.data(), 1), view(&parts[1], 3)}, view(whole));
  });
}

TEST(FailedAllocation, OfAMessageIsReported) {
  fail_each_request([] { return full(1, 300, kUInt8).status(); });
  fail_each_request([] { return infer_pow({kInt8, 2}, {kInt8, 3}).status(); });
  fail_each_request([] { return View().flip(3).select(0, 0).status(); });
}

TEST(FailedAllocation, OfAnImpossibleSizeIsReported) {
  const int32_t one = 1;
  for (const int64_t count : {int64_t{1} << 56, INT64_MAX / 4}) {
    const View huge = *view(&one, {}).broadcast_to(count);
    const Status status = copy(huge).status();
    EXPECT_EQ(status.code(), Code::kOutOfMemory);
    EXPECT_NE(status.message().find(std::to_string(count)), std::string_view::npos) << status;
    EXPECT_EQ(pow(huge, huge).status().code(), Code::kOutOfMemory);
    EXPECT_EQ(full(count, 0, kInt32).status().code(), Code::kOutOfMemory);
  }
}

TEST(FailedAllocation, LeavesAThreadPoolThatWorks) {
  fail_each_request([] {
    ThreadPool pool(3);
    std::atomic<size_t> sum = 0;
    pool.run(
        100, [](void* state, size_t i) { *static_cast<decltype(sum)*>(state) += i; }, &sum);
    EXPECT_EQ(sum, 4950U);
    EXPECT_EQ(pool.status().ok(), pool.concurrency() == 3);
    return pool.concurrency() == 3 ? Status() : pool.status();
  });
}

}  // namespace
}  // namespace tenon::test
