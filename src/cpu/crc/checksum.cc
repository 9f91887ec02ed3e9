// Checksums a list of tensors, and may copy each as it is read.
#include <array>
#include <cstring>

#include "cpu/cpu.h"
#include "cpu/crc/scan.h"
#include "cpu/strings.h"

namespace tenon::detail::cpu {
namespace {

using namespace tuning;

/// The consumer of a scan whose operand 1 is the destination of a copy.
class Copier {
 public:
  Copier(std::byte* to, int64_t element, Stores stores)
      : to_(to),
        element_(element),
        stores_(stores),
        stream_(stores == Stores::kStreamed ? best_streaming_crc_kernel() : nullptr) {}

  // Each task has its own, and starts with no route.
  Copier(const Copier& other)
      : to_(other.to_), element_(other.element_), stores_(other.stores_), stream_(other.stream_) {}

  void operator()(std::span<uint32_t> crcs, const Piece<2>& piece) {
    std::byte* const to = to_ + piece.at[1];
    if (piece.row.is_dense(1, element_)) {
      for (int64_t i = 0; uint32_t & crc : crcs) {
        crc = copy_and_extend(crc, to + i * piece.rows.stride[1], piece.data + i * piece.row_bytes,
                              piece.row_bytes);
        ++i;
      }
      return;
    }
    extend_by_rows(crcs, piece);
    Loop<1> tile = loop_of(piece.row, 1);
    tile.add({piece.rows.size, {piece.rows.stride[1]}});
    scatter_.prepare(element_, tile, Layout::kFrom, stores_);
    scatter_.copy(to, piece.data);
  }

  /// A large transpose passes through buffers anyway, and is checksummed there. Each of `crcs` has
  /// a `row`, and they are `step` apart.
  bool try_directly(std::span<uint32_t> crcs, const std::byte* from, const PerOperand<2>& at,
                    const Loop<2>& row, const PerOperand<2>& step) const {
    const auto [length, stride] = row.axis(0);
    if (row.rank != 1 || stride[1] != element_ || step[0] != element_ ||
        step[1] < length * element_)
      return false;
    Layout layout(element_);
    layout.loop.add({length, {stride[1], stride[0]}});
    layout.loop.add({std::ssize(crcs), {step[1], step[0]}});
    Route route;
    choose(route, layout, stores_);
    if (route.kind != Route::kStagedTranspose) return false;
    const auto extend = [](void* all_crcs, int64_t index, const std::byte* data, int64_t bytes) {
      uint32_t& crc = static_cast<uint32_t*>(all_crcs)[index];
      crc = crc_extend(crc, data, static_cast<size_t>(bytes));
    };
    const RowObserver observer{extend, crcs.data()};
    route.grid.observer = &observer;
    run(route, to_ + at[1], from);
    return true;
  }

 private:
  uint32_t copy_and_extend(uint32_t crc, std::byte* to, const std::byte* from,
                           int64_t bytes) const {
    if (stream_ != nullptr && bytes >= kLeastStreamed)
      return stream_(crc, to, from, static_cast<size_t>(bytes));
    for_each_block({0, bytes}, kCopiedCrcBlock, [&](Range block) {
      copy_run(to + block.begin, from + block.begin, block.size(), stores_);
      crc = crc_extend(crc, from + block.begin, static_cast<size_t>(block.size()));
    });
    return crc;
  }

