// Pack, concat, unpack, split and pack_padded.
#include <algorithm>
#include <array>

#include "cpu/copy.h"
#include "cpu/output.h"
#include "cpu/walk.h"

namespace tenon::detail::cpu {
namespace {

// Every part visits a block of the whole this big before any goes on, so it stays in L1.
constexpr int64_t kBlockBytes = 16 << 10;

int64_t bytes_of(const Region& region) { return region.shape.numel() * region.element_size(); }

/// Alike parts whose cells take turns in the whole, as colour planes do in pixels, are the rows of
/// a transpose.
bool try_planes(const JoinPlan& plan, Options options) {
  const size_t count = plan.parts.size();
  if (!plan.alike_parts || count < 2 || plan.parts[0].shape.numel() < 8) return false;
  const int64_t step = plan.length(plan.parts[0]) * plan.whole.byte_stride(plan.axis);
  if (!can_transpose(step)) return false;
  const CopyPlan first = plan.copy_of(plan.parts[0], 0);
  const size_t part = plan.splitting ? CopyPlan::kTo : CopyPlan::kFrom;
  const size_t whole = plan.splitting ? CopyPlan::kFrom : CopyPlan::kTo;
  if (first.run != step || first.loop.axis(0).stride[part] != step) return false;
  const int64_t part_origin = (plan.splitting ? first.to : first.from) - plan.parts[0].data;
  std::byte* const whole_origin = plan.splitting ? const_cast<std::byte*>(first.from) : first.to;

  constexpr int64_t kMostPlanes = 64;
  const auto planes = static_cast<int64_t>(count);
  const int64_t groups = divide_up(planes, kMostPlanes);
  const MoveKernels& kernels = move_kernels();
  const auto move_tile = [&](PerOperand<2> corner, const Loop<2>& tile) {
    // A tile one cell wide has lost its innermost axis.
    const bool has_row = tile.axis(0).stride == first.loop.axes[0].stride;
    const int64_t length = has_row ? tile.axes[0].size : 1;
    const int64_t pitch = first.loop.axes[0].stride[whole];
    for_each_point(tile, has_row ? 1 : 0, [&](PerOperand<2> at) {
      for (int64_t group = 0, begin = 0; group < groups; ++group) {
        const int64_t size = (planes - begin) / (groups - group);
        std::array<std::byte*, kMostPlanes> pointers;
        for (size_t i = 0; i < static_cast<size_t>(size); ++i) {
          pointers[i] = plan.parts[static_cast<size_t>(begin) + i].data + part_origin +
                        corner[part] + at[part];
        }
        const SpacedRows pixels{whole_origin + corner[whole] + at[whole] + begin * step, pitch};
        plan.splitting ? kernels.deinterleave({pointers.data()}, pixels, length, size, step)
                       : kernels.interleave(pixels, {pointers.data()}, size, length, step);
        begin += size;
      }
    });
  };
  const int64_t tasks = task_count(options.executor, bytes_of(plan.whole));
  if (tasks == 1 && groups == 1) {
    move_tile({}, first.loop);
  } else {
    const int64_t capacity = std::max(kBlockBytes * 16 / (planes * step), 4 * kCacheLine / step);
    Tiles(first.loop, capacity).for_all(options.executor, tasks, move_tile);
  }
  return true;
}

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
    if (pitch_ >= kLeastStreamed * parts) {
      for (; first < last; ++first) move_columns(first, 0, pitch_);
      return;
    }
    const int64_t block = std::max<int64_t>(kBlockBytes / pitch_, 16);
    for (; first < last; first += block) {
      const int64_t rows = std::min(block, last - first);
      std::byte* place = plan_.whole.data + first * pitch_;
      for (size_t i = 0; i < plan_.parts.size(); ++i) {
        const Region& part = plan_.parts[i];
        const int64_t width = plan_.length(part) * unit_;
        std::byte* const own = part.data + first * width;
        if (width != 0 && own != place) {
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
    for (; skipped > 0 && skipped >= plan.length(plan.parts[i]) * unit; ++i)
      skipped -= plan.length(plan.parts[i]) * unit;
    for (std::byte *place = line + begin, *const stop = line + end; place != stop;
         ++i, skipped = 0) {
      const Region& part = plan.parts[i];
      const int64_t width = plan.length(part) * unit;
      const int64_t bytes = std::min(width - skipped, stop - place);
      std::byte* const own = part.data + row * width + skipped;
      if (own != place)
        plan.splitting ? copy_run(own, place, bytes, stores) : copy_run(place, own, bytes, stores);
      place += bytes;
    }
  }

  const JoinPlan& plan_;
  int64_t rows_;
  int64_t unit_;   // Bytes per index along the axis.
  int64_t pitch_;  // Bytes per row.
  Stores stores_;
};

/// Writes the `slot` bytes that belong to one part.
void pad_one(const PadPlan& plan, int64_t index, int64_t slot, Stores stores) {
  const auto i = static_cast<size_t>(index);
  const Region& part = plan.parts[i];
  if (!plan.is_prefix(part)) {
    return plan.for_each_piece(
        i, [&](const CopyPlan& piece) { copy_here(piece, stores); },
        [&](const FillPlan& piece) { fill_here(piece, stores); });
  }
  std::byte* const place = plan.whole.data + index * slot;
  if (part.data != place) copy_run(place, part.data, part.above, stores);
  move_kernels().fill(place + part.above, slot - part.above, plan.padding, stores);
}

}  // namespace

void join(const JoinPlan& plan, Options options) {
  if (try_planes(plan, options)) return;
  const Output output(bytes_of(plan.whole), true, options);
  const Stores stores = output.stores();
  if (plan.whole.dense && plan.dense_parts) return DenseJoin(plan, stores).run(output);

  const auto parts = static_cast<int64_t>(plan.parts.size());
  if (parts < output.tasks())
    return plan.for_each_copy([&](const CopyPlan& piece) { copy(piece, options); });
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    int64_t start = 0;
    for (int64_t i = 0; i < last; ++i) {
      const Region& part = plan.parts[static_cast<size_t>(i)];
      if (i >= first && !part.empty()) copy_here(plan.copy_of(part, start), stores);
      start += plan.length(part);
    }
  });
}

void pad(const PadPlan& plan, Options options) {
  const int64_t bytes = bytes_of(plan.whole);
  const Output output(bytes, true, options);
  const int64_t parts = plan.whole.size(0);
  if (parts < output.tasks()) {
    for (size_t i = 0; i < plan.parts.size(); ++i) {
      plan.for_each_piece(
          i, [&](const CopyPlan& piece) { copy(piece, options); },
          [&](const FillPlan& piece) { fill(piece, options); });
    }
    return;
  }
  output.write(parts, 1, [&](int64_t first, int64_t last) {
    for (; first < last; ++first) pad_one(plan, first, bytes / parts, output.stores());
  });
}

}  // namespace tenon::detail::cpu
