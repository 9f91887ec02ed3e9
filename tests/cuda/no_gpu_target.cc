// Takes the place of gpu_target.cc in a build without CUDA, so that its cases show as skipped.
#include "cuda/targets.h"

namespace tenon::test {

CudaTarget gpu_target() {
  CudaTarget target;
  target.backend.name = "gpu";
  target.backend.open = [] { return Status(Code::kUnsupported, "built with TENON_CUDA=OFF"); };
  return target;
}

}  // namespace tenon::test
