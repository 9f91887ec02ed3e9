// Bad input gets a message that names the operator, the argument and the values, and no writes.
#include <climits>

#include "support/calls.h"
#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

/// Views that no operator may take, each with a word of the reason.
std::vector<std::pair<MutableView, std::string_view>> spoilt(const MutableView& good) {
  const Device elsewhere{Device::kCuda, good.device().index + 1};
  return {
      {{nullptr, good.dtype(), good.shape(), good.device()}, "null"},
      {{good.data(), good.dtype(), {2, -3}, good.device()}, "negative"},
      {{good.data(), good.dtype(), Sizes(9, 1), good.device()}, "rank 9"},
      {{good.data(), good.dtype(), {INT64_MAX, 2}, good.device()}, "too many"},
      {{good.data(), good.dtype(), INT64_MAX / 2, good.device()}, "bytes"},
      {{good.data(), static_cast<DType>(200), good.shape(), good.device()}, "200"},
      {{good.data(), good.dtype(), good.shape(), elsewhere}, "cuda:"},
  };
}

TEST_P(Refusals, OfViewsThatCannotBeUsed) {
  for (const Call& call : calls(2, 3)) {
    const MutableView out = memory().dense(call.out, kUInt32);
    const MutableView input = memory().dense(call.input, kUInt32);
    for (const auto& [bad, reason] : spoilt(input)) {
      EXPECT_TRUE(refuses(call.run(out, bad, context), {call.name, reason}));
    }
    for (const auto& [bad, reason] : spoilt(out)) {
      EXPECT_TRUE(refuses(call.run(bad, input, context), {call.name, reason}));
      EXPECT_TRUE(refuses(fill(bad, 0, context), {"fill", "out", reason}));
    }
    EXPECT_TRUE(succeeds(call.run(out, input, context)));
    memory().clear();
  }
}

TEST_P(Refusals, OfViewsByTheAllocatingForms) {
  const MutableView good = memory().dense({}, kUInt32);
  for (const auto& [bad, reason] : spoilt(good)) {
    EXPECT_TRUE(refuses(copy(bad, context), {"copy", "input", reason}));
    EXPECT_TRUE(refuses(crc32c(bad, context), {"crc32c", "input", reason}));
    EXPECT_TRUE(refuses(pow(bad, good, context), {"pow", "base", reason}));
    EXPECT_TRUE(refuses(pow(good, bad, context), {"pow", "exponent", reason}));
    EXPECT_TRUE(refuses(pack({good, bad}, 0, context), {"pack", "inputs[1]", reason}));
    EXPECT_TRUE(refuses(pack_padded({good, bad}, 0, context), {"pack", "inputs[1]", reason}));
    EXPECT_TRUE(refuses(full(bad, good, context), {"full", "dims", reason}));
  }
}

TEST_P(Refusals, OfAnOutputOfTheWrongType) {
  for (const Call& call : calls(2, 3)) {
    const View input = memory().dense(call.input, kUInt32);
    EXPECT_TRUE(refuses(call.run(memory().dense(call.out, kInt32), input, context),
                        {call.name, "out", " int32", "uint32"}));
    if (call.name == "full") continue;
    const MutableView longer = *memory().dense(call.out, kUInt32).unsqueeze(0);
    EXPECT_TRUE(
        refuses(call.run(longer, input, context), {call.name, "out", to_string(longer.shape())}));
  }
}

TEST_P(Refusals, OfABroadcastOutput) {
  for (const Call& call : calls(2, 3)) {
    if (call.out.numel() == 1) continue;
    const MutableView out = memory().strided(call.out, kUInt32, Sizes(call.out.dims().size(), 0));
    EXPECT_TRUE(refuses(call.run(out, memory().dense(call.input, kUInt32), context),
                        {call.name, "out", "overlap"}));
    EXPECT_TRUE(refuses(fill(out, 1, context), {"fill", "out", "overlap"}));
  }
}

TEST_P(Refusals, OfAnOutputThatOverlapsAnInput) {
  const MutableView arena = memory().dense(32, kUInt32);
  for (const Call& call : calls(2, 3)) {
    if (call.name == "copy") continue;  // For which that is a shift.
    // One of the two starts an element after the other, and so inside it.
    const int64_t shift = call.input.numel() > 1 ? 1 : 0;
    const MutableView out = *arena.slice(0, shift, shift + call.out.numel()).reshape(call.out);
    const View input =
        *arena.slice(0, 1 - shift, 1 - shift + call.input.numel()).reshape(call.input);
    EXPECT_TRUE(refuses(call.run(out, input, context), {call.name, "overlap"}));
  }
  const MutableView square = *arena.slice(0, 0, 9).reshape({3, 3});
  EXPECT_TRUE(refuses(copy_into(square, *square.permute({1, 0}), context), {"copy", "overlap"}));
  EXPECT_TRUE(refuses(pow_into(square, square, *square.select(0, 0), context),
                      {"pow", "overlap", "exponent"}));
  EXPECT_TRUE(
      refuses(pow_into(square, *square.permute({1, 0}), 2, context), {"pow", "overlap", "base"}));
}

