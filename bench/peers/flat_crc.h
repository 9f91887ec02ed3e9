// What the peers share that offer CRC32C only over a pointer and a count.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "bench/peers/peer.h"

namespace tenon::bench {

/// An array as evenly spaced runs of bytes.
struct Runs {
  const uint8_t* first;
  int64_t count;
  int64_t pitch;
  size_t bytes;
  std::byte* copy = nullptr;  // Dense.
};

/// Very short runs are declined: nobody would make a call for each.
inline std::optional<Runs> runs_of(const Array& array) {
  const auto* const data = reinterpret_cast<const uint8_t*>(array.data);
  if (array.is_dense()) return Runs{data, 1, 0, array.bytes()};
  int64_t rows = 1;
  for (size_t axis = 1; axis <= array.shape.size(); ++axis) {
    rows *= array.shape[axis - 1];
    const std::optional<int64_t> stride = array.merged_stride(0, axis);
    if (!stride || array.merged_stride(axis, array.shape.size()) != 1) continue;
    const size_t bytes = array.bytes() / static_cast<size_t>(rows);
    if (bytes < 12) break;
    return Runs{data, rows, *stride * array.element_size(), bytes};
  }
  return std::nullopt;
}

/// Makes a call for each run, after a `memcpy` of it if the case copies too.
template <uint32_t (*kExtend)(uint32_t crc, const uint8_t* data, size_t bytes)>
std::optional<Call> bind_flat_crc(const Workload& workload) {
  if (!workload.call().has_crc()) return std::nullopt;
  std::vector<Runs> tensors;
  for (const Array& input : workload.inputs()) {
    std::optional<Runs> runs = runs_of(input);
    if (!runs) return std::nullopt;
    if (workload.call().op == Operator::kCopyWithCrc)
      runs->copy = workload.outputs()[tensors.size()].data;
    tensors.push_back(*runs);
  }
  auto* const out = reinterpret_cast<uint32_t*>(workload.outputs().back().data);
  if (const Runs one = tensors[0]; tensors.size() == 1 && one.count == 1 && one.copy == nullptr) {
    return call_of([=] { *out = kExtend(0, one.first, one.bytes); });
  }
  return call_of([=] {
    for (size_t i = 0; i < tensors.size(); ++i) {
      const auto [first, count, pitch, bytes, copy] = tensors[i];
      uint32_t crc = 0;
      for (int64_t row = 0; row < count; ++row) {
        if (copy != nullptr)
          std::memcpy(copy + row * static_cast<int64_t>(bytes), first + row * pitch, bytes);
        crc = kExtend(crc, first + row * pitch, bytes);
      }
      out[i] = crc;
    }
  });
}

}  // namespace tenon::bench
