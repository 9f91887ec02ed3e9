// The points where the backend changes kernel, width or launch. The CPU gives the right answers.
#include "cuda/arena.h"
#include "support/reference.h"

namespace tenon::test {
namespace {

TEST_P(Kernels, RealignARunBetweenAnyTwoAddresses) {
  for (size_t to = 0; to < 16; ++to) {
    for (const int64_t length : {255, 256, 301}) {
      EXPECT_TRUE(agrees(50'000,
                         [&](Arena& arena, const Context& where) {
                           for (size_t from = 0; from < 16; ++from) {
                             const MutableView out = arena.take({3, length + 2}, DType::kUInt8, to);
                             const MutableView rows = arena.take({3, length}, DType::kUInt8, from);
                             copy_into(*out.slice(1, 0, length), rows, where).value();
                           }
                         }))
          << to << ", " << length;
    }
  }
}

TEST_P(Kernels, RepeatAnElementThatIsOnTheDevice) {
  for (const DType dtype : kDTypeOfEachSize) {
    for (const size_t skew : {0U, 1U, 6U}) {
      EXPECT_TRUE(agrees(
          50'000,
          [&](Arena& arena, const Context& where) {
            const auto repeat = [&](const MutableView& out, const Shape& shape) {
              copy_into(out, *arena.take(shape, dtype, skew).broadcast_to(out.shape()), where)
                  .value();
            };
            repeat(arena.take(1101, dtype, skew), {});
            repeat(*arena.take({9, 7}, dtype, skew).slice(1, 1, 6), {});
            repeat(arena.take({301, 2}, dtype, skew), 2);
            repeat(arena.take({101, 3}, dtype, skew), 3);
          }))
          << dtype << ", " << skew;
    }
  }
}

TEST_P(Kernels, TransposeTilesOfEveryShape) {
  for (const DType dtype : kDTypeOfEachSize) {
    for (const Shape& shape : {Shape(1, 64, 64), Shape(1, 65, 129), Shape(1, 2, 4099),
                               Shape(1, 4099, 2), Shape(2, 3, 1401), Shape(7, 37, 17)}) {
      const int64_t bytes = 3 * (shape.numel() + 64) * static_cast<int64_t>(size_of(dtype));
      EXPECT_TRUE(
          agrees(bytes,
                 [&](Arena& arena, const Context& where) {
                   const MutableView turned =
                       *arena.take({shape[0], shape[2], shape[1]}, dtype).permute({0, 2, 1});
                   copy_into(arena.take(shape, dtype), turned, where).value();
                   copy_into(turned, *arena.take(shape, dtype).flip(1).flip(2), where).value();
                 }))
          << dtype << shape;
    }
  }
}

TEST_P(Kernels, InterleaveIntoAWholeWithGaps) {
  for (const DType dtype : kDTypeOfEachSize) {
    for (const int64_t planes : {3, 4, 131}) {
      const int64_t bytes = 1500 * planes * static_cast<int64_t>(size_of(dtype));
      EXPECT_TRUE(
          agrees(bytes,
                 [&](Arena& arena, const Context& where) {
                   std::vector<MutableView> parts(static_cast<size_t>(planes));
                   for (MutableView& part : parts) part = arena.take({7, 41}, dtype);
                   const MutableView padded = arena.take({7, 44, planes}, dtype);
                   pack_into(*padded.slice(1, 0, 41), parts, -1, where).value();
                   const MutableView wider = arena.take({7, 41, planes + 1}, dtype);
                   unpack_into(parts, *wider.slice(2, 1, planes + 1).flip(0), -1, where).value();
                 }))
          << dtype << ", " << planes;
    }
  }
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::Values(host_launcher_target(), gpu_target()),
                         testing::PrintToStringParamName());

}  // namespace tenon::test
