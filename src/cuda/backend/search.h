// Runs a kernel that looks for a bad element, and brings its answer to the host.
#pragma once

#include <cstdint>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {

inline constexpr uint64_t kNoneFound = ~uint64_t{0};

/// launch(least) starts a kernel that lowers `*least` to each position that it finds. This waits,
/// and gives the least, or kNoneFound.
template <class Launch>
Result<uint64_t> find_least(const Stream& stream, Launch launch) {
  Result<Tensor> found = stream.scratch({}, DType::kUInt64);
  TENON_TRY(found);
  TENON_TRY(fill(stream, FillPlan(found->raw(), {kNoneFound, kNoneFound})));
  TENON_TRY(launch(static_cast<uint64_t*>(found->data())));
  uint64_t least = 0;
  TENON_TRY(stream.transfer(&least, found->data(), sizeof least, Transfer::kDownload));
  return least;
}

}  // namespace tenon::detail::cuda
