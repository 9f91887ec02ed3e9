#include <cmath>
#include <complex>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

struct Conversion {
  Scalar value;
  DType dtype;
  uint64_t bits = 0;
};

TEST_P(Fill, ConvertsTheValueOnce) {
  for (const auto& [value, dtype, bits] : std::initializer_list<Conversion>{
           {1, kBool, 1},
           {0.0, kBool, 0},
           {true, kFloat32, 0x3f800000},
           {255, kUInt8, 0xff},
           {-128.0, kInt8, 0x80},
           {-0.0, kUInt16, 0},
           {float16(7), kInt32, 7},
           {-5, kQInt8, 0xfb},
           {200, kQUInt8, 200},
           {qint32(-2), kInt16, 0xfffe},
           {-0x1p63, kInt64, 0x8000000000000000},
           {0x1p63, kUInt64, 0x8000000000000000},
           {UINT64_MAX, kUInt64, UINT64_MAX},
           {INT64_MAX, kInt64, INT64_MAX},
           {0x1p63L - 1, kInt64, INT64_MAX},
           {65519, kFloat16, 0x7bff},
           {-INFINITY, kFloat16, 0xfc00},
           {NAN, kFloat16, 0x7e00},
           {-HUGE_VALL, kFloat16, 0xfc00},
           {std::nanl(""), kFloat32, 0x7fc00000},
           {-0.0, kBFloat16, 0x8000},
           {2049, kFloat16, 0x6800},
           {2051, kFloat16, 0x6802},
           {0x1p-25, kFloat16, 0},
           {0x1.000001p-25, kFloat16, 1},
           {448, kFloat8E4M3FN, 0x7e},
           {464, kFloat8E4M3FN, 0x7e},
           {NAN, kFloat8E4M3FN, 0x7f},
           {INFINITY, kFloat8E5M2, 0x7c},
           {240, kFloat8E4M3FNUZ, 0x7f},
           {-0.0, kFloat8E5M2FNUZ, 0},
           {NAN, kFloat8E4M3B11FNUZ, 0x80},
           {1, kFloat8E8M0FNU, 0x7f},
           {float8_e8m0fnu(8), kInt8, 8},
           {1e-60, kFloat32, 0},
           {UINT64_MAX, kFloat32, 0x5f800000},
           {0.1F, kFloat64, 0x3fb99999a0000000},
           {2, kComplex64, 0x40000000},
           {std::complex(1.0, -2.0), kComplex64, 0xc00000003f800000},
           // Each of these is just past a tie, and would land on it if it were rounded twice.
           {1 + 0x1p-11 + 0x1p-40, kFloat16, 0x3c01},
           {1 + 0x1p-8 + 0x1p-40, kBFloat16, 0x3f81},
           {(int64_t{1} << 60) + (int64_t{1} << 36) + 1, kFloat32, 0x5d800001},
           {1 + 0x1p-24L + 0x1p-60L, kFloat32, 0x3f800001},
           // A signalling NaN that has the dtype already.
           {float16::from_bits(0xfc01), kFloat16, 0xfc01},
       }) {
    Bytes element = bytes_of({bits});
    element.resize(size_of(dtype));
    EXPECT_TRUE(gives(full(3, value, dtype, context), dtype, 3, reference::repeat(element, 3)))
        << value << " as " << dtype;
  }
}

TEST_P(Fill, RefusesAValueThatTheDTypeCannotHold) {
  for (const Conversion& each : std::initializer_list<Conversion>{
           {-1, kUInt8},
           {256, kUInt8},
           {300, kUInt8},
           {128, kInt8},
           {-129, kQInt8},
           {1.5, kInt32},
           {1e-300, kInt32},
           {2, kBool},
           {0.5, kBool},
           {NAN, kInt64},
           {INFINITY, kInt64},
           {0x1p63, kInt64},
           {UINT64_MAX, kInt64},
           {0x1p64, kUInt64},
           {-1, kUInt64},
           {65520, kFloat16},
           {1e5, kFloat16},
           {1e39, kFloat32},
           {1e39, kComplex64},
           {std::complex(0.0, 1e39), kComplex64},
           {1e400L, kFloat64},
           {248, kFloat8E4M3FNUZ},
           {0, kFloat8E8M0FNU},
           {-2, kFloat8E8M0FNU},
           {465, kFloat8E4M3FN},
           {INFINITY, kFloat8E4M3FN},
           {std::complex(1.0F, 2.0F), kFloat32},
           {"text", kInt32},
       }) {
    const std::string value = (testing::Message() << each.value).GetString();
    const Words words = {"f", value, name_of(each.dtype)};
    EXPECT_TRUE(refuses(fill(memory().dense(5, each.dtype), each.value, context), words));
    EXPECT_TRUE(refuses(full(0, each.value, each.dtype, context), words));
  }
}

