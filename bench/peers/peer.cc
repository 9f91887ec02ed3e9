#include "bench/peers/peer.h"

#include <cstdlib>
#include <string_view>

namespace tenon::bench {
namespace {

std::vector<Peer>& registry() {
  static std::vector<Peer> all;
  return all;
}

}  // namespace

const std::vector<Peer>& peers() { return registry(); }

PeerRegistration::PeerRegistration(const Peer& peer) { registry().push_back(peer); }

bool held_to_avx2() {
  const char* const isa = std::getenv("TENON_ISA");
  return isa != nullptr && std::string_view(isa).starts_with("avx2");
}

std::string dotted_version(int major, int minor, int patch) {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

}  // namespace tenon::bench
