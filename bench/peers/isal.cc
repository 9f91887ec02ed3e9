// Intel's ISA-L, which calls CRC32C by the protocol that made it common.
#include <isa-l.h>

#include "bench/peers/flat_crc.h"

namespace tenon::bench {
namespace {

uint32_t extend(uint32_t crc, const uint8_t* data, size_t bytes) {
  return ~crc32_iscsi(const_cast<uint8_t*>(data), static_cast<int>(bytes), ~crc);
}

std::string version() {
  return dotted_version(ISAL_MAJOR_VERSION, ISAL_MINOR_VERSION, ISAL_PATCH_VERSION);
}

const PeerRegistration kRegistration({"ISA-L", version, bind_flat_crc<extend>});

}  // namespace
}  // namespace tenon::bench
