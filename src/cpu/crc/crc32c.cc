// The CRC of one tensor.
#include <string>

#include "cpu/cpu.h"
#include "cpu/crc/scan.h"

namespace tenon::detail::cpu {
namespace {

/// The consumer of a scan that only reads.
struct Reader {
  void operator()(std::span<uint32_t> crcs, const Piece<1>& piece) const {
    extend_by_rows(crcs, piece);
  }
  static bool try_directly(const auto&... /*rows*/) { return false; }
};

}  // namespace

uint32_t crc32c_in_tasks(uint32_t crc, const ScanPlan& plan, const Schedule& schedule) {
  if (schedule.tasks == 1 && plan.dense()) {
    return crc_extend(crc, plan.from, static_cast<size_t>(plan.count * plan.element));
  }
  return Scan<1, Reader>(plan.from, plan.element, {}).run(crc, plan.loop, schedule);
}

uint32_t crc32c(uint32_t crc, const ScanPlan& plan, Executor* executor) {
  const bool may_split = executor != nullptr && plan.count * plan.element > tuning::kSmallOutput;
  const int64_t tasks =
      may_split ? task_count(executor, plan.count, scan_cost(plan.element, plan.loop)) : 1;
  return crc32c_in_tasks(crc, plan, {executor, tasks});
}

uint32_t crc32c_of_strings(const ScanPlan& plan) {
  const auto for_each_string = [&](auto visit) {
    if (plan.count == 0) return;
    for_each_point(plan.loop, 0, [&](PerOperand<1> at) {
      visit(*reinterpret_cast<const std::string*>(plan.from + at[0]));
    });
  };
  // As TensorFlow's checkpoints do: the lengths, their masked CRC, and then the characters.
  uint32_t crc = 0;
  for_each_string([&](const std::string& text) {
    const uint64_t length = text.size();
    crc = crc_extend(crc, &length, length > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t));
  });
  const uint32_t masked = crc32c_mask(crc);
  crc = crc_extend(crc, &masked, sizeof masked);
  for_each_string(
      [&](const std::string& text) { crc = crc_extend(crc, text.data(), text.size()); });
  return crc;
}

}  // namespace tenon::detail::cpu
