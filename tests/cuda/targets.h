// The two places where the CUDA backend runs, with what only CUDA's own tests need of them.
#pragma once

#include <functional>
#include <memory>
#include <ostream>

#include "support/backend.h"

namespace tenon::test {

/// Runs a captured graph, and waits.
using Replay = std::function<Status()>;

struct CudaTarget {
  Backend backend;

  /// Calls `work` while the backend's stream is being captured.
  std::function<Result<Replay>(const std::function<void()>& work)> capture;

  /// Another stream of the same device.
  std::function<Result<Context>()> open_second_stream;

  std::function<std::shared_ptr<void>(size_t bytes)> allocate_pinned;
};

inline std::ostream& operator<<(std::ostream& out, const CudaTarget& target) {
  return out << target.backend.name;
}

CudaTarget host_launcher_target();
CudaTarget gpu_target();

}  // namespace tenon::test
