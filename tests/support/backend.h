// The backends that the operator suite runs on.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "tenon/tenon.h"

namespace tenon::test {

struct Backend {
  std::string name;

  /// Called before each test. A failure skips the test, with that message.
  std::function<Result<Context>()> open;

  /// Memory on the context's device, aligned to 64 bytes, that the host can use as well.
  std::function<void*(size_t bytes)> allocate;
  std::function<void(void*)> release;

  /// Waits for the device. The host must call it before it touches that memory again.
  std::function<void()> synchronize;
};

/// "host_launcher", which runs the CUDA kernels' bodies on the CPU, and "gpu".
std::vector<Backend> cuda_backends();

}  // namespace tenon::test
