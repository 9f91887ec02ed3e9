// The plan that checksums many tensors, and may copy them too. It borrows the caller's lists.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenon/core/view_list.h"

namespace tenon::detail {

/// There is at least one input, and any may be empty. An output has its input's shape and dtype,
/// and is either that very input or apart from everything.
struct ChecksumPlan {
  bool copies() const { return outs.size() != 0; }

  /// Four bytes on the context's device, at any alignment.
  std::byte* crc_of(size_t i) const {
    return crcs.data + static_cast<int64_t>(i) * crcs.byte_stride(0);
  }

  RegionList outs;  // None, or one for each input. On a device, one of a pair may be on the host.
  RegionList inputs;
  const Region& crcs;
};

}  // namespace tenon::detail
