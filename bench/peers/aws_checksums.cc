// aws-checksums, from Amazon's common runtime.
#include <aws/checksums/checksums.h>
#include <aws/checksums/crc.h>

#include "bench/peers/flat_crc.h"

namespace tenon::bench {
namespace {

uint32_t extend(uint32_t crc, const uint8_t* data, size_t bytes) {
  return aws_checksums_crc32c(data, static_cast<int>(bytes), crc);
}

std::optional<Call> bind(const Workload& workload) {
  aws_checksums_library_init(aws_default_allocator());  // Does nothing after the first time.
  return bind_flat_crc<extend>(workload);
}

std::string version() { return TENON_PEER_LIBRARY; }

const PeerRegistration kRegistration({"aws-checksums", version, bind});

}  // namespace
}  // namespace tenon::bench
