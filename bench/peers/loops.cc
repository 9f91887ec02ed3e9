// The loops that a user would write where no library has the call. This file is compiled for the
// machine that builds it.
#include <algorithm>
#include <cstring>

#include "bench/peers/peer.h"

namespace tenon::bench {
namespace {

template <class T>
T* elements_of(const Array& array) {
  return reinterpret_cast<T*>(array.data);
}

template <class T, class Mask>
Call padding(const Workload& workload) {
  Mask* const mask =
      workload.outputs().size() == 1 ? nullptr : elements_of<Mask>(workload.outputs()[1]);
  return call_of([mask, offsets = workload.call().offsets, width = workload.outputs()[0].shape[1],
                  values = elements_of<T>(workload.inputs()[0]),
                  out = elements_of<T>(workload.outputs()[0])] {
    int64_t at = 0;
    for (size_t row = 0; row + 1 < offsets.size(); ++row, at += width) {
      const int64_t length = offsets[row + 1] - offsets[row];
      std::copy_n(values + offsets[row], length, std::fill_n(out + at, width - length, 0));
      if (mask != nullptr) std::fill_n(std::fill_n(mask + at, width - length, 0), length, 1);
    }
  });
}

template <class T>
Call unpadding(const Workload& workload) {
  return call_of([offsets = workload.call().offsets, width = workload.inputs()[0].shape[1],
                  padded = elements_of<T>(workload.inputs()[0]),
                  values = elements_of<T>(workload.outputs()[0])] {
    const T* end = padded + width;
    for (size_t row = 0; row + 1 < offsets.size(); ++row, end += width) {
      std::copy(end - (offsets[row + 1] - offsets[row]), end, values + offsets[row]);
    }
  });
}

template <class T>
Call ragged(const Workload& workload) {
  if (workload.call().op == Operator::kUnpadRagged) return unpadding<T>(workload);
  return workload.outputs().back().element_size() == 1 ? padding<T, uint8_t>(workload)
                                                       : padding<T, T>(workload);
}

Call shifting(const Array& out, size_t axis) {
  const int64_t step = out.strides[axis] * out.element_size();
  return call_of(
      [step, data = out.data, row = step * out.shape[axis], end = out.data + out.bytes()] {
        for (std::byte* at = data; at < end; at += row)
          std::memmove(at, at + step, static_cast<size_t>(row - step));
      });
}

std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.op == Operator::kShift)
    return shifting(workload.outputs()[0], static_cast<size_t>(call.axis));
  if (call.offsets.empty()) return std::nullopt;
  if (call.dtype == DType::kUInt8) return ragged<uint8_t>(workload);
  return call.dtype == DType::kInt32 ? ragged<int32_t>(workload) : ragged<int64_t>(workload);
}

std::string version() { return "-O3 -march=native"; }

const PeerRegistration kRegistration({"plain loops", version, bind});

}  // namespace
}  // namespace tenon::bench
