// Copies a grid one cell at a time. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

/// Calls move(to, from) at each point of two axes. The axes come by value: byte stores may alias
/// what a reference points to, and force reloads.
template <class Move>
HWY_INLINE void for_each_cell(std::byte* to, const std::byte* from, Step inner, Step outer,
                              Move move) {
  for (int64_t j = 0; j < outer.count; ++j) {
    for (int64_t i = 0; i < inner.count; ++i) {
      move(to + j * outer.to + i * inner.to, from + j * outer.from + i * inner.from);
    }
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
  for_each_cell(
      to, from, grid.inner, grid.outer,
      [bytes = grid.cell, stores = grid.stores](std::byte* target, const std::byte* source)
          HWY_ATTR { copy(target, source, bytes, stores); });
}

void fill_rows(std::byte* to, const std::byte* from, const Grid& grid) {
  for (int64_t row = 0; row < grid.outer.count; ++row) {
    fill(to + row * grid.outer.to, grid.inner.count * grid.cell,
         load_pattern(from + row * grid.outer.from, grid.cell), grid.stores);
  }
}

template <int64_t kSize>
constexpr std::array<GridKernel, 2> kCellsFrom{kClean<copy_cells<kSize, true>>,
                                               kClean<copy_cells<kSize, false>>};

template <int64_t kSize>
constexpr std::array<GridKernel, 2> kSmallCellsFrom{copy_small_cells<kSize, true>,
                                                    copy_small_cells<kSize, false>};

constexpr decltype(MoveKernels::fixed_cells) kFixedCells{
    {{copy_small_cells<1, true>},
     kSmallCellsFrom<2>,
     kSmallCellsFrom<4>,
     kSmallCellsFrom<8>,
     kSmallCellsFrom<16>,
     kCellsFrom<32>,
     kCellsFrom<64>,
     kCellsFrom<128>,
     {kClean<copy_cells<kLargestFixedCell, true>>}}};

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
