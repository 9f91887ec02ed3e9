#include "bench/peers/flat_pow.h"

#include <array>
#include <cstring>
#include <memory>

#include "tenon/context.h"

namespace tenon::bench {
namespace {

constexpr size_t kWidestVector = 64;
constexpr int64_t kFewestElementsToShare = 32768;

using Vector = std::array<std::byte, kWidestVector>;

FlatPow part_of(const FlatPow& job, size_t first, size_t bytes) {
  return {job.out + first,
          job.x + first * job.x_step,
          job.y + first * job.y_step,
          job.x_step,
          job.y_step,
          bytes};
}

// A last, partial vector reads on into the gap that follows every input of a Workload.
void run_with_tail(const PowKernel& kernel, const FlatPow& job) {
  const size_t tail = job.bytes & (kernel.width - 1);
  if (tail == 0) return kernel.run(job);
  kernel.run(part_of(job, 0, job.bytes - tail));
  Vector results;
  FlatPow last = part_of(job, job.bytes - tail, kernel.width);
  last.out = results.data();
  kernel.run(last);
  std::memcpy(job.out + job.bytes - tail, results.data(), tail);
}

struct SharedJob {
  static void run_share(void* state, size_t i) {
    const auto& [kernel, job, shares] = *static_cast<const SharedJob*>(state);
    const size_t each = job.bytes / shares / kWidestVector * kWidestVector;
    run_with_tail(kernel, part_of(job, i * each, i + 1 == shares ? job.bytes - i * each : each));
  }

  PowKernel kernel;
  FlatPow job;
  size_t shares;
};

}  // namespace

std::optional<Call> bind_flat_pow(const Workload& workload, PowKernel kernel) {
  const Case& call = workload.call();
  const Array& out = workload.outputs()[0];
  if (call.op != Operator::kPow || call.form == Form::kAllocating) return std::nullopt;
  if (kernel.run == nullptr || !out.is_dense()) return std::nullopt;

  const auto repeated = std::make_shared<std::array<Vector, 2>>();
  std::array<const std::byte*, 2> data{};
  std::array<size_t, 2> steps{};
  for (size_t i = 0; i < 2; ++i) {
    const Array& input = workload.inputs()[i];
    steps[i] = product(input.shape) == 1 ? 0 : 1;
    if (steps[i] == 1 && !(input.is_dense() && input.bytes() == out.bytes())) return std::nullopt;
    for (size_t at = 0; at < kWidestVector; at += size_of(call.dtype)) {
      std::memcpy(&(*repeated)[i][at], input.data, size_of(call.dtype));
    }
    data[i] = steps[i] == 0 ? (*repeated)[i].data() : input.data;
  }

  const FlatPow job{out.data, data[0], data[1], steps[0], steps[1], out.bytes()};
  if (call.threads == 1 || call.elements() < kFewestElementsToShare) {
    return call_of([kernel, job, repeated] { run_with_tail(kernel, job); });
  }
  return call_of([kernel, job, repeated, pool = workload.pool()] {
    SharedJob shared{kernel, job, static_cast<size_t>(pool->concurrency())};
    pool->run(shared.shares, SharedJob::run_share, &shared);
  });
}

}  // namespace tenon::bench
