#include "cuda/backend/stream.h"

namespace tenon::detail::cuda {

Stream::Stream(const Context& context) : context_(context) {}

Stream::~Stream() {
  if (callers_mode_ != CaptureMode::kRelaxed) {
    static_cast<void>(runtime().exchange_capture_mode(callers_mode_));
  }
  if (pushed_device_) runtime().pop_device();
}

Status Stream::open() {
  const Result<int> current = runtime().current_device();
  TENON_TRY(current);
  if (*current != context_.device.index) {
    TENON_TRY(runtime().push_device(context_.device.index));
    pushed_device_ = true;
  }
  const Result<CaptureMode> mode = runtime().exchange_capture_mode(CaptureMode::kRelaxed);
  TENON_TRY(mode);
  callers_mode_ = *mode;

  const Result<Capture> capture = runtime().capture_of(context_.stream);
  TENON_TRY(capture);
  capture_ = *capture;
  return {};
}

Status Stream::check_can_wait(const char* call, const char* remedy) const {
  if (!capture_.active()) return {};
  return unsupported(call, " waits for the stream, so it cannot be captured in a graph; ", remedy);
}

}  // namespace tenon::detail::cuda
