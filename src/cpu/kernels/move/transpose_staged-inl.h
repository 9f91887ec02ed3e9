// A transpose for large matrices. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

/// Moves the whole tiles of a matrix by way of two dense buffers, so that each cache line of either
/// side is touched once. The direct kernel returns to a line several times, and finds it evicted if
/// the rows compete for cache sets.
template <class T>
struct StagedTiles {
  static constexpr int64_t kCell = sizeof(T);
  static constexpr int64_t kFromBytes = kStagedRow;
  static constexpr int64_t kToBytes = std::min(kStagedRow, kStagedTile / kFromBytes * kCell);
  static constexpr int64_t kHeight = kToBytes / kCell;
  static constexpr int64_t kWidth = kFromBytes / kCell;
  static constexpr int64_t kSide = kBlockCells<T>;

  /// `rows` and `columns` are multiples of the tile's. To stream, every row of `to` is aligned.
  static HWY_NOINLINE void run(SpacedRows to, SpacedRows from, int64_t rows, int64_t columns,
                               bool streams, const RowObserver* observer) {
    alignas(kCacheLine) std::byte gathered[size_t{kHeight * kFromBytes}];
    alignas(kCacheLine) std::byte turned[size_t{kSide * kToBytes}];
    for (int64_t top = 0; top < rows; top += kHeight) {
      for (int64_t left = 0; left < columns; left += kWidth) {
        for (int64_t i = 0; i < kHeight; ++i) {
          copy_fixed<kFromBytes>(gathered + i * kFromBytes, from[top + i] + left * kCell);
        }
        const bool wraps = left + kWidth == columns;
        const int64_t next_top = wraps ? std::min(top + kHeight, rows - kHeight) : top;
        const int64_t next_left = wraps ? 0 : left + kWidth;
        for (int64_t j = 0; j < kWidth; j += kSide) {
          // A share of the next tile at each step, so that the requests are spread out.
          prefetch_rows(from.from_row(next_top), j * kHeight / kWidth,
                        (j + kSide) * kHeight / kWidth, next_left * kCell, kFromBytes);
          if (!streams)
            prefetch_rows(to.from_row(next_left), j, j + kSide, next_top * kCell, kToBytes);
          for (int64_t i = 0; i < kHeight; i += kLanes<ScalableTag<T>>) {
            transpose_tile(ScalableTag<T>(), SpacedRows{turned, kToBytes},
                           SpacedRows{gathered + j * kCell, kFromBytes}, i, 0);
          }
          for (int64_t k = 0; k < kSide; ++k) {
            std::byte* const row = to[left + j + k] + top * kCell;
            streams ? stream_fixed<kToBytes>(row, turned + k * kToBytes)
                    : copy_fixed<kToBytes>(row, turned + k * kToBytes);
            // A row at a time, so that its work overlaps the stores.
            if (observer != nullptr)
              observer->see(observer->state, left + j + k, turned + k * kToBytes, kToBytes);
          }
        }
      }
    }
  }
};

void transpose_staged(std::byte* to, const std::byte* from, const Grid& grid) {
  const SpacedRows target{to, grid.outer.to};
  const SpacedRows source{const_cast<std::byte*>(from), grid.inner.from};
  const int64_t cell = grid.cell;
  const auto directly = [&](int64_t top, int64_t bottom, int64_t left, int64_t right) HWY_ATTR {
    if (top == bottom || left == right) return;
    transpose(SpacedRows{target[left] + top * cell, target.pitch},
              SpacedRows{source[top] + left * cell, source.pitch}, bottom - top, right - left, cell,
              grid.stores);
    for (int64_t row = left; grid.observer != nullptr && row < right; ++row) {
      grid.observer->see(grid.observer->state, row, target[row] + top * cell,
                         (bottom - top) * cell);
    }
  };
  // The tiles start at a cache line of the destination, if all its rows can.
  const int64_t lead = to_boundary<kCacheLine>(to) % kCacheLine;
  const bool aligned = target.pitch % kCacheLine == 0 && lead % cell == 0;
  const int64_t top = aligned ? lead / cell : 0;
  with_lane_type(cell, [&]<class T>(T) HWY_ATTR {
    using Tiles = StagedTiles<T>;
    const int64_t rows = (grid.inner.count - top) / Tiles::kHeight * Tiles::kHeight;
    const int64_t columns = grid.outer.count / Tiles::kWidth * Tiles::kWidth;
    directly(0, top, 0, columns);
    Tiles::run({to + top * cell, target.pitch}, source.from_row(top), rows, columns,
               aligned && grid.stores == Stores::kStreamed, grid.observer);
    directly(top + rows, grid.inner.count, 0, columns);
    directly(0, grid.inner.count, columns, grid.outer.count);
  });
}

// NOLINTEND(misc-definitions-in-headers)
