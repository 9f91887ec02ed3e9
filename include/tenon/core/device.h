// Device: where memory lives.
#pragma once

#include "tenon/core/text.h"

namespace tenon {

struct Device {
  enum Kind { kCpu, kCuda };

  bool operator==(const Device&) const = default;

  Kind kind = kCpu;
  int index = 0;
};

inline void print(detail::Text& text, Device device) {
  text.append(device.kind == Device::kCpu ? "cpu" : "cuda");
  if (device != Device()) text.append(":", device.index);
}

}  // namespace tenon
