// Takes the place of tests/cuda in a build that leaves it out, so that its cases show as skipped.
#include "support/backend.h"

namespace tenon::test {

std::vector<Backend> cuda_backends() {
  std::vector<Backend> backends(2);
  backends[0].name = "host_launcher";
  backends[1].name = "gpu";
  for (Backend& backend : backends) {
    backend.open = [] {
      return Status(Code::kUnsupported, "the CUDA backend is not tested on this platform");
    };
  }
  return backends;
}

}  // namespace tenon::test
