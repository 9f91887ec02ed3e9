// Pack, concat, unpack and split.
#include <algorithm>

#include "cpu/copy.h"
#include "cpu/output.h"
#include "cpu/planes.h"

namespace tenon::detail::cpu {
namespace {

/// When everything is dense the whole is a matrix, and each part is a band of its columns.
class DenseJoin {
 public:
  DenseJoin(const JoinPlan& plan, Stores stores)
      : plan_(plan), rows_(plan.rows()), unit_(plan.whole.element_size()), stores_(stores) {
    for (int axis = plan.axis + 1; axis < plan.whole.rank(); ++axis) unit_ *= plan.whole.size(axis);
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
      std::byte* place = plan_.whole.data + first * pitch_;
      for (size_t i = 0; i < plan_.parts.size(); ++i) {
        const Region& part = plan_.parts[i];
        const int64_t width = plan_.length(part) * unit_;
        std::byte* const own = part.data + first * width;
        if (width != 0 && part.data != plan_.whole.data) {
          plan_.splitting ? copy_cells(own, place, width, {rows, width, pitch_})
                          : copy_cells(place, own, width, {rows, pitch_, width});
        }
        place += width;
      }
    }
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

void join(const JoinPlan& plan, Options options) {
  const Output output(plan.whole.bytes(), true, options);
  if (try_planes(plan, output)) return;
  const Stores stores = output.stores();
  const auto parts = static_cast<int64_t>(plan.parts.size());
  if (plan.whole.dense && plan.dense_parts && parts > 1) return DenseJoin(plan, stores).run(output);
  if (parts < output.tasks()) {
    return plan.for_each_copy([&](const CopyPlan& piece) { copy(piece, options); });
  }
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    plan.for_each_copy([&](const CopyPlan& piece) { copy_here(piece, stores); },
                       static_cast<size_t>(first), static_cast<size_t>(last));
  });
}

}  // namespace tenon::detail::cpu
