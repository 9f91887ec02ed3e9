#include "platform/process.h"

#if !defined(_WIN32)
#include <unistd.h>
#endif

#include <csignal>
#include <utility>

namespace tenon::detail::platform {

#if defined(_WIN32)

// Windows has no fork, and sends no signal to a thread of the application's.

ForkDetector::ForkDetector() : process_(0) {}

bool ForkDetector::was_forked() const { return false; }

std::thread start_thread_without_signals(std::function<void()> work) {
  return std::thread(std::move(work));
}

#else

namespace {

class AsynchronousSignalsBlocked {
 public:
  AsynchronousSignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    // A thread causes these itself. Blocking them would bypass the application's crash handler.
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) {
      sigdelset(&blocked, fault);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &saved_);
  }
  AsynchronousSignalsBlocked(const AsynchronousSignalsBlocked&) = delete;
  AsynchronousSignalsBlocked& operator=(const AsynchronousSignalsBlocked&) = delete;
  ~AsynchronousSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

 private:
  sigset_t saved_;
};

}  // namespace

ForkDetector::ForkDetector() : process_(getpid()) {}

bool ForkDetector::was_forked() const { return getpid() != process_; }

std::thread start_thread_without_signals(std::function<void()> work) {
  // The thread inherits the mask, so there is no moment at which a signal can reach it.
  const AsynchronousSignalsBlocked scope;
  return std::thread(std::move(work));
}

#endif

}  // namespace tenon::detail::platform
