// Checks that a peer computes what tenon does, so that their times are for the same work.
#pragma once

#include <optional>
#include <string>

#include "bench/peers/peer.h"

namespace tenon::bench {

class ExpectedResult {
 public:
  /// Keeps what `tenon` writes.
  ExpectedResult(const Workload& workload, const Call& tenon);

  /// Runs `call`, and says where it differs. Float `pow` may differ by the peer's own error; all
  /// else must have the same bytes, in the gaps of a strided output too.
  std::optional<std::string> difference_from(const Peer& peer, const Call& call) const;

 private:
  const Workload& workload_;
  Buffer expected_;
};

}  // namespace tenon::bench
