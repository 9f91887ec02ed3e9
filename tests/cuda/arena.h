// Runs the same calls on the CPU and on a device, over the same random bytes, and compares them.
#pragma once

#include <algorithm>
#include <functional>

#include "cuda/fixtures.h"
#include "support/random.h"

namespace tenon::test {

/// Hands out views of one buffer, so that a call can be repeated on the host and on the device.
class Arena {
 public:
  explicit Arena(MutableView bytes) : bytes_(std::move(bytes)) {}

  /// Dense, and `skew` bytes past an aligned address.
  MutableView take(const Shape& shape, DType dtype, size_t skew = 0) {
    auto* const first = static_cast<std::byte*>(bytes_.data()) + used_ + skew;
    used_ += (byte_size(shape, dtype).value() + skew + 63) / 64 * 64;
    EXPECT_LE(used_, static_cast<size_t>(bytes_.shape().numel()));
    return {first, dtype, shape, bytes_.device()};
  }

 private:
  MutableView bytes_;
  size_t used_ = 0;
};

class Kernels : public Cuda {
 protected:
  using Calls = std::function<void(Arena&, const Context&)>;

  /// Like `agrees`. On the host launcher, the calls must also launch the kernel.
  template <class Kernel>
  testing::AssertionResult agrees_using(int64_t bytes, const Calls& calls) {
    const auto* const stream = static_cast<const HostStream*>(context.stream);
    const bool visible = GetParam().backend.name == "host_launcher";
    const int before = visible ? stream->launches_of<Kernel>() : 0;
    if (!agrees(bytes, calls)) return testing::AssertionFailure() << "differs from the CPU";
    if (!visible || stream->launches_of<Kernel>() > before) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "another kernel was used";
  }

  /// Whether the calls leave every byte of an arena as they do on the CPU.
  bool agrees(int64_t bytes, const Calls& calls) {
    Tensor host = empty(bytes, DType::kUInt8).value();
    random_.fill(std::as_writable_bytes(host.span<uint8_t>().value()));
    Tensor device = copy(host, context).value();
    Arena on_host(host);
    Arena on_device(device);
    calls(on_host, {});
    calls(on_device, context);
    return std::ranges::equal(download<uint8_t>(device), host.span<uint8_t>().value());
  }

 private:
  Random random_{1};
};

}  // namespace tenon::test
