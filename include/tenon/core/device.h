// Device: where memory lives.
#pragma once

#include "tenon/core/text.h"

namespace tenon {

/// Where memory lives, or where a call runs. The default is the CPU.
struct Device {
  /// kManaged is CUDA's managed memory, which the CPU and every GPU can use. Its index is 0.
  enum Kind : int { kCpu, kCuda, kManaged };

  /// Whether code that runs on `processor` can use memory that is here.
  constexpr bool is_usable_from(Device processor) const {
    return *this == processor || kind == kManaged;
  }

  bool operator==(const Device&) const = default;

  Kind kind = kCpu;
  int index = 0;
};

inline void print(detail::Text& text, Device device) {
  if (device.kind == Device::kManaged) return text.append("managed");
  text.append(device.kind == Device::kCpu ? "cpu" : "cuda");
  if (device != Device()) text.append(":", device.index);
}

}  // namespace tenon
