// A replacement for every form of operator new and delete, which counts and can fail.
#pragma once

#include <cstdint>
#include <functional>

namespace tenon::test {

struct HeapUse {
  int64_t requests = 0;
  int64_t bytes = 0;
  int64_t leaked = 0;  ///< Blocks.
};

/// Requests are numbered from 0. Those from `first` up to `last` fail.
struct Failures {
  int64_t first = INT64_MAX;
  int64_t last = INT64_MAX;
};

/// Watches all threads while `work` runs. A request for over 1 GiB always fails.
HeapUse watch_heap(const std::function<void()>& work, Failures failures = {});

}  // namespace tenon::test
