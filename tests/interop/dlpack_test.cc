#include "tenon/dlpack.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "tenon/c_api.h"
#include "tenon/tenon.h"

namespace tenon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
concept LegacyExportable = requires {
  to_dlpack(std::declval<T>());
};
static_assert(LegacyExportable<MutableView> && LegacyExportable<Tensor>);
static_assert(!LegacyExportable<View> && !LegacyExportable<const Tensor&>);

class DLPackTest : public testing::Test {
 protected:
  std::string imported() const { return to_string(from_dlpack(tensor).value()); }
  std::string refusal() const { return std::string(from_dlpack(tensor).status().message()); }

  /// A tensor over `values` that counts its releases.
  Tensor counted(DType dtype) {
    const auto count = [](const MutableView&, void* owner) { ++*static_cast<int*>(owner); };
    return {values.data(), dtype, {2, 3}, Device(), count, &releases};
  }

  std::array<int32_t, 6> values = {0, 1, 2, 3, 4, 5};
  std::array<int64_t, 2> shape = {2, 3};
  std::array<int64_t, 2> strides = {3, 1};
  DLTensor tensor = {values.data(), {kDLCPU, 0}, 2, {kDLInt, 32, 1}, shape.data(), nullptr, 0};
  int releases = 0;
};

TEST_F(DLPackTest, NullStridesAreDense) {
  EXPECT_EQ(from_dlpack(tensor).value(), view(values, {2, 3}).value());
}

TEST_F(DLPackTest, TakesOffsetsAndNegativeAndZeroStrides) {
  strides = {0, -2};
  tensor.strides = strides.data();
  tensor.byte_offset = 20;
  EXPECT_EQ(imported(), "[[5, 3, 1],\n [5, 3, 1]]");
}

TEST_F(DLPackTest, AScalarNeedsNoShape) {
  tensor.ndim = 0;
  tensor.shape = nullptr;
  tensor.byte_offset = 8;
  EXPECT_EQ(imported(), "2");
}

TEST_F(DLPackTest, NullDataTakesNoOffsetAndMustBeEmpty) {
  tensor.data = nullptr;
  tensor.byte_offset = 64;
  EXPECT_EQ(refusal(), "from_dlpack: data is null, but its shape is [2, 3]");
  shape[0] = 0;
  EXPECT_EQ(from_dlpack(tensor)->data(), nullptr);
}

TEST_F(DLPackTest, MapsDevices) {
  const auto device_of = [&](DLDeviceType type) {
    tensor.device = {type, 2};
    return from_dlpack(tensor)->device();
  };
  constexpr Device kGpu{Device::kCuda, 2};
  EXPECT_EQ(device_of(kDLCUDAHost), Device());
  EXPECT_EQ(device_of(kDLCUDA), kGpu);
  EXPECT_EQ(device_of(kDLROCMHost), Device());
  EXPECT_EQ(device_of(kDLCUDAManaged), Device{Device::kManaged});
  EXPECT_EQ(from_dlpack(**to_dlpack(view(values.data(), {6}, kGpu)))->device(), kGpu);

  const int32_t from_the_future = 99;
  std::memcpy(&tensor.device.device_type, &from_the_future, sizeof from_the_future);
  EXPECT_EQ(refusal(), "from_dlpack: device type 99 is neither the CPU nor CUDA");
}

TEST_F(DLPackTest, ManagedMemoryIsUsableFromTheCpuAndStaysManaged) {
  tensor.device = {kDLCUDAManaged, 0};
  const MutableView managed = mutable_from_dlpack(tensor).value();
  EXPECT_EQ(pow_into(managed, managed, 2), Status());
  EXPECT_EQ(imported(), "[[0, 1, 4],\n [9, 16, 25]]");
  EXPECT_EQ(managed.span<int32_t>()->back(), 25);
  EXPECT_THAT((*to_dlpack(managed))->dl_tensor.device, testing::FieldsAre(kDLCUDAManaged, 0));
}

TEST_F(DLPackTest, AnEmptyExportHasNullData) {
  EXPECT_EQ((*to_dlpack(*view(values).slice(0, 2, 2)))->dl_tensor.data, nullptr);
}

TEST_F(DLPackTest, RefusesTypesThatItLacks) {
  tensor.dtype = {kDLInt, 32, 4};
  EXPECT_EQ(refusal(), "from_dlpack: lanes is 4, but must be 1");
  tensor.dtype = {kDLInt, 4, 1};
  EXPECT_EQ(refusal(), "from_dlpack: no dtype has code 0 and 4 bits");
}

TEST_F(DLPackTest, RefusesBadShapes) {
  shape[1] = -3;
  EXPECT_EQ(refusal(), "from_dlpack: shape [2, -3] has a negative dimension");
  tensor.shape = nullptr;
  EXPECT_EQ(refusal(), "from_dlpack: shape is null, but ndim is 2");
  tensor.ndim = 9;
  EXPECT_EQ(refusal(), "from_dlpack: ndim 9 is out of range [0, 8]");
  tensor.ndim = -1;
  EXPECT_EQ(refusal(), "from_dlpack: ndim -1 is out of range [0, 8]");
}

