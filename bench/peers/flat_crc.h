// What the peers share that offer CRC32C only over a pointer and a count.
#pragma once

#include <cstdint>
#include <optional>

#include "bench/peers/peer.h"

namespace tenon::bench {

/// Runs a dense input in one call, and one with evenly spaced rows in a call for each row.
/// Very short rows are declined: nobody would make a call for each.
template <uint32_t (*kExtend)(uint32_t crc, const uint8_t* data, size_t bytes)>
std::optional<Call> bind_flat_crc(const Workload& workload) {
  if (workload.call().op != Operator::kCrc) return std::nullopt;
  const Array& input = workload.inputs()[0];
  const auto* const data = reinterpret_cast<const uint8_t*>(input.data);
  auto* const out = reinterpret_cast<uint32_t*>(workload.outputs()[0].data);
  if (input.is_dense()) {
    return call_of([=, bytes = input.bytes()] { *out = kExtend(0, data, bytes); });
  }

  int64_t rows = 1;
  for (size_t axis = 1; axis <= input.shape.size(); ++axis) {
    rows *= input.shape[axis - 1];
    const std::optional<int64_t> stride = input.merged_stride(0, axis);
    if (!stride || input.merged_stride(axis, input.shape.size()) != 1) continue;
    const size_t bytes = input.bytes() / static_cast<size_t>(rows);
    if (bytes < 12) break;
    const int64_t pitch = *stride * input.element_size();
    return call_of([=] {
      uint32_t crc = 0;
      for (int64_t row = 0; row < rows; ++row) crc = kExtend(crc, data + row * pitch, bytes);
      *out = crc;
    });
  }
  return std::nullopt;
}

}  // namespace tenon::bench
