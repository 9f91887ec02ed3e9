#include "cpu/dense_join.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "cpu/copy.h"

namespace tenon::detail::cpu {
namespace {

class DenseJoin {
 public:
  DenseJoin(const JoinPlan& plan, Stores stores)
      : plan_(plan), rows_(plan.rows()), unit_(plan.whole.element_size()), stores_(stores) {
    for (int axis = plan.axis + 1; axis < plan.whole.rank(); ++axis) unit_ *= plan.whole.size(axis);
    if (plan.parts.size() == 1) unit_ *= std::exchange(rows_, 1);  // Its rows follow each other.
    pitch_ = unit_ * plan.whole.size(plan.axis);
  }

  void run(const Output& output) const {
    if (rows_ >= 2 * output.tasks()) {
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
    if (pitch_ >= kLeastStreamed * parts || last - first < 4) {
      for (; first < last; ++first) move_columns(first, 0, pitch_);
      return;
    }
    // Every part visits a block of the whole before any goes on, so that the block stays in L1.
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
    const int64_t width = plan_.length(part) * unit_;
    if (width == 0) return;
    std::byte* const own = part.data + first_row * width;
    std::byte* const place = plan_.whole.data + first_row * pitch_ + batch.start * unit_;
    CopyPlan band(plan_.splitting ? own : place, plan_.splitting ? place : own, width);
    band.loop.add(
        {rows, plan_.splitting ? PerOperand<2>{width, pitch_} : PerOperand<2>{pitch_, width}});
    const Copier copier(band, Stores::kCached, batch.count());
    plan_.for_each_place(batch, band, std::cref(copier));
  }

  void move_columns(int64_t row, int64_t begin, int64_t end) const {
    // Copies, because the compiler must assume that storing bytes changes any member.
    const JoinPlan plan = plan_;
    const int64_t unit = unit_;
    const Stores stores = stores_;
    std::byte* const line = plan.whole.data + row * pitch_;
    size_t i = 0;
    int64_t skipped = begin;
    for (; skipped > 0 && skipped >= plan.length(plan.parts[i]) * unit; ++i) {
      skipped -= plan.length(plan.parts[i]) * unit;
    }
    for (std::byte *place = line + begin, *const stop = line + end; place != stop;
         ++i, skipped = 0) {
      const Region& part = plan.parts[i];
      const int64_t width = plan.length(part) * unit;
      const int64_t bytes = std::min(width - skipped, stop - place);
      std::byte* const own = part.data + row * width + skipped;
      if (own != place) {
        plan.splitting ? copy_run(own, place, bytes, stores) : copy_run(place, own, bytes, stores);
      }
      place += bytes;
    }
  }

  const JoinPlan& plan_;
  int64_t rows_;
  int64_t unit_;   // Bytes per index along the axis.
  int64_t pitch_;  // Bytes per row.
  Stores stores_;
};

}  // namespace

void join_dense(const JoinPlan& plan, const Output& output) {
  DenseJoin(plan, output.stores()).run(output);
}

}  // namespace tenon::detail::cpu