TEST_F(DLPackTest, RefusesAddressesThatOverflow) {
  tensor.byte_offset = UINT64_MAX;
  EXPECT_THAT(refusal(), HasSubstr("outside the address space"));
  tensor.byte_offset = 0;
  strides[0] = INT64_MAX;
  tensor.strides = strides.data();
  EXPECT_THAT(refusal(), HasSubstr("outside the address space"));
}

// NumPy checks the codes of the other dtypes.
TEST_F(DLPackTest, DTypesThatNumPyMayLackHaveTheStandardsCodes) {
  for (const auto& [dtype, code, bits] :
       {std::tuple(DType::kBool, 6, 8), std::tuple(DType::kBFloat16, 4, 16),
        std::tuple(DType::kFloat8E4M3FN, 10, 8), std::tuple(DType::kFloat8E5M2, 12, 8),
        std::tuple(DType::kFloat8E3M4, 7, 8), std::tuple(DType::kFloat8E4M3, 8, 8),
        std::tuple(DType::kFloat8E4M3B11FNUZ, 9, 8), std::tuple(DType::kFloat8E4M3FNUZ, 11, 8),
        std::tuple(DType::kFloat8E5M2FNUZ, 13, 8), std::tuple(DType::kFloat8E8M0FNU, 14, 8)}) {
    const auto managed = to_dlpack(counted(dtype)).value();
    EXPECT_THAT(managed->dl_tensor.dtype, testing::FieldsAre(code, bits, 1));
    EXPECT_EQ(from_dlpack(*managed)->dtype(), dtype);
  }
}

TEST_F(DLPackTest, TheConsumerReleasesAnExportOnce) {
  auto managed = to_dlpack(counted(DType::kInt32)).value();
  EXPECT_EQ(managed->dl_tensor.data, values.data());
  EXPECT_THAT(std::span(managed->dl_tensor.strides, 2), ElementsAre(3, 1));
  EXPECT_EQ(releases, 0);
  managed.reset();
  EXPECT_EQ(releases, 1);
}

TEST_F(DLPackTest, ARefusedExportStaysWithTheCaller) {
  Tensor quantised = counted(DType::kQInt32);
  EXPECT_EQ(to_dlpack(std::move(quantised)).status().message(),
            "to_dlpack: DLPack has no type for qint32");
  EXPECT_EQ(releases, 0);
}

TEST_F(DLPackTest, LendsAStridedView) {
  const MutableView lent = view(values, {2, 3}).flip(1).value();
  EXPECT_EQ(mutable_from_dlpack(**to_dlpack(lent)).value(), lent);
}

TEST_F(DLPackTest, TheDeleterMayBeNull) {
  DLManagedTensor managed = {tensor, nullptr, nullptr};
  const DLPackPtr<DLManagedTensor> owner(&managed);
  EXPECT_EQ(from_dlpack(*owner)->shape(), Shape(2, 3));
}

#if defined(DLPACK_MAJOR_VERSION)

TEST_F(DLPackTest, ReadOnlyDataNeverBecomesWritable) {
  const auto managed = to_dlpack_versioned(view(std::as_const(values))).value();
  EXPECT_EQ(from_dlpack(*managed).value(), view(values));
  EXPECT_EQ(mutable_from_dlpack(*managed).status().message(),
            "mutable_from_dlpack: the tensor is read-only; call from_dlpack");
  EXPECT_EQ(mutable_from_dlpack(**to_dlpack_versioned(view(values))).value(), view(values));
}

TEST_F(DLPackTest, AnotherMajorVersionIsRefusedAndStillReleased) {
  auto managed = to_dlpack_versioned(counted(DType::kInt32)).value();
  EXPECT_EQ(managed->version.major, 1);
  managed->version.major = 2;
  EXPECT_EQ(from_dlpack(*managed).status().message(),
            "from_dlpack: the major version is 2, but must be 1");
  managed.reset();
  EXPECT_EQ(releases, 1);
}

#else

TEST_F(DLPackTest, VersionedForms) { GTEST_SKIP() << "dlpack.h is older than 1.0"; }

#endif

TEST(CApi, DescribesADLTensor) {
  std::array<int16_t, 8> numbers = {};
  std::array<int64_t, 2> shape{3, 2};
  std::array<int64_t, 2> strides{1, 3};
  DLTensor given{numbers.data(), {kDLCUDA, 2},   2, {kDLBfloat, 16, 1},
                 shape.data(),   strides.data(), 4};
  tenon_tensor out = {};
  tenon_error error = {};
  ASSERT_EQ(tenon_from_dlpack(&out, &given, &error), TENON_OK);
  EXPECT_EQ(
      std::tuple(out.data, out.dtype, out.rank, out.shape, out.strides, out.device,
                 out.device_index),
      std::tuple(&numbers[2], +TENON_BFLOAT16, 2, shape.data(), strides.data(), +TENON_CUDA, 2));
  given.dtype.lanes = 4;
  EXPECT_EQ(tenon_from_dlpack(&out, &given, &error), TENON_UNSUPPORTED);
  EXPECT_THAT(error.message, HasSubstr("lanes is 4"));
}

}  // namespace
}  // namespace tenon