  std::byte* to_;
  int64_t element_;
  Stores stores_;
  StreamingCrcKernel stream_;
  TileCopier scatter_;
};

/// Tensor i, of a plan whose outputs are written with `schedule.stores`.
void checksum_one(const ChecksumPlan& plan, size_t i, const Schedule& schedule) {
  const Region& input = plan.inputs[i];
  const bool copies = plan.copies() && !input.empty() && plan.outs[i].data != input.data;
  uint32_t crc = 0;
  if (input.dtype == DType::kString) {
    if (copies) copy_strings(CopyPlan(plan.outs[i], input));
    crc = crc32c_of_strings(ScanPlan(input));
  } else if (schedule.tasks == 1 && input.dense && !copies) {
    crc = crc_extend(0, input.data, static_cast<size_t>(input.above));
  } else if (copies && input.dense && plan.outs[i].dense && input.above < kLeastStreamed) {
    // Setting up a scan would take longer than all of this.
    copy_run(plan.outs[i].data, input.data, input.above, Stores::kInL1);
    crc = crc_extend(0, input.data, static_cast<size_t>(input.above));
  } else if (copies) {
    const Region& out = plan.outs[i];
    Loop<2> loop;
    const bool dense = input.dense && out.dense;
    if (dense) loop.add({input.shape.numel(), {input.element_size(), input.element_size()}});
    for (int axis = input.rank() - 1; !dense && axis >= 0; --axis) {
      loop.add({input.size(axis), {input.byte_stride(axis), out.byte_stride(axis)}});
    }
    const Copier copier(out.data, input.element_size(), schedule.stores);
    crc = Scan<2, Copier>(input.data, input.element_size(), copier).run(0, loop, schedule);
  } else {
    crc = crc32c_in_tasks(0, ScanPlan(input), {schedule.executor, schedule.tasks});
  }
  std::memcpy(plan.crc_of(i), &crc, sizeof crc);
}

/// In the bytes that a dense copy moves in the same time.
int64_t work_of(const ChecksumPlan& plan, size_t i) {
  const Region& input = plan.inputs[i];
  const bool dense = input.dense && (!plan.copies() || plan.outs[i].dense);
  return kWorkPerChecksum + std::min(input.bytes(), kMostWork) * (dense ? 1 : kStridedCost);
}

/// Tasks take consecutive small tensors. Each large one is then shared out by itself.
void checksum_in_tasks(const ChecksumPlan& plan, int64_t work, const Schedule& schedule) {
  const int64_t large = std::max(work / schedule.tasks / 2, kLeastSplit);
  const size_t count = plan.inputs.size();
  int64_t small_work = 0;
  for (size_t i = 0; i < count; ++i) {
    const int64_t own = work_of(plan, i);
    const int64_t tasks =
        std::min({schedule.tasks, own / (kLeastSplit / 2), plan.inputs[i].shape.numel()});
    own > large ? checksum_one(plan, i, {schedule.executor, tasks, schedule.stores})
                : void(small_work += own);
  }
  if (small_work == 0) return;

  const int64_t share = std::max(divide_up(small_work, schedule.tasks), kLeastSplit / 2);
  std::array<size_t, kMostTasks + 2> starts = {};
  int64_t tasks = 1;
  int64_t before = 0;
  for (size_t i = 0; i < count; ++i) {
    const int64_t own = work_of(plan, i);
    if (own > large) continue;
    if (before + own / 2 >= tasks * share) starts[static_cast<size_t>(tasks++)] = i;
    before += own;
  }
  starts[static_cast<size_t>(tasks)] = count;
  Schedule{schedule.executor, tasks}.run(tasks, 1, [&](Range task) {
    for (size_t i = starts[static_cast<size_t>(task.begin)];
         i < starts[static_cast<size_t>(task.end)]; ++i) {
      if (work_of(plan, i) <= large) checksum_one(plan, i, {.stores = schedule.stores});
    }
  });
}

}  // namespace

void checksum(const ChecksumPlan& plan, Executor* executor) {
  int64_t bytes = 0;
  int64_t work = 0;
  for (size_t i = 0; (executor != nullptr || plan.copies()) && i < plan.inputs.size(); ++i) {
    bytes = std::min(bytes + std::min(plan.inputs[i].bytes(), kMostWork), kMostWork);
    work += work_of(plan, i);
    // Copying a string can throw, which a task must not.
    if (plan.inputs[i].dtype == DType::kString) executor = nullptr;
  }
  Schedule schedule{executor, task_count(executor, work, scan_cost(1, Loop<1>()))};
  if (plan.copies()) schedule.stores = choose_stores({bytes, true}, false, 1);
  if (schedule.tasks > 1) return checksum_in_tasks(plan, work, schedule);
  for (size_t i = 0; i < plan.inputs.size(); ++i) checksum_one(plan, i, schedule);
}

}  // namespace tenon::detail::cpu
