// What a thread pool must know about its host process: forks and signals.
#pragma once

#include <cstdint>
#include <functional>
#include <thread>

namespace tenon::detail::platform {

/// Remembers the process that made it. A forked child has none of that process's other threads.
class ForkDetector {
 public:
  ForkDetector();
  bool was_forked() const;

 private:
  int64_t process_;
};

/// Starts a thread that blocks every asynchronous signal, so that the system delivers those to the
/// application's own threads. It throws as std::thread does.
std::thread start_thread_without_signals(std::function<void()> work);

}  // namespace tenon::detail::platform
