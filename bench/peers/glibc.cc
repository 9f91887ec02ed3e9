// The C library: `pow` in a loop, and `memcpy` or `memset` where one call does the whole case.
#include <gnu/libc-version.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "bench/peers/flat_pow.h"

namespace tenon::bench {
namespace {

template <class T>
void pow_loop(const FlatPow& job) {
  auto* const out = reinterpret_cast<T*>(job.out);
  const auto* const x = reinterpret_cast<const T*>(job.x);
  const auto* const y = reinterpret_cast<const T*>(job.y);
  for (size_t i = 0; i < job.bytes / sizeof(T); ++i) {
    out[i] = std::pow(x[i * job.x_step], y[i * job.y_step]);
  }
}

std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.op == Operator::kPow) {
    if (call.dtype == DType::kFloat32) return bind_flat_pow(workload, {pow_loop<float>});
    if (call.dtype == DType::kFloat64) return bind_flat_pow(workload, {pow_loop<double>});
  }
  const Array& input = workload.inputs()[0];
  const Array& out = workload.outputs()[0];
  if (call.form == Form::kAllocating || !input.is_dense() || !out.is_dense()) return std::nullopt;

  std::byte* const to = out.data;
  const std::byte* const from = input.data;
  const size_t bytes = out.bytes();
  if (call.op == Operator::kCopy) return call_of([=] { std::memcpy(to, from, bytes); });
  if (call.op == Operator::kFill && std::equal(from + 1, from + input.bytes(), from)) {
    return call_of([=] { std::memset(to, static_cast<int>(*from), bytes); });
  }
  return std::nullopt;
}

std::string version() { return gnu_get_libc_version(); }

const PeerRegistration kRegistration({"glibc", version, bind});

}  // namespace

Call bind_memcpy_yardstick(size_t bytes) {
  // Half a page apart, so that no load is mistaken for a recent store.
  const size_t distance = (bytes / 4096 + 1) * 4096 + 2048;
  const Buffer buffer(distance + bytes);
  return call_of([buffer, to = buffer.bytes().data(), distance, bytes] {
    std::memcpy(to, to + distance, bytes);
  });
}

}  // namespace tenon::bench
