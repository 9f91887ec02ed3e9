// The real runtime, in a process from which CUDA_VISIBLE_DEVICES hides every GPU.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <iostream>

#include "cuda/fixtures.h"
#include "tenon/cuda.h"

namespace tenon::test {
namespace {

[[noreturn]] void print_context_without_a_gpu() {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const Status status = cuda::context().status();
  int count = 0;
  const auto reports_cudas_error =
      Fails(Code::kDeviceError, cudaGetErrorString(cudaGetDeviceCount(&count)));
  std::cerr << status;
  std::_Exit(testing::Value(status, reports_cudas_error) ? 0 : 1);
}

TEST(CudaDeathTest, NoDriverOrNoGpuIsADeviceErrorInCudasWords) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, in which CUDA has not started.
  EXPECT_EXIT(print_context_without_a_gpu(), testing::ExitedWithCode(0), "cudaError");
}

}  // namespace
}  // namespace tenon::test
