#include "cpu/permute.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cpu/kernels/move.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

using enum CopyPlan::Operand;

/// Axes along which one operand is dense. The other has a line of cells for each of their points.
class Side {
 public:
  Side(CopyPlan::Operand dense, int64_t cell) : dense_(dense), bytes_(cell) {}

  /// Takes the axis of `rest` that continues this side, if there is one.
  bool grow(Loop<2>& rest) {
    for (int i = 0; i < rest.rank; ++i) {
      if (rest.axes[i].stride[dense_] != bytes_) continue;
      const Loop<2>::Axis axis = rest.take(i);
      lines_.add({axis.size, {axis.stride[dense_ == kTo ? kFrom : kTo]}});
      bytes_ *= axis.size;
      return true;
    }
    return false;
  }

  int64_t bytes() const { return bytes_; }

  /// Calls visit(lines, first, count) for the lines from `origin`, in groups of even size.
  template <class Visit>
  void for_each_group(const std::byte* origin, Visit visit) const {
    constexpr int64_t kMost = 128;
    std::array<std::byte*, kMost> lines;
    const int64_t total = lines_.count();
    int64_t groups = divide_up(total, kMost);
    int64_t first = 0;
    int64_t size = total / groups;
    int64_t count = 0;
    const int64_t length = lines_.axes[0].size;
    const int64_t step = lines_.axes[0].stride[0];
    for_each_point(lines_, 1, [&](PerOperand<1> at) {
      for (int64_t done = 0; done < length;) {
        const int64_t more = std::min(length - done, size - count);
        std::byte* const start = const_cast<std::byte*>(origin) + at[0] + done * step;
        for (int64_t i = 0; i < more; ++i) lines[static_cast<size_t>(count + i)] = start + i * step;
        done += more;
        count += more;
        if (count < size) break;
        visit(lines.data(), first, count);
        first += std::exchange(count, 0);
        if (--groups > 0) size = (total - first) / groups;
      }
    });
  }

 private:
  CopyPlan::Operand dense_;
  int64_t bytes_;
  Loop<1> lines_;
};

}  // namespace

bool try_permute(const CopyPlan& plan, Stores stores) {
  const int64_t cell = plan.run;
  const auto kernel = move_kernels().transpose_listed;
  if (plan.loop.rank < 3 || !is_lane(cell) || kernel == nullptr) return false;
  Loop<2> rest = plan.loop;
  Side rows(CopyPlan::kTo, cell);
  Side columns(CopyPlan::kFrom, cell);
  if (!rows.grow(rest) || !columns.grow(rest)) return false;
  const int rank = rest.rank;
  const auto grow = [&rest](Side& side) { return side.bytes() < kCacheLine && side.grow(rest); };
  while (rows.bytes() <= columns.bytes() ? grow(rows) || grow(columns)
                                         : grow(columns) || grow(rows)) {
  }
  // Short lines are not worth listing.
  if (rest.rank == rank || std::min(rows.bytes(), columns.bytes()) < kCacheLine / 2) return false;

  for_each_point(rest, 0, [&](PerOperand<2> at) {
    rows.for_each_group(plan.from + at[kFrom], [&](std::byte** from, int64_t top, int64_t height) {
      int64_t passed = 0;
      columns.for_each_group(plan.to + at[kTo] + top * cell,
                             [&](std::byte** to, int64_t left, int64_t width) {
                               for (int64_t i = 0; i < height; ++i) {
                                 from[i] += (left - passed) * cell;
                               }
                               passed = left;
                               kernel({to}, {from}, height, width, cell, stores);
                             });
    });
  });
  return true;
}

}  // namespace tenon::detail::cpu
