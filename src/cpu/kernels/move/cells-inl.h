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

/// The same for small cells. Unrolled, so that no address depends on the one before and a core can
/// move two cells a cycle.
template <class Move>
HWY_INLINE void for_each_small_cell(std::byte* to, const std::byte* from, Step inner, Step outer,
                                    Move move) {
  if (inner.count < 16) return for_each_cell(to, from, inner, outer, move);
  for (int64_t j = 0; j < outer.count; ++j) {
    std::byte* const target = to + j * outer.to;
    const std::byte* const source = from + j * outer.from;
    int64_t i = 0;
    for (; i + 4 <= inner.count; i += 4) {
#pragma GCC unroll 4
      for (int64_t k = 0; k < 4; ++k) {
        move(target + i * inner.to + k * inner.to, source + i * inner.from + k * inner.from);
      }
    }
    for (; i < inner.count; ++i) move(target + i * inner.to, source + i * inner.from);
  }
}

/// A source that stands still can stay in registers.
template <int64_t kSize, bool kExact>
void repeat_cell(std::byte* to, const std::byte* from, const Grid& grid) {
  const int64_t last = grid.cell - kSize;
  std::array<std::byte, size_t{kSize}> head;
  std::array<std::byte, size_t{kSize}> tail;
  std::memcpy(&head, from, kSize);
  std::memcpy(&tail, from + last, kSize);
  for_each_small_cell(to, from, grid.inner, grid.outer,
                      [=](std::byte* target, const std::byte*) HWY_ATTR {
                        std::memcpy(target, &head, kSize);
                        if (!kExact) std::memcpy(target + last, &tail, kSize);
                      });
}

/// For cells of kSize bytes if kExact, and otherwise of up to twice that.
template <int64_t kSize, bool kExact>
void copy_cells(std::byte* to, const std::byte* from, const Grid& grid) {
  const auto move = [bytes = grid.cell](std::byte* target, const std::byte* source) HWY_ATTR {
    kExact ? copy_fixed<kSize>(target, source) : copy_ends<kSize>(target, source, bytes);
  };
  if constexpr (kSize > 16) {
    for_each_cell(to, from, grid.inner, grid.outer, move);
  } else if (grid.inner.from == 0 && grid.outer.from == 0) {
    repeat_cell<kSize, kExact>(to, from, grid);
  } else {
    for_each_small_cell(to, from, grid.inner, grid.outer, move);
  }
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

constexpr decltype(MoveKernels::fixed_cells) kFixedCells{
    {{kClean<copy_cells<1, true>>},
     kCellsFrom<2>,
     kCellsFrom<4>,
     kCellsFrom<8>,
     kCellsFrom<16>,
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
