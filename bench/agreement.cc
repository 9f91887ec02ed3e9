#include "bench/agreement.h"

#include <algorithm>
#include <cstring>
#include <sstream>

namespace tenon::bench {
namespace {

// Wipes the last contender's answer first, so that writing nothing cannot pass.
std::span<const std::byte> result_of(const Call& call, const Workload& workload) {
  const std::span<std::byte> memory = workload.output_memory();
  std::memset(memory.data(), 0xa5, memory.size());
  if (workload.call().op == Operator::kShift) {
    std::memcpy(workload.outputs()[0].data, workload.inputs()[0].data,
                workload.inputs()[0].bytes());
  }
  call.deliver();
  return memory;
}

// In units in the last place. A peer may round twice to 16 bits.
uint64_t tolerance_of(const Peer& peer, const Case& call) {
  const bool is_float = detail::traits_of(call.dtype).family == detail::Family::kFloat;
  if (call.op != Operator::kPow || !is_float) return 0;
  return size_of(call.dtype) == 2 ? 2 : peer.pow_ulps;
}

}  // namespace

ExpectedResult::ExpectedResult(const Workload& workload, const Call& tenon)
    : workload_(workload), expected_(workload.output_memory().size()) {
  std::ranges::copy(result_of(tenon, workload), expected_.bytes().begin());
}

std::optional<std::string> ExpectedResult::difference_from(const Peer& peer,
                                                           const Call& call) const {
  const std::span<const std::byte> expected = expected_.bytes();
  const std::span<const std::byte> actual = result_of(call, workload_);
  if (std::memcmp(expected.data(), actual.data(), actual.size()) == 0) return std::nullopt;

  const uint64_t tolerance = tolerance_of(peer, workload_.call());
  const size_t size = std::min(size_of(workload_.outputs()[0].dtype), sizeof(uint64_t));
  for (size_t at = 0; at < actual.size(); at += size) {
    // Floats of one sign are ordered as their bits are.
    uint64_t ours = 0;
    uint64_t theirs = 0;
    std::memcpy(&ours, &expected[at], size);
    std::memcpy(&theirs, &actual[at], size);
    if (std::max(ours, theirs) - std::min(ours, theirs) <= tolerance) continue;
    std::ostringstream text;
    text << "at byte " << at << " it has 0x" << std::hex << theirs << " and tenon 0x" << ours;
    return text.str();
  }
  return std::nullopt;
}

}  // namespace tenon::bench
