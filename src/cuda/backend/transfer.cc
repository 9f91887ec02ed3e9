// Upload and download. One dense block crosses the bus, in the order that the host has it, so that
// the device does any transposing. A side with gaps is staged.
#include <utility>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

/// One side's elements, paired with their places in the block.
struct Side {
  enum Operand : size_t { kOwn, kBlock };

  /// Whether the elements already are the block.
  bool is_block() const {
    for (int i = 0; i < loop.rank; ++i) {
      if (loop.axes[i].stride[kOwn] != loop.axes[i].stride[kBlock]) return false;
    }
    return true;
  }

  CopyPlan from_block(const std::byte* block) const { return simplified({data, block, run}, loop); }
  CopyPlan to_block(std::byte* block) const {
    return simplified({block, data, run}, swapped(loop));
  }

  static Loop<2> swapped(Loop<2> both) {
    for (int i = 0; i < both.rank; ++i) std::swap(both.axes[i].stride[0], both.axes[i].stride[1]);
    return both;
  }

  static CopyPlan simplified(CopyPlan plan, const Loop<2>& axes) {
    plan.loop = axes;
    plan.simplify();
    return plan;
  }

  std::byte* data;
  int64_t run;
  Loop<2> loop;
};

struct Route {
  Route(const CopyPlan& plan, bool upload) : bytes(plan.run) {
    Loop<2> loop = upload ? Side::swapped(plan.loop) : plan.loop;  // The host is operand 0.
    const PerOperand<2> moved = loop.follow_first_operand();
    auto* const from = const_cast<std::byte*>(plan.from);
    host = {(upload ? from : plan.to) + moved[0], plan.run, {}};
    device = {(upload ? plan.to : from) + moved[1], plan.run, {}};
    for (int i = 0; i < loop.rank; ++i) {
      const auto& [size, stride] = loop.axes[i];
      // What the host repeats is sent once.
      const bool repeated = stride[0] == 0;
      device.loop.add({size, {stride[1], repeated ? 0 : bytes}});
      if (repeated) continue;
      host.loop.add({size, {stride[0], bytes}});
      bytes *= size;
    }
  }

  Side host;
  Side device;
  int64_t bytes;
};

/// Where a kernel can reach the host's side, whose strides are positive. All of it must be pinned.
Result<std::byte*> mapped_address(const Stream& stream, const Side& host) {
  int64_t last = host.run - 1;
  for (int i = 0; i < host.loop.rank; ++i) {
    last += (host.loop.axes[i].size - 1) * host.loop.axes[i].stride[Side::kOwn];
  }
  Result<std::byte*> start = stream.runtime().mapped_address(host.data);
  TENON_TRY(start);
  const Result<std::byte*> end = stream.runtime().mapped_address(host.data + last);
  TENON_TRY(end);
  if (*start != nullptr && *end == *start + last) return start;
  return unsupported(
      "copy_async: the host memory is not all pinned, so the copy would have to wait; get it from "
      "cudaMallocHost, or call copy_into");
}

}  // namespace

Status transfer_async(const Stream& stream, const CopyPlan& plan, Transfer direction) {
  const bool upload = direction == Transfer::kUpload;
  const Route route(plan, upload);
  const auto& [host, device, bytes] = route;
  const Result<std::byte*> mapped = mapped_address(stream, host);
  TENON_TRY(mapped);
  if (host.is_block() && device.is_block()) {
    return stream.transfer_async(upload ? device.data : host.data, upload ? host.data : device.data,
                                 bytes, direction);
  }
  // The host could stage its side only by waiting, so a kernel reaches across the bus instead.
  CopyPlan direct = plan;
  if (upload) {
    direct.from = *mapped + (plan.from - host.data);
  } else {
    direct.to = *mapped + (plan.to - host.data);
  }
  return copy(stream, direct);
}

Status transfer(const Stream& stream, const CopyPlan& plan, Transfer direction,
                HostCopy copy_on_host) {
  TENON_TRY(stream.check_can_wait("copy: moving data to or from the host",
                                  "call copy_async_into with pinned memory"));
  const Route route(plan, direction == Transfer::kUpload);
  const auto& [host, device, bytes] = route;
  Result<Tensor> host_stage = Tensor::allocate(host.is_block() ? 0 : bytes, DType::kUInt8);
  TENON_TRY(host_stage);
  Result<Tensor> device_stage = stream.scratch(device.is_block() ? 0 : bytes, DType::kUInt8);
  TENON_TRY(device_stage);
  std::byte* const host_block = host.is_block() ? host.data : bytes_of(*host_stage);
  std::byte* const device_block = device.is_block() ? device.data : bytes_of(*device_stage);

  if (direction == Transfer::kUpload) {
    if (!host.is_block()) TENON_TRY(copy_on_host(host.to_block(host_block), stream.context()));
    TENON_TRY(stream.transfer(device_block, host_block, bytes, direction));
    if (device.is_block()) return {};
    TENON_TRY(copy(stream, device.from_block(device_block)));
    return stream.wait();
  }
  if (!device.is_block()) TENON_TRY(copy(stream, device.to_block(device_block)));
  TENON_TRY(stream.transfer(host_block, device_block, bytes, direction));
  return host.is_block() ? Status() : copy_on_host(host.from_block(host_block), stream.context());
}

}  // namespace tenon::detail::cuda
