// What a temporary gives out must outlive it. compile_errors/ has the uses that are refused.
#include <sstream>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

Result<Tensor> threes() { return full({2, 5}, 3, kInt32); }
Result<Tensor> refused() { return full(1, 300, kUInt8); }

template <class Range>
bool holds_its_items(const Range& range) {
  const auto* const item = reinterpret_cast<const std::byte*>(range.data());
  const auto* const self = reinterpret_cast<const std::byte*>(&range);
  return std::less_equal()(self, item) && std::less()(item, self + sizeof range);
}

TEST(Temporaries, AreArgumentsAndListItems) {
  const Tensor kept = *threes();
  EXPECT_EQ(*crc32c(*threes()), *crc32c(kept));
  const Tensor packed = *pack({kept, *pow(*threes(), 2), *kept.flip(0), threes().value()});
  EXPECT_EQ(packed.span<int32_t>()->subspan(9, 2)[1], 9);
  const int32_t one = 1;
  EXPECT_EQ(to_string(*pack({{&one, kInt32, {}, {}}, view(&one, {})})), "[1, 1]");
  std::ostringstream text;
  text << *full(2, 7, kInt8) << ' ' << refused().status().message();
  EXPECT_TRUE(text.str().starts_with("[7, 7] full: value 300"));
}

TEST(Temporaries, GiveAStatusAndAMessageThatLast) {
  static_assert(std::is_same_v<decltype(refused().status()), Status>);
  const Status& status = refused().status();
  const auto& message = refused().status().message();
  auto copied = threes().status().message();
  copied = message;
  const Result<Tensor> reuses_freed_memory = full(1, 299, kUInt8);
  EXPECT_TRUE(fails(status, {"full: value 300"}));
  EXPECT_EQ(message, status.message());
  EXPECT_EQ(copied, message);
  EXPECT_NE(copied.data(), message.data());

  // They mix with plain string views.
  copied = status.message();
  EXPECT_EQ(copied.data(), status.message().data());
  EXPECT_EQ(status.ok() ? "ok" : refused().status().message(), message);
  EXPECT_EQ(status.ok() ? status.message() : refused().status().message(), message);
}

TEST(Temporaries, GiveShapesAndStridesThatLast) {
  static_assert(std::is_same_v<decltype(threes().value().shape()), Shape>);
  static_assert(std::is_same_v<decltype(threes()->shape()), Shape>);
  const Tensor kept = *threes();
  const TensorType type{kInt32, {2, 5}};
  const auto lasts = [](const auto& range, const Sizes& expected) {
    return holds_its_items(range) && std::ranges::equal(range, expected);
  };
  EXPECT_TRUE(lasts(threes().value().shape().dims(), {2, 5}));
  EXPECT_TRUE(lasts(threes()->shape().dims(), {2, 5}));
  EXPECT_TRUE(lasts(threes()->strides(), {5, 1}));
  EXPECT_TRUE(lasts(kept.flip(0).value().strides(), {-5, 1}));
  EXPECT_TRUE(lasts(kept.permute({1, 0})->shape().dims(), {5, 2}));
  EXPECT_TRUE(lasts(broadcast({2, 1}, 5)->dims(), {2, 5}));
  EXPECT_TRUE(lasts(infer_pow(type, type).value().shape.dims(), {2, 5}));
  EXPECT_TRUE(lasts(infer_pow(type, type)->shape.dims(), {2, 5}));
  int64_t elements = 1;
  for (const int64_t size : threes().value().shape().dims()) elements *= size;
  EXPECT_EQ(elements, 10);
}

}  // namespace
}  // namespace tenon::test
