// The header-only core, apart from views.
#include <cmath>
#include <complex>
#include <memory>

#include "support/suite.h"

namespace tenon::test {
namespace {

using enum DType;

template <class T>
std::string printed(const T& value) {
  std::ostringstream stream;
  stream << value;
  return stream.str();
}

TEST(Status, HoldsACodeAndAMessage) {
  static_assert(sizeof(Status) == sizeof(void*));
  EXPECT_TRUE(Status());
  EXPECT_EQ(Status().message(), "");
  EXPECT_EQ(Status(Code::kOk, "ignored"), Status());
  EXPECT_EQ(printed(Status()), "ok");

  const Status failed(Code::kUnsupported, std::string("no"));
  EXPECT_FALSE(failed);
  EXPECT_EQ(failed.code(), Code::kUnsupported);
  EXPECT_EQ(printed(failed), "no");
  EXPECT_NE(failed, Status(Code::kDeviceError, "no"));
  EXPECT_NE(failed, Status(Code::kUnsupported, "not"));
  Status other;
  other = failed;
  EXPECT_EQ(Status(std::move(other)), failed);
}

TEST(Status, ValueThrowsTheFailure) {
  EXPECT_NO_THROW(Status().value());
  const Status failed(Code::kDeviceError, "lost");
  try {
    failed.value();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "lost");
    EXPECT_EQ(error.status(), failed);
  }
}

TEST(Result, OwnsItsValueOnce) {
  const auto shared = std::make_shared<int>(7);
  using Shared = Result<std::shared_ptr<int>>;
  Shared first = shared;
  Shared second = first;
  EXPECT_EQ(shared.use_count(), 3);
  EXPECT_EQ(**second, 7);
  second = Status(Code::kUnsupported, "gone");
  EXPECT_EQ(shared.use_count(), 2);
  EXPECT_TRUE(fails(second, {"gone"}, Code::kUnsupported));
  EXPECT_THROW(second.value(), Error);
  EXPECT_THROW(*second, Error);
  EXPECT_THROW(second->reset(), Error);
  second = std::move(first);
  EXPECT_EQ(shared.use_count(), 2);
  EXPECT_EQ(std::move(second).value(), shared);
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(Result, IsNeverASuccessWithoutAValue) { EXPECT_FALSE(Result<int>(Status())); }

TEST(Result, ComparesValuesOrFailures) {
  const Result<int> failed = Status(Code::kUnsupported, "no");
  EXPECT_TRUE(Result<int>(1) == Result<int>(1));
  EXPECT_FALSE(Result<int>(1) == Result<int>(2));
  EXPECT_FALSE(Result<int>(1) == failed);
  EXPECT_TRUE(failed == Result<int>(failed.status()));
}

TEST(Result, TryReturnsTheFirstFailure) {
  const auto twice = [](const Status& status, const Result<int>& number) -> Result<int> {
    TENON_TRY(status);
    TENON_TRY(number);
    return 2 * *number;
  };
  EXPECT_EQ(*twice({}, 4), 8);
  EXPECT_TRUE(fails(twice({}, Status(Code::kInvalidArgument, "b")), {"b"}));
  EXPECT_TRUE(fails(twice({Code::kInvalidArgument, "a"}, Status(Code::kUnsupported, "b")), {"a"}));
}

TEST(DType, MatchesTheCppTypes) {
  const auto expect = []<class T>(const T&, DType dtype, std::string_view name) {
    EXPECT_EQ(std::tuple(dtype_of<const T>, sizeof(T), name),
              std::tuple(dtype, size_of(dtype), name_of(dtype)));
  };
  expect(bool(), kBool, "bool");
  expect(int8_t(), kInt8, "int8");
  expect(std::byte(), kUInt8, "uint8");
  expect(int16_t(), kInt16, "int16");
  expect(uint16_t(), kUInt16, "uint16");
  expect(0, kInt32, "int32");
  expect(0U, kUInt32, "uint32");
  expect(0LL, kInt64, "int64");
  expect(size_t(), kUInt64, "uint64");
  expect(float8_e4m3fn(), kFloat8E4M3FN, "float8_e4m3fn");
  expect(float8_e5m2(), kFloat8E5M2, "float8_e5m2");
  expect(float8_e3m4(), kFloat8E3M4, "float8_e3m4");
  expect(float8_e4m3(), kFloat8E4M3, "float8_e4m3");
  expect(float8_e4m3b11fnuz(), kFloat8E4M3B11FNUZ, "float8_e4m3b11fnuz");
  expect(float8_e4m3fnuz(), kFloat8E4M3FNUZ, "float8_e4m3fnuz");
  expect(float8_e5m2fnuz(), kFloat8E5M2FNUZ, "float8_e5m2fnuz");
  expect(float8_e8m0fnu(), kFloat8E8M0FNU, "float8_e8m0fnu");
  expect(float16(), kFloat16, "float16");
  expect(bfloat16(), kBFloat16, "bfloat16");
  expect(0.0F, kFloat32, "float32");
  expect(0.0, kFloat64, "float64");
  expect(std::complex<float>(), kComplex64, "complex64");
  expect(std::complex<double>(), kComplex128, "complex128");
  expect(qint8(), kQInt8, "qint8");
  expect(quint8(), kQUInt8, "quint8");
  expect(qint32(), kQInt32, "qint32");
  expect(std::string(), kString, "string");
  static_assert(!Element<long double> && !Element<void*>);
  EXPECT_EQ(printed(static_cast<DType>(99)), "unknown (99)");
}

/// Checks every finite number of a small float, and the rounding on both sides of every tie.
template <class T>
void check_small_float(int mantissa_bits, int bias, unsigned first_not_finite) {
  using Bits = decltype(T::bits);
  constexpr unsigned kSign = 1U << (8 * sizeof(T) - 1);
  const auto value_of = [&](unsigned bits) {
    const unsigned octave = bits >> mantissa_bits;
    const double fraction = std::ldexp(bits - (octave << mantissa_bits), -mantissa_bits);
    return octave == 0 ? std::ldexp(fraction, 1 - bias)
                       : std::ldexp(1 + fraction, static_cast<int>(octave) - bias);
  };
  for (unsigned bits = 0; bits < first_not_finite; ++bits) {
    const double value = value_of(bits);
    const double tie = (value + value_of(bits + 1)) / 2;
    ASSERT_TRUE(static_cast<float>(T::from_bits(static_cast<Bits>(bits))) == value &&
                T(value).bits == bits &&
                T(-value).bits == (bits == 0 && first_not_finite == kSign ? 0 : bits | kSign) &&
                T(std::nextafter(tie, 0)).bits == bits && T(tie).bits == bits + bits % 2 &&
                T(std::nextafter(tie, INFINITY)).bits == bits + 1)
        << dtype_of<T> << " " << bits;
  }
  EXPECT_EQ(T(1e300).bits, first_not_finite);
  EXPECT_TRUE(std::isnan(static_cast<float>(T(NAN))));
  EXPECT_TRUE(T(0.0) == T(-0.0) && T(NAN) != T(NAN) && T(1) != T(2));
}

TEST(SmallFloat, RoundsToNearestEven) {
  check_small_float<float16>(10, 15, 0x7c00);
  check_small_float<bfloat16>(7, 127, 0x7f80);
  check_small_float<float8_e5m2>(2, 15, 0x7c);
  check_small_float<float8_e4m3fn>(3, 7, 0x7f);
  check_small_float<float8_e3m4>(4, 3, 0x70);
  check_small_float<float8_e4m3>(3, 7, 0x78);
  check_small_float<float8_e4m3b11fnuz>(3, 11, 0x80);
  check_small_float<float8_e4m3fnuz>(3, 8, 0x80);
  check_small_float<float8_e5m2fnuz>(2, 16, 0x80);
  EXPECT_EQ(static_cast<float>(float16(-INFINITY)), -INFINITY);
}

TEST(SmallFloat, OfAnExponentAloneIsAPowerOfTwo) {
  for (int bits = 0; bits < 255; ++bits) {
    const double value = std::ldexp(1, bits - 127);
    EXPECT_EQ(static_cast<float>(float8_e8m0fnu::from_bits(static_cast<uint8_t>(bits))), value);
    EXPECT_EQ(float8_e8m0fnu(std::nextafter(1.5 * value, 0)).bits, bits);
    EXPECT_EQ(float8_e8m0fnu(1.5 * value).bits, bits + 1);
  }
  EXPECT_EQ(float8_e8m0fnu(1e-300).bits, 0);
  for (const double lacking : {0.0, -1.0, HUGE_VAL}) EXPECT_EQ(float8_e8m0fnu(lacking).bits, 255);
}

TEST(Shape, DescribesItself) {
  constexpr Shape kShape(2, 3U, int64_t{4});
  static_assert(kShape.rank() == 3 && kShape.numel() == 24 && kShape[0] == 2 && kShape[-1] == 4);
  static_assert(Shape().rank() == 0 && Shape().numel() == 1 && Shape(5, 0).numel() == 0);
  EXPECT_EQ(Shape(std::vector{2, 3, 4}), kShape);
  EXPECT_NE(Shape(2, 3), Shape(2, 3, 1));
  EXPECT_EQ(to_string(kShape), "[2, 3, 4]");
  EXPECT_EQ(to_string(Shape()), "[]");
  EXPECT_EQ(*byte_size(kShape, kComplex64), 192U);
}

TEST(Shape, IsRefusedWhenItCannotExist) {
  const auto bytes = [](const Shape& shape) { return byte_size(shape, kInt8); };
  EXPECT_EQ(*bytes(INT64_MAX), size_t{INT64_MAX});
  EXPECT_TRUE(fails(bytes({0, -1}), {"byte_size", "[0, -1]", "negative"}));
  EXPECT_TRUE(fails(bytes(INT64_MIN), {"byte_size", "negative"}));
  EXPECT_TRUE(fails(bytes(UINT64_MAX), {"byte_size", "too many"}));
  EXPECT_TRUE(fails(bytes({1LL << 32, 1LL << 32}), {"byte_size", "too many"}));
  EXPECT_TRUE(fails(bytes(Sizes(9, 1)), {"byte_size", "rank 9", "8"}));
  EXPECT_TRUE(fails(byte_size(1LL << 61, kFloat32), {"byte_size", "float32", "bytes"}));
  EXPECT_TRUE(fails(byte_size(1, detail::kNoDType), {"byte_size", "dtype"}));
}

TEST(Shape, Broadcasts) {
  EXPECT_EQ(*broadcast({5, 1, 3}, {4, 1}), Shape(5, 4, 3));
  EXPECT_EQ(*broadcast({}, {0, 1}), Shape(0, 1));
  EXPECT_EQ(*broadcast({0, 1}, {1, 3}), Shape(0, 3));
  EXPECT_TRUE(fails(broadcast(0, 2), {"broadcast", "[0]", "[2]"}));
  EXPECT_TRUE(fails(broadcast(-1, 2), {"broadcast", "negative"}));
  EXPECT_TRUE(fails(broadcast(2, -1), {"broadcast", "negative"}));
  EXPECT_TRUE(fails(broadcast({1LL << 32, 1}, 1LL << 32), {"broadcast", "too many"}));
}

TEST(PartialShape, TellsUnknownFromBad) {
  EXPECT_EQ(to_string(PartialShape(2, kUnknown)), "[2, ?]");
  EXPECT_EQ(to_string(PartialShape::unknown_rank()), "*");
  EXPECT_EQ(PartialShape(Sizes{2, kUnknown}), PartialShape(2, kUnknown));
  EXPECT_NE(PartialShape(), PartialShape::unknown_rank());
  EXPECT_FALSE(PartialShape(Shape(-1)).ok());
  EXPECT_FALSE(PartialShape(-2).ok());
  EXPECT_FALSE(PartialShape(UINT64_MAX).ok());
  EXPECT_FALSE(PartialShape(std::vector{UINT64_MAX}).ok());
  EXPECT_FALSE(PartialShape(Sizes(9, kUnknown)).ok());
  EXPECT_EQ(printed(TensorType{kFloat32, {2, kUnknown}}), "float32[2, ?]");
}

TEST(Scalar, PrintsInItsShortestForm) {
  for (const auto& [scalar, text] :
       std::initializer_list<std::pair<Scalar, std::string>>{{true, "true"},
                                                             {int8_t{-5}, "-5"},
                                                             {uint16_t{65535}, "65535"},
                                                             {4'000'000'000U, "4000000000"},
                                                             {UINT64_MAX, "18446744073709551615"},
                                                             {quint8(200), "200"},
                                                             {0.1F, "0.1"},
                                                             {0.1, "0.1"},
                                                             {0.1L, "0.1"},
                                                             {-0.0, "-0"},
                                                             {bfloat16(1.5), "1.5"},
                                                             {float8_e4m3fn(448), "448"},
                                                             {float8_e5m2(-INFINITY), "-inf"},
                                                             {std::complex(1.0F, -2.0F), "1-2j"},
                                                             {std::complex(0.5, 2.0), "0.5+2j"},
                                                             {"hi", "\"hi\""}}) {
    EXPECT_EQ(printed(scalar), text);
  }
  EXPECT_LT(printed(Scalar(std::string(5000, 'x'))).size(), 300U);
}

TEST(Scalar, ComparesDTypesAndBits) {
  EXPECT_EQ(Scalar(NAN), Scalar(NAN));
  EXPECT_EQ(Scalar(0.1L), Scalar(0.1L));
  EXPECT_EQ(Scalar("a"), Scalar(std::string("a")));
  EXPECT_NE(Scalar("a"), Scalar("b"));
  EXPECT_NE(Scalar(0.0), Scalar(-0.0));
  EXPECT_NE(Scalar(1), Scalar(1U));
}

TEST(Printing, NestsLikeNumPy) {
  const Tensor numbers = *Tensor::from({1, 2, 3, 4, 5, 6});
  EXPECT_EQ(printed(numbers), "[1, 2, 3, 4, 5, 6]");
  EXPECT_EQ(printed(*numbers.select(0, -1)), "6");
  EXPECT_EQ(printed(*numbers.slice(0, 0, 0)), "[]");
  EXPECT_EQ(printed(*numbers.reshape({3, 2}).permute({1, 0})), "[[1, 3, 5],\n [2, 4, 6]]");
  EXPECT_EQ(printed(*numbers.slice(0, 0, 4).reshape({2, 2, 1})),
            "[[[1],\n  [2]],\n\n [[3],\n  [4]]]");
  EXPECT_EQ(printed(*numbers.select(0, 0).broadcast_to(1LL << 40)), "[1, 1, 1, ..., 1, 1, 1]");
  EXPECT_EQ(printed(*Tensor::from<std::string>({"a", ""})), R"(["a", ""])");
}

TEST(Printing, ReadsNothingThatItCannot) {
  const float number = 0;
  EXPECT_EQ(to_string(view(&number, {2, 3}, {Device::kCuda, 1})), "float32[2, 3] on cuda:1");
  EXPECT_TRUE(to_string(view(&number, -1)).starts_with("invalid view"));
}

TEST(Tensor, OwnsAlignedDenseMemory) {
  Tensor tensor = *Tensor::from({1.0, 2.0, 3.0, 4.0}, {2, 2});
  const void* const data = tensor.data();
  EXPECT_EQ(reinterpret_cast<uintptr_t>(data) % Tensor::kAlignment, 0U);
  EXPECT_EQ((*tensor.span<double>())[2], 3);
  const Tensor moved = std::move(tensor);
  EXPECT_EQ(moved.data(), data);
  EXPECT_EQ(tensor.shape(), Shape(0));  // NOLINT(bugprone-use-after-move)
  EXPECT_TRUE(fails(Tensor::from({1, 2, 3}, {2, 2}), {"Tensor::from", "[2, 2]", "3"}));
  EXPECT_TRUE(fails(Tensor::from({1}, -1), {"", "negative"}));
}

TEST(Tensor, ReleasesAdoptedMemoryOnce) {
  int releases = 0;
  const auto adopt = [&] {
    const auto release = [](const MutableView&, void* count) { ++*static_cast<int*>(count); };
    return Tensor(&releases, kInt32, 1, Device(), release, &releases);
  };
  {
    Tensor tensor = adopt();
    tensor = adopt();
    EXPECT_EQ(releases, 1);
    const Tensor moved = std::move(tensor);
  }
  EXPECT_EQ(releases, 2);
}

template <class T>
concept Lends = requires {
  std::declval<T>().flip(0);
};
static_assert(Lends<Tensor&> && Lends<View> && !Lends<Tensor>);
static_assert(!std::is_copy_constructible_v<Tensor>);
static_assert(std::is_convertible_v<Tensor&, MutableView>);
static_assert(!std::is_convertible_v<const Tensor&, MutableView>);
static_assert(!std::is_convertible_v<View, MutableView>);

}  // namespace
}  // namespace tenon::test