TEST_P(Fill, KeepsTheSignOfZero) {
  EXPECT_TRUE(gives(full(65, -0.0, kFloat32, context), kFloat32, 65,
                    reference::repeat(bytes_of({0x80000000U}), 65)));
}

TEST_P(Fill, FollowsStrides) {
  const MutableView b = memory().of({1, 2, 3, 4, 5, 6});
  EXPECT_TRUE(writes(fill(*b.slice(0, 0, 6, 2), 0, context), b, bytes_of({0, 2, 0, 4, 0, 6})));
}

TEST_P(Fill, TellsZeroFromNegativeSizes) {
  EXPECT_TRUE(gives(full({3, 0, 2}, 1, kInt32, context), kInt32, {3, 0, 2}, {}));
  EXPECT_TRUE(refuses(full({-2, -3}, 1, kInt32, context), {"full", "[-2, -3]", "negative"}));
}

TEST_P(Fill, EmptyAllocatesAnyDType) {
  for (const DType dtype : kPlainDTypes) {
    Tensor tensor = *empty({2, 3}, dtype, context);
    EXPECT_EQ(tensor.shape(), Shape(2, 3));
    EXPECT_EQ(tensor.dtype(), dtype);
    EXPECT_TRUE(succeeds(fill(tensor, zero_bits(dtype), context)));
    EXPECT_EQ(download(tensor), Bytes(6 * size_of(dtype)));
  }
}

TEST_P(Fill, TakesDimsAndValueAsTensors) {
  const std::vector<int32_t> narrow_dims{2, 1, 3};
  const Sizes wide_dims{3, 99, 2};
  const View seven = memory().scalar(int16_t{7});
  const Bytes sevens = reference::repeat(gather(seven), 6);
  EXPECT_TRUE(gives(full(view(narrow_dims), seven, context), kInt16, {2, 1, 3}, sevens));
  EXPECT_TRUE(gives(full(*view(wide_dims).slice(0, 0, 3, 2).flip(0), seven, context), kInt16,
                    {2, 3}, sevens));
  EXPECT_TRUE(gives(full(view(wide_dims.data(), 0), seven, context), kInt16, {}, gather(seven)));

  const MutableView out = memory().transposed({2, 1, 3}, kInt16);
  EXPECT_TRUE(writes(full_into(out, view(narrow_dims), seven, context), out, sevens));
}

TEST_P(Fill, TakesTheFormsOfOldGraphs) {
  const int32_t two = 2;
  EXPECT_TRUE(gives(full(view(&two, {}), memory().of({1.5F}), context), 2, {1.5F, 1.5F}));
}

TEST_P(Fill, RefusesBadDimsAndValues) {
  const View one = memory().scalar(1);
  const Sizes dims{2, 3, -4, INT64_MAX, 2};
  const Sizes nine(9, 1);
  const View good = view(dims.data(), 2);
  const float real = 2;
  EXPECT_TRUE(refuses(full(view(dims.data(), 3), one, context), {"f", "-4"}));
  EXPECT_TRUE(refuses(full(view(dims.data() + 3, 2), one, context), {"f", "too many"}));
  EXPECT_TRUE(refuses(full(view(nine), one, context), {"f", "9", "8"}));
  EXPECT_TRUE(refuses(full(view(dims.data(), {1, 2}), one, context), {"f", "dims", "[1, 2]"}));
  EXPECT_TRUE(refuses(full(view(&real, 1), one, context), {"f", "dims", "float32"}));
  EXPECT_TRUE(refuses(full(good, memory().of({1, 2}), context), {"f", "value", "[2]"}));
  EXPECT_TRUE(refuses(full(good, memory().dense(0, kInt32), context), {"f", "value", "[0]"}));
  EXPECT_TRUE(refuses(full_into(memory().dense({3, 2}, kInt32), good, one, context),
                      {"f", "out", "[3, 2]", "[2, 3]"}));
  EXPECT_TRUE(refuses(full_into(memory().dense({2, 3}, kInt8), good, one, context),
                      {"f", "out", "int8", "int32"}));
}

}  // namespace
}  // namespace tenon::test
