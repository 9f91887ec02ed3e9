// Pins the route that each ordinary layout gets. Results are right whichever it is, so no other
// test would notice a layout that had fallen back to a slow one.
#include <gtest/gtest.h>

#include <string>

#include "cpu/move/join.h"
#include "cpu/move/shuffle.h"
#include "platform/sanitizers.h"
#include "support/workspace.h"

namespace tenon::test {
namespace {

using namespace detail;
using namespace detail::cpu;
using enum DType;

/// Routes are chosen from layouts alone, so these have no memory behind them.
View layout(DType dtype, const Shape& shape, const Sizes& strides = {}) {
  static constexpr std::byte kAnywhere{};
  return strides.empty() ? View(&kAnywhere, dtype, shape, {})
                         : *view(&kAnywhere, dtype, shape, strides);
}

std::string route_of(const View& out, const View& input, Stores stores = Stores::kInL1) {
  Route route;
  choose(route, CopyPlan(out.raw(), input.raw()), stores);
  return std::string(Text(route).view());
}

class Routes : public testing::Test {
 protected:
  // All that have vectors choose alike, except that AVX-512 may have wider shuffles.
  void SetUp() override {
    if (!force_isa("sse4").ok() && !force_isa("neon").ok()) GTEST_SKIP() << "needs vectors";
  }
};

TEST_F(Routes, OfCopies) {
  struct Row {
    const char* name;
    DType dtype;
    Shape shape;
    Sizes strides;
    const char* route;
  };
  // clang-format off
  for (const Row& row : std::initializer_list<Row>{
      {"dense", kFloat32, {64, 100}, {100, 1}, "run of 25600 B"},
      {"column shard", kFloat32, {64, 100}, {400, 1}, "cells of 1 x 64 x 400 B"},
      {"transposed", kFloat16, {64, 100}, {1, 64}, "transpose of 64 x 100 x 2 B"},
      {"tiny transposed", kFloat32, {4, 4}, {1, 4}, "cells of 4 x 4 x 4 B"},
      {"batch transposed", kFloat32, {3, 64, 32}, {2048, 1, 64}, "transpose of 64 x 32 x 4 B, 3 times"},
      {"pixels to planes", kUInt8, {3, 224, 224}, {1, 672, 3}, "transpose of 3 x 50176 x 1 B"},
      {"planes to pixels", kUInt8, {224, 224, 3}, {224, 1, 50176}, "transpose of 50176 x 3 x 1 B"},
      {"transposed pixels", kUInt8, {100, 100, 3}, {3, 300, 1}, "cells of 100 x 100 x 3 B, in blocks of 64"},
      {"permuted", kFloat32, {4, 4, 4, 4, 4, 4}, {1, 4, 16, 64, 256, 1024}, "listed transpose of 16 x 16 x 4 B, 16 times"},
      {"reversed", kUInt8, 4096, {-1}, "shuffle of 1 x 256 x 16 B"},
      {"BGR to RGB", kUInt8, {1000, 3}, {3, -1}, "shuffle of 1 x 199 x 15 B"},
      {"one channel", kUInt8, 1000, {3}, platform::kLoadsAreWatched ? "cells of 1 x 1000 x 1 B" : "shuffle of 1 x 62 x 16 B"},
      {"one column", kFloat32, 1000, {100}, "cells of 1 x 1000 x 4 B"},
      {"long broadcast", kFloat32, {10, 1000}, {1, 0}, "fill of 10 x 1000 x 4 B"},
      {"short broadcast", kFloat32, {1000, 20}, {1, 0}, "spread of 1000 x 20 x 4 B"},
      {"repeated row", kFloat32, {10, 1000}, {0, 1}, "cells of 1 x 10 x 4000 B"},
  }) {
    // clang-format on
    EXPECT_EQ(route_of(layout(row.dtype, row.shape), layout(row.dtype, row.shape, row.strides)),
              row.route)
        << row.name;
  }
}

TEST_F(Routes, OfLargeTransposes) {
  const auto route = [](int64_t side, Stores stores) {
    return route_of(layout(kFloat16, {side, side}), layout(kFloat16, {side, side}, {1, side}),
                    stores);
  };
  EXPECT_EQ(route(2112, Stores::kInL3), "transpose of 2112 x 2112 x 2 B");
  EXPECT_EQ(route(2048, Stores::kInL3), "staged transpose of 2048 x 2048 x 2 B");
  EXPECT_EQ(route(2049, Stores::kInL3), "staged transpose of 2049 x 2049 x 2 B");
  EXPECT_EQ(route(5000, Stores::kStreamed), "staged transpose of 5000 x 5000 x 2 B");
}

TEST(ScalarRoutes, UseNoVectorKernel) {
  force_isa("scalar").value();
  EXPECT_EQ(route_of(layout(kUInt8, {64, 64}), layout(kUInt8, {64, 64}, {1, 64})),
            "cells of 64 x 64 x 1 B");
  EXPECT_EQ(route_of(layout(kUInt8, 4096), layout(kUInt8, 4096, {-1})), "cells of 1 x 4096 x 1 B");
}

JoinOrder order_of(const Shape& whole, const std::vector<View>& parts, int axis,
                   Stores stores = Stores::kInL2) {
  const View out = layout(parts[0].dtype(), whole);
  const JoinPlan plan{.whole = out.raw(),
                      .parts = ViewList(parts).raw(),
                      .axis = axis,
                      .stacked = parts[0].shape().rank() < whole.rank(),
                      .dense_parts = parts[0].is_dense(),
                      .alike_parts = parts[0] == parts.back()};
  return JoinRoute(JoinMatrix(plan), stores).order;
}

TEST_F(Routes, OfJoins) {
  using enum JoinOrder;
  const auto floats = [](size_t count, const Shape& shape, const Sizes& strides = {}) {
    return std::vector(count, layout(kFloat32, shape, strides));
  };
  EXPECT_EQ(order_of({1000, 16}, floats(1000, 16), 0), kRows);
  EXPECT_EQ(order_of({64, 2000}, floats(2, {64, 1000}), 1), kRows);
  EXPECT_EQ(order_of({8192, 12}, floats(4, {8192, 3}), 1), kBlocks);
  EXPECT_EQ(order_of({8192, 80}, floats(4, {8192, 20}), 1), kBlocks);
  EXPECT_EQ(order_of({8192, 80}, floats(4, {8192, 20}), 1, Stores::kStreamed), kRows);
  EXPECT_EQ(order_of({8192, 4}, {layout(kUInt8, {8192, 3}), layout(kUInt8, {8192, 1})}, 1),
            kBlocks);
  EXPECT_EQ(order_of({512, 512, 3}, floats(3, {512, 512}), 2), kPlanes);
  EXPECT_EQ(order_of({8192, 8}, floats(4, {8192, 2}), 1), kPlanes);
  EXPECT_EQ(order_of({8192, 3}, floats(3, 8192, {2}), 1), kBlocks);
  EXPECT_EQ(order_of({3, 512, 512}, floats(3, {512, 512}, {1, 512}), 0), kParts);
}

TEST_F(Routes, OfPadding) {
  const auto order_for = [](const View& out, bool has_part_in_place = false) {
    PadPlan plan(out.raw(), {}, {}, Side::kEnd);
    plan.has_part_in_place = has_part_in_place;
    return choose(plan);
  };
  EXPECT_EQ(order_for(layout(kInt64, {64, 512})), PadOrder::kMargins);
  EXPECT_EQ(order_for(layout(kInt64, {64, 48})), PadOrder::kFillBlocks);
  EXPECT_EQ(order_for(layout(kInt64, {64, 48}), true), PadOrder::kMargins);
  EXPECT_EQ(order_for(layout(kInt64, {64, 512}, {1, 64})), PadOrder::kFillAll);
}

/// What AVX-512's masked kernels do, a byte at a time, so that any CPU can test their routes.
void shuffle_bytes(std::byte* to, const std::byte* from, const Grid& grid) {
  for (int64_t row = 0; row < grid.outer.count; ++row) {
    for (int64_t i = 0; i < grid.inner.count + (grid.tail != 0 ? 1 : 0); ++i) {
      const Shuffle::Masks& masks = i < grid.inner.count ? grid.shuffle.whole : grid.shuffle.tail;
      for (int64_t byte = 0; byte < 64; ++byte) {
        if ((masks.written >> byte & 1) == 0) continue;
        const uint8_t pick = grid.shuffle.picks[static_cast<size_t>(byte)];
        const bool is_loaded = (masks.read[pick / 64] >> pick % 64 & 1) != 0;
        to[row * grid.outer.to + i * grid.inner.to + byte] =
            is_loaded ? from[row * grid.outer.from + i * grid.inner.from + pick] : std::byte{0};
      }
    }
  }
}

TEST_F(Routes, OfMaskedShufflesCopyEveryByte) {
  const ShuffleKernels emulated{true, {shuffle_bytes, shuffle_bytes, shuffle_bytes, shuffle_bytes}};
  const Backend host{"",
                     {},
                     [](size_t bytes) { return ::operator new(bytes); },
                     [](void* memory) { ::operator delete(memory); },
                     [] {}};
  Random random(1);
  Workspace memory(host, {}, Placement::kMargins, random);
  int shuffled = 0;
  for (int round = 0; round < 2000; ++round, memory.clear()) {
    const DType dtype = random.pick(kDTypeOfEachSize);
    const Shape shape = random.dims(1 + random.below(4), 3000);
    if (shape.numel() < 2) continue;
    const MutableView out = memory.any_output(shape, dtype);
    const View input = memory.any_input(shape, dtype);
    const CopyPlan plan(out.raw(), input.raw());
    Route route{.grid = {.cell = plan.run}, .block = INT64_MAX};
    if (plan.loop.rank == 0 || !try_shuffle(route, plan, emulated)) continue;
    memory.expect(out, gather(input));
    run(route, plan.to, plan.from);
    ASSERT_EQ(memory.difference(), "") << Text(route).view();
    ++shuffled;
  }
  EXPECT_GT(shuffled, 20);
}

}  // namespace
}  // namespace tenon::test
