// The fixtures of the tests that only the CUDA backend has.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <vector>

#include "cuda/host_runtime.h"
#include "cuda/targets.h"

namespace tenon::test {

/// Matches a Status.
MATCHER_P2(Fails, code, words, "") {  // NOLINT: GoogleMock's macro chooses the names.
  return arg.code() == code && arg.message().find(words) != std::string_view::npos;
}

/// 0, 1, 2 and so on.
inline std::vector<int32_t> counting(size_t count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Calls that should succeed end in value(), whose exception fails the test with their message.
class DeviceTest : public testing::Test {
 protected:
  template <class T>
  Tensor upload(const std::vector<T>& values) {
    return copy(view(values), context).value();
  }

  template <class T>
  std::vector<T> download(const View& tensor) {
    std::vector<T> values(static_cast<size_t>(tensor.shape().numel()));
    copy_into(view(values.data(), tensor.shape()), tensor, context).value();
    return values;
  }

  Context context;
};

/// Runs on the host launcher and on a GPU.
class Cuda : public DeviceTest, public testing::WithParamInterface<CudaTarget> {
 protected:
  void SetUp() override {
    const Result<Context> opened = GetParam().backend.open();
    if (!opened.ok()) GTEST_SKIP() << opened.status();
    context = *opened;
  }
};

/// Sees inside the host launcher's stream.
class OnHost : public DeviceTest {
 protected:
  OnHost() { context = runtime.context(&stream).value(); }
  void TearDown() override { EXPECT_EQ(runtime.live_allocations(), 0); }

  HostRuntime runtime;
  HostStream stream;
};

}  // namespace tenon::test
