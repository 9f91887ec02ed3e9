// google/crc32c, the library behind LevelDB's checksums.
#include <crc32c/crc32c.h>

#include "bench/peers/flat_crc.h"

namespace tenon::bench {
namespace {

std::string version() { return TENON_PEER_LIBRARY; }

const PeerRegistration kRegistration({"google/crc32c", version, bind_flat_crc<::crc32c::Extend>});

}  // namespace
}  // namespace tenon::bench