TEST_P(Refusals, OfJoinsThatDoNotFit) {
  const MutableView a = memory().dense({3, 5}, kInt8);
  const MutableView b = memory().dense({3, 4}, kInt8);
  const MutableView whole = memory().dense({3, 8}, kInt8);
  EXPECT_EQ(pack({a, a, b}, 0, context).status().message(),
            "pack: inputs[2] has shape [3, 4], but inputs[0] has [3, 5]");
  EXPECT_TRUE(refuses(concat({a, b}, 0, context), {"concat", "inputs[1]", "[3, 4]", "[3, 5]"}));
  EXPECT_TRUE(refuses(concat({a, memory().dense({3, 5}, kQInt8)}, 0, context),
                      {"concat", "inputs[1]", "qint8", " int8"}));
  EXPECT_TRUE(refuses(split_into({a, b}, whole, 1, context), {"split", "9", "8"}));
  EXPECT_TRUE(
      refuses(unpack_into({b}, *whole.reshape({2, 3, 4}), 0, context), {"unpack", "[2, 3, 4]"}));
  EXPECT_TRUE(refuses(copy_into(a, *a.select(0, 0), context), {"copy", "[3, 5]", "[5]"}));
  for (const int axis : {3, -4, INT_MAX, INT_MIN}) {
    const std::string named = "axis " + std::to_string(axis);
    EXPECT_TRUE(refuses(pack({a}, axis, context), {"pack", named, "[-3, 2]"}));
    EXPECT_TRUE(refuses(concat({a}, axis, context), {"concat", named, "[-2, 1]"}));
    EXPECT_TRUE(refuses(unpack_into({a}, whole, axis, context), {"unpack", named}));
    EXPECT_TRUE(refuses(split_into({a}, whole, axis, context), {"split", named}));
  }
}

TEST_P(Refusals, OfEmptyLists) {
  const std::vector<MutableView> none;
  const MutableView empty = memory().dense(0, kInt8);
  EXPECT_TRUE(refuses(pack(none, 0, context), {"pack", "inputs"}));
  EXPECT_TRUE(refuses(concat_into(empty, none, 0, context), {"concat", "inputs"}));
  EXPECT_TRUE(refuses(pack_padded(none, 0, context), {"pack_padded", "inputs"}));
  EXPECT_TRUE(refuses(pack_padded_into(empty, none, 0, context), {"pack_padded", "inputs"}));
  EXPECT_TRUE(refuses(unpack_into(none, empty, 0, context), {"unpack", "outs"}));
  EXPECT_TRUE(refuses(split_into(none, empty, 0, context), {"split", "outs"}));
}

TEST_P(Refusals, OfResultsThatCannotExist) {
  const View one = memory().scalar(int8_t{1});
  const View rank8 = *one.broadcast_to(Sizes(8, 1));
  EXPECT_TRUE(refuses(pack({rank8}, 0, context), {"pack", "rank 9"}));
  EXPECT_TRUE(refuses(pack_padded({rank8}, 0, context), {"pack_padded", "rank 9"}));
  EXPECT_TRUE(refuses(empty(Sizes(9, 1), kInt8, context), {"empty", "rank 9"}));
  EXPECT_TRUE(refuses(full(INT64_MAX, 0, kInt16, context), {"full", "bytes"}));
  EXPECT_TRUE(refuses(full(1, 0, static_cast<DType>(200), context), {"full", "200"}));

  const View half = *one.broadcast_to(1LL << 62);
  const View hollow = memory().dense({0, 1LL << 62}, kInt8);
  const View tall = *one.broadcast_to({1LL << 32, 1});
  const View wide = *one.broadcast_to({1, 1LL << 32});
  EXPECT_TRUE(refuses(pack({half, half}, 0, context), {"pack", "2^63"}));
  EXPECT_TRUE(refuses(concat({half, half, half, half}, 0, context), {"concat", "2^63"}));
  EXPECT_TRUE(refuses(concat({hollow, hollow}, 1, context), {"concat", "2^63"}));
  EXPECT_TRUE(refuses(pack_padded({tall, wide}, 0, context), {"pack_padded", "2^63"}));
  EXPECT_TRUE(refuses(pow(tall, wide, context), {"pow", "2^63"}));
}

TEST_P(Refusals, NeverIncludeEmptyTensorsWithHugeAxes) {
  const MutableView hollow =
      *view(nullptr, kInt32, {1LL << 60, 0}, {INT64_MIN, INT64_MAX}, context.device);
  EXPECT_TRUE(succeeds(fill(hollow, 1, context)));
  EXPECT_TRUE(succeeds(copy_into(hollow, hollow, context)));
  EXPECT_TRUE(succeeds(pow(hollow, hollow, context)));
  EXPECT_TRUE(succeeds(pack({hollow, hollow}, 1, context)));
  EXPECT_TRUE(succeeds(concat({hollow, hollow}, 1, context)));
  EXPECT_TRUE(succeeds(split_into({hollow, hollow}, hollow, 1, context)));
  EXPECT_TRUE(succeeds(pack_padded({hollow, hollow}, 1, context)));
  EXPECT_EQ(*crc32c(hollow, context), 0U);
}

TEST_P(Refusals, OfStringsThatCannotBeRead) {
  std::array<std::string, 2> texts;
  const View odd(reinterpret_cast<std::byte*>(texts.data()) + 1, kString, 1, context.device);
  EXPECT_TRUE(context.device == Device()
                  ? refuses(crc32c(odd, context), {"crc32c", "misaligned"})
                  : refuses(crc32c(odd, context), {"crc32c", "string"}, Code::kUnsupported));
}

TEST(Context, ThatOnlyNamesADeviceIsRefused) {
  EXPECT_TRUE(fails(full(1, 0, kInt8, {.device = {Device::kCuda}}), {"full", "cuda::context"}));
}

}  // namespace
}  // namespace tenon::test
