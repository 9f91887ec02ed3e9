#include "cpu/dense_join.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "cpu/copier.h"
#include "cpu/copy.h"

namespace tenon::detail::cpu {
namespace {

template <bool kSplitting>
class DenseJoin {
 public:
  DenseJoin(const JoinPlan& plan, Stores stores)
      : plan_(plan), rows_(plan.rows()), unit_(plan.whole.element_size()), stores_(stores) {
    for (int axis = plan.axis + 1; axis < plan.whole.rank(); ++axis) unit_ *= plan.whole.size(axis);
    if (plan.parts.size() == 1) unit_ *= std::exchange(rows_, 1);  // Its rows follow each other.
    pitch_ = unit_ * plan.whole.size(plan.axis);
  }

  void run(const Output& output) const {
    if (output.tasks() == 1 || rows_ >= 2 * output.tasks()) {
      return output.write(rows_, 1,
                          [this](int64_t first, int64_t last) { move_rows(first, last); });
    }
    output.write(pitch_, kCacheLine, [this](int64_t begin, int64_t end) {
      for (int64_t row = 0; row < rows_; ++row) move_columns(row, begin, end);
    });
  }

 private:
  void move_rows(int64_t first, int64_t last) const {
    const auto parts = static_cast<int64_t>(plan_.parts.size());
    // From memory, reading and writing in order counts for more than a tight loop.
    const int64_t wide = stores_ == Stores::kStreamed ? kCacheLine : kWidePart;
    if (pitch_ >= wide * parts || last - first < (plan_.alike_parts ? 4 : 16)) {
      for (; first < last; ++first) move_row(first);
    } else {
      move_blocks(first, last);
    }
  }

  [[gnu::noinline]] void move_blocks(int64_t first, int64_t last) const {
    // Every part visits a block of the whole before any goes on, so that the block stays in cache.
    constexpr int64_t kBlockBytes = 16 << 10;
    const int64_t block = std::max<int64_t>(kBlockBytes / pitch_, 16);
    for (; first < last; first += block) {
      const int64_t rows = std::min(block, last - first);
      plan_.for_each_batch(0, plan_.parts.size(),
                           [&](const Batch& batch) { move_bands(batch, first, rows); });
    }
  }

  void move_bands(const Batch& batch, int64_t first_row, int64_t rows) const {
    const Region& part = plan_.parts[batch.first];
    const int64_t width = width_of(part);
    if (width == 0) return;
    std::byte* const own = part.data + first_row * width;
    std::byte* const place = plan_.whole.data + first_row * pitch_ + batch.start * unit_;
    CopyPlan band(kSplitting ? own : place, kSplitting ? place : own, width);
    band.loop.add({rows, kSplitting ? PerOperand<2>{width, pitch_} : PerOperand<2>{pitch_, width}});
    const Copier copier(band, Stores::kInL1, batch.count());
    plan_.for_each_place(batch, band, std::cref(copier));
  }

  static void move(std::byte* own, std::byte* place, int64_t bytes, Stores stores) {
    if (own != place) copy_run(kSplitting ? own : place, kSplitting ? place : own, bytes, stores);
  }

  void move_row(int64_t row) const {
    // Copies, because the compiler must assume that storing bytes changes any member.
    const RegionList parts = plan_.parts;
    const Stores stores = stores_;
    const auto move_each = [&](auto measure) {
      std::byte* place = plan_.whole.data + row * pitch_;
      for (size_t i = 0; i < parts.size(); ++i) {
        const int64_t width = measure(parts[i]);
        move(parts[i].data + row * width, place, width, stores);
        place += width;
      }
    };
    if (plan_.alike_parts || plan_.stacked) {
      return move_each([width = width_of(parts[0])](const Region&) { return width; });
    }
    if (rows_ == 1) return move_each([](const Region& part) { return part.above; });
    move_each(
        [axis = plan_.axis, unit = unit_](const Region& part) { return part.size(axis) * unit; });
  }

  /// Moves bytes [begin, end) of one row, which may start and end inside a part.
  void move_columns(int64_t row, int64_t begin, int64_t end) const {
    std::byte* const line = plan_.whole.data + row * pitch_;
    size_t i = plan_.alike_parts ? static_cast<size_t>(begin / width_of(plan_.parts[0])) : 0;
    for (int64_t start = static_cast<int64_t>(i) * width_of(plan_.parts[0]); start < end; ++i) {
      const Region& part = plan_.parts[i];
      const int64_t width = width_of(part);
      const int64_t skipped = std::max<int64_t>(begin - start, 0);
      if (skipped < width) {
        move(part.data + row * width + skipped, line + start + skipped,
             std::min(width, end - start) - skipped, stores_);
      }
      start += width;
    }
  }

  int64_t width_of(const Region& part) const { return plan_.length(part) * unit_; }

  const JoinPlan& plan_;
  int64_t rows_;
  int64_t unit_;   // Bytes per index along the axis.
  int64_t pitch_;  // Bytes per row.
  Stores stores_;
};

}  // namespace

void join_dense(const JoinPlan& plan, const Output& output) {
  plan.splitting ? DenseJoin<true>(plan, output.stores()).run(output)
                 : DenseJoin<false>(plan, output.stores()).run(output);
}

}  // namespace tenon::detail::cpu
