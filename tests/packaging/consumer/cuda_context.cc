// Links tenon::cuda. With a GPU it runs an operator there; without one it must be told so.
#include <tenon/cuda.h>
#include <tenon/tenon.h>

#include <iostream>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception fails the test, as it should.
int main() {
  const tenon::Result<tenon::Context> gpu = tenon::cuda::context();
  std::cout << gpu.status() << '\n';
  if (!gpu.ok()) return gpu.status().code() == tenon::Code::kDeviceError ? 0 : 1;

  const tenon::Tensor zeros = tenon::full({32}, 0, tenon::DType::kUInt8, *gpu).value();
  return tenon::crc32c(zeros, *gpu).value() == 0x8a9136aa ? 0 : 1;
}
