// Each of pow's kernels, and each way through them, must give the CPU's bits.
#include <cmath>
#include <cstdlib>
#include <optional>
#include <thread>

#include "cuda/arena.h"
#include "cuda/host_block.h"
#include "support/pow_samples.h"

namespace tenon::test {
namespace {

using namespace detail::cuda;
using enum DType;

constexpr int64_t kRoom = 400'000;

/// Random bits are nearly all extreme numbers, so this writes samples of every kind over them.
MutableView sampled(const MutableView& dense, const Context& where, bool exponents = false) {
  Random random(2);
  const PowSamples samples =
      pow_samples_everywhere(dense.dtype(), dense.shape().numel() / kPlaces + 1, random);
  const Bytes& bytes = exponents ? samples.exponents : samples.bases;
  copy_into(dense, View(bytes.data(), dense.dtype(), dense.shape(), Device()), where).value();
  return dense;
}

auto raising(DType dtype, int64_t count, std::optional<double> y, size_t skew = 0) {
  return [=](Arena& arena, const Context& where) {
    const MutableView x = sampled(arena.take(count, dtype), where);
    const MutableView out = arena.take(count, dtype, skew);
    if (y.has_value()) return pow_into(out, x, *y, where).value();
    pow_into(out, x, sampled(arena.take(count, dtype), where, true), where).value();
  };
}

TEST_P(Kernels, RaiseDenseFloatsOfAnyLength) {
  const auto check = [&]<class T, Reciprocal kReciprocal = Reciprocal::kPortable>(T /*type*/) {
    using Tensors = DensePowKernel<T, const std::byte*, kReciprocal>;
    using Scalar = DensePowKernel<T, ScalarExponent<typename Lane<T>::Value>, kReciprocal>;
    using Formula = DensePowKernel<T, Shortcut>;
    constexpr DType kType = dtype_of<T>;
    constexpr int64_t kBlock = Scalar::kBlockBytes / sizeof(T);
    for (const int64_t count : {int64_t{1}, int64_t{9}, kBlock - 1, kBlock, kBlock + 1035}) {
      SCOPED_TRACE(testing::Message() << kType << ", " << count);
      EXPECT_TRUE(agrees_using<Tensors>(kRoom, raising(kType, count, {})));
      EXPECT_TRUE(agrees_using<Scalar>(kRoom, raising(kType, count, 2.25)));
      EXPECT_TRUE(agrees_using<Formula>(kRoom, raising(kType, count, 3)));
    }
    using AnyLayout = PowKernel<T, kReciprocal>;
    EXPECT_TRUE(agrees_using<AnyLayout>(kRoom, raising(kType, 1000, 2.25, sizeof(T))));
  };
  check(float16());
  check(bfloat16());
  check.operator()<double, Reciprocal::kQuick>(double{});
  check.operator()<float, Reciprocal::kQuick>(float{});
}

TEST_P(Kernels, RaiseEveryKindOfBaseToAScalar) {
  for (const DType dtype : {kFloat16, kBFloat16, kFloat32, kFloat64}) {
    std::vector<double> exponents = special_values(dtype);
    exponents.insert(exponents.end(), kShortcutExponents.begin(), kShortcutExponents.end());
    exponents.insert(exponents.end(), {2.2, -2.2, 5, -5, 6, 0.01, 300, -1001});
    for (const double y : exponents) {
      EXPECT_TRUE(agrees(40'000, raising(dtype, 2200, y))) << dtype << " ^ " << y;
    }
  }
}

TEST_P(Kernels, RaiseBasesAtTheEdgeOfTheCommonRange) {
  const auto check = [&]<class T>(T y) {
    const ScalarExponent<T> exponent(y);
    std::vector<T> bases;
    for (const T edge : {exponent.least, exponent.most, -exponent.least, -exponent.most}) {
      // Whole vectors of each, so that no other lane sends them the long way.
      for (const T x : {std::nextafter(edge, T{0}), edge, std::nextafter(edge, 2 * edge)}) {
        bases.insert(bases.end(), 4, x);
      }
    }
    EXPECT_EQ(*crc32c(*pow(upload(bases), y, context), context), *crc32c(*pow(view(bases), y)))
        << y;
  };
  for (const double y : {0.3, 1.0, 2.2, -7.0, 1e3, 1e7, -1e9, 1e17, 1e30}) {
    check(y);
    check(static_cast<float>(y));
  }
}

TEST_F(OnHost, AGpuNewerThanThoseKnownGetsThePortableReciprocal) {
  Tensor tensor = upload(std::vector<float>{4, 9});
  runtime.major_version = 13;
  pow_into(tensor, tensor, 1.5, context).value();
  EXPECT_EQ((stream.launches_of<DensePowKernel<float, ScalarExponent<float>>>()), 1);
  EXPECT_THAT(download<float>(tensor), testing::ElementsAre(8, 27));
}

TEST_P(Kernels, RaiseBroadcastAndTransposedInputs) {
  for (const DType dtype : {kUInt8, kFloat16, kFloat32, kFloat64}) {
    for (const Shape& shape : {Shape(2, 301, 3), Shape(1, 15, 130), Shape(1, 16, 128),
                               Shape(3, 33, 67), Shape(17, 2, 259), Shape(1, 70, 31)}) {
      const auto calls = [&](Arena& arena, const Context& where) {
        const auto take = [&](const Shape& sizes, bool exponents) {
          return sampled(arena.take(sizes, dtype), where, exponents);
        };
        const auto turned = [&](bool exponents) {
          return *take({shape[2], shape[1], shape[0]}, exponents).permute({2, 1, 0});
        };
        pow_into(arena.take(shape, dtype), take(shape, false), take(shape[2], true), where).value();
        pow_into(arena.take(shape, dtype), take(shape, false), turned(true), where).value();
        const MutableView base = *take({shape[0], shape[2], shape[1]}, false).permute({0, 2, 1});
        pow_into(arena.take(shape, dtype), base, 5, where).value();
      };
      EXPECT_TRUE(agrees(2 * kRoom, calls)) << dtype << shape;
    }
  }
}

/// Compares every base to every `step`th exponent with the CPU, by checksum.
class HalfPairs : public Cuda {
 protected:
  void compare(DType dtype, int64_t step) {
    constexpr int64_t kCount = 65'536;
    std::vector<uint16_t> bits(kCount);
    std::iota(bits.begin(), bits.end(), uint16_t{0});
    const View all(bits.data(), dtype, kCount, Device());
    const View exponents = *all.slice(0, step / 2, kCount, step);
    const int64_t batch = std::min<int64_t>(exponents.shape()[0], 1024);
    const Shape shape(batch, kCount);
    const Tensor x = *copy(*all.broadcast_to(shape), context);
    Tensor expected = *empty(shape, dtype);
    for (int64_t first = 0; first < exponents.shape()[0]; first += batch) {
      const View column = *exponents.slice(0, first, first + batch).unsqueeze(1);
      pow_into(expected, all, column, {.executor = &pool_}).value();
      const Tensor y = *copy(*column.broadcast_to(shape), context);
      ASSERT_EQ(*crc32c(*pow(x, y, context), context), *crc32c(expected, {.executor = &pool_}))
          << dtype << ", from exponent " << first * step;
    }
  }

 private:
  ThreadPool pool_{static_cast<int>(std::thread::hardware_concurrency())};
};

TEST_P(HalfPairs, HaveTheCpusBits) {
  for (const DType dtype : {kFloat16, kBFloat16}) {
    if (GetParam().backend.name == "gpu") {
      compare(dtype, 1);
      continue;
    }
    // The host launcher is too slow for all of them, but it errs as far as any GPU may.
    for (const RoughError error : {RoughError{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      rough_error = error;
      compare(dtype, std::getenv("TENON_TEST_HUGE") != nullptr ? 67 : 2111);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, HalfPairs, testing::Values(host_launcher_target(), gpu_target()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tenon::test
