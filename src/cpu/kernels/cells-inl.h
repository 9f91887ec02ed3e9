// Copies a grid one cell at a time. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

/// Calls move(to, from) at each point of two axes. They come by value, because the compiler must
/// assume that storing bytes changes whatever a reference points to.
template <class Move>
HWY_INLINE void for_each_cell(std::byte* to, const std::byte* from, Step inner, Step outer,
                              Move move) {
  for (; outer.count > 0; --outer.count) {
    int64_t to_offset = 0;
    int64_t from_offset = 0;
#pragma GCC unroll 4
    for (int64_t i = inner.count; i > 0; --i, to_offset += inner.to, from_offset += inner.from) {
      move(to + to_offset, from + from_offset);
    }
    if (outer.count == 1) break;  // Another step may leave the address space.
    to += outer.to;
    from += outer.from;
  }
}

/// For cells of kSize bytes if kExact, and otherwise of up to twice that.
template <int64_t kSize, bool kExact>
void copy_cells(std::byte* to, const std::byte* from, const Grid& grid) {
  for_each_cell(to, from, grid.inner, grid.outer,
                [bytes = grid.cell](std::byte* target, const std::byte* source) HWY_ATTR {
                  kExact ? copy_fixed<kSize>(target, source)
                         : copy_ends<kSize>(target, source, bytes);
                });
}

void copy_long_cells(std::byte* to, const std::byte* from, const Grid& grid) {
  const Grid own = grid;
  for (int64_t j = 0; j < own.outer.count; ++j) {
    for (int64_t i = 0; i < own.inner.count; ++i) {
      copy(to + j * own.outer.to + i * own.inner.to, from + j * own.outer.from + i * own.inner.from,
           own.cell, own.stores);
    }
  }
}

template <int64_t kSize>
constexpr std::array<GridKernel, 2> kCellsFrom{copy_cells<kSize, true>, copy_cells<kSize, false>};

constexpr decltype(MoveKernels::fixed_cells) kFixedCells{{{copy_cells<1, true>},
                                                          kCellsFrom<2>,
                                                          kCellsFrom<4>,
                                                          kCellsFrom<8>,
                                                          kCellsFrom<16>,
                                                          kCellsFrom<32>,
                                                          kCellsFrom<64>,
                                                          kCellsFrom<128>,
                                                          {copy_cells<kLargestFixedCell, true>}}};

#if HWY_TARGET != HWY_SCALAR

template <class D>
void spread_with(D d, std::byte* to, const std::byte* from, int64_t bytes, Step rows) {
  constexpr auto kWidth = static_cast<int64_t>(sizeof(Vec<D>));
  for (int64_t row = 0; row < rows.count; ++row) {
    TFromD<D> cell = 0;
    std::memcpy(&cell, from + row * rows.from, sizeof cell);
    std::byte* const line = to + row * rows.to;
    for (int64_t i = 0; i < bytes - kWidth; i += kWidth) store(Set(d, cell), line + i);
    store(Set(d, cell), line + bytes - kWidth);
  }
}

void spread(std::byte* to, const std::byte* from, const Grid& grid) {
  const int64_t bytes = grid.inner.count * grid.cell;
  with_lane_type(grid.cell, [&]<class T>(T) HWY_ATTR {
    bytes < kVector ? spread_with(Full128<T>(), to, from, bytes, grid.outer)
                    : spread_with(ScalableTag<T>(), to, from, bytes, grid.outer);
  });
}

#endif

// NOLINTEND(misc-definitions-in-headers)
