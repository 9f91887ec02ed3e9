// to[j][i] = from[i][j] in vectors. It serves transposed copies, and pack and unpack on the last
// axis, where each input or output is one row. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

/// Cells in a 128-bit block.
template <class T>
constexpr int64_t kBlockCells = 16 / sizeof(T);

template <class D>
constexpr auto kLanes = static_cast<int64_t>(MaxLanes(D()));

template <class T, class To, class From>
HWY_NOINLINE void transpose_cells(To to, From from, int64_t row, int64_t rows, int64_t column,
                                  int64_t columns) {
  constexpr int64_t kCell = sizeof(T);
  for (int64_t j = column; j < columns; ++j) {
    std::byte* const line = to[j];
    for (int64_t i = row; i < rows; ++i) std::memcpy(line + i * kCell, from[i] + j * kCell, kCell);
  }
}

/// Loads one block from each of rows i, i + kBlockCells, i + 2 * kBlockCells...
template <class D, class From>
HWY_INLINE Vec<D> load_blocks(D d, From from, int64_t i, int64_t offset) {
  if constexpr (kLanes<D> == kBlockCells<TFromD<D>>) {
    return load(d, from[i] + offset);
  } else {
    const Half<D> half;
    return Combine(d, load_blocks(half, from, i + kLanes<D> / 2, offset),
                   load_blocks(half, from, i, offset));
  }
}

/// Transposes the square of cells in each block. Each round interleaves rows half a square apart.
template <class D, size_t kSide>
HWY_INLINE void transpose_blocks(D d, Vec<D> (&square)[kSide]) {
#pragma GCC unroll 4
  for (size_t round = 1; round < kSide; round *= 2) {
    Vec<D> next[kSide];
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i) {
      next[2 * i] = InterleaveLower(d, square[i], square[i + kSide / 2]);
      next[2 * i + 1] = InterleaveUpper(d, square[i], square[i + kSide / 2]);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kSide; ++i) square[i] = next[i];
  }
}

/// Moves the tile at (row, column): a vector's worth of rows, and a block's worth of columns, of
/// which it keeps the first `kept`.
template <class D, class To, class From>
HWY_INLINE void transpose_tile(D d, To to, From from, int64_t row, int64_t column,
                               int64_t kept = INT64_MAX) {
  constexpr int64_t kCell = sizeof(TFromD<D>);
  constexpr int64_t kSide = kBlockCells<TFromD<D>>;
  const From source = from.from_row(row);
  const To target = to.from_row(column);
  Vec<D> square[size_t{kSide}];
#pragma GCC unroll 16
  for (int64_t i = 0; i < kSide; ++i) square[i] = load_blocks(d, source, i, column * kCell);
  transpose_blocks(d, square);
#pragma GCC unroll 16
  for (int64_t j = 0; j < kSide; ++j) {
    if (j < kept) store(square[j], target[j] + row * kCell);
  }
}

/// Fetches `bytes` from `offset` in rows [first, last) into L2, where the hardware would lose track
/// of so many streams.
template <class Rows>
HWY_INLINE void prefetch_rows(Rows rows, int64_t first, int64_t last, int64_t offset,
                              int64_t bytes) {
  for (; first < last; ++first) {
    const std::byte* const start = rows[first] + offset;
    for (int64_t i = 0; i < bytes; i += kCacheLine) __builtin_prefetch(start + i, 0, 2);
    if (bytes > 1) __builtin_prefetch(start + bytes - 1, 0, 2);
  }
}

/// Walks a matrix in patches, which use a cache line of each source row and several of each
/// destination row.
template <class T>
struct Patch {
  static constexpr int64_t kHeight = std::max<int64_t>(4 * kCacheLine / sizeof(T), 64);
  static constexpr int64_t kWidth = kCacheLine / sizeof(T);

  bool exists() const { return top < rows; }
  int64_t bottom() const { return std::min(top + kHeight, rows); }
  int64_t right() const { return std::min(left + kWidth, columns); }

  void next() {
    left += kWidth;
    if (left < columns) return;
    left = 0;
    top += kHeight;
  }

  int64_t rows;
  int64_t columns;
  int64_t top = 0;
  int64_t left = 0;
};

/// Needs a tile's worth of rows and columns. Tiles at the edges step back to overlap the others.
template <class D, class To, class From>
HWY_NOINLINE void transpose_tiles(D d, To to, From from, int64_t rows, int64_t columns,
                                  Stores stores) {
  constexpr int64_t kCell = sizeof(TFromD<D>);
  constexpr int64_t kSide = kBlockCells<TFromD<D>>;
  const bool is_far =
      stores == Stores::kStreamed || (stores == Stores::kInL3 && std::min(rows, columns) > 32);
  Patch<TFromD<D>> patch{rows, columns};
  Patch<TFromD<D>> ahead = patch;
  for (int i = 0; i < 4; ++i) ahead.next();
  for (; patch.exists(); patch.next(), ahead.next()) {
    if (is_far && ahead.exists()) {
      prefetch_rows(from, ahead.top, ahead.bottom(), ahead.left * kCell, 1);
      prefetch_rows(to, ahead.left, ahead.right(), ahead.top * kCell,
                    (ahead.bottom() - ahead.top) * kCell);
    }
    for (int64_t i = patch.top; i < patch.bottom(); i += kLanes<D>) {
      // A line is used up at once, since rows a power of two apart evict each other.
      for (int64_t j = patch.left; j < patch.right(); j += kSide) {
        transpose_tile(d, to, from, std::min(i, rows - kLanes<D>), std::min(j, columns - kSide));
      }
    }
  }
}

/// Packs rows that are fewer than a vector's lanes into dense pixels. Each is stored as the
/// narrowest vector that holds it, which spills into the next. Returns how many columns it did.
template <class D, class From>
int64_t interleave_spilling(D d, SpacedRows to, From from, int64_t rows, int64_t columns) {
  constexpr int64_t kSide = kBlockCells<TFromD<D>>;
  if constexpr (kSide != kLanes<D>) {
    if (rows <= kLanes<D> / 2) return interleave_spilling(Half<D>(), to, from, rows, columns);
  }
  std::byte* padded[size_t{kLanes<D>}];
  for (int64_t i = 0; i < kLanes<D>; ++i) padded[i] = from[std::min(i, rows - 1)];
  const int64_t last = columns - kSide - (kLanes<D> - 1) / rows;
  int64_t j = 0;
  for (; j <= last; j += kSide) transpose_tile(d, to, ListedRows{padded}, 0, j);
  return j;
}

/// Packs 2 to 4 rows into dense pixels. Returns how many columns it did.
template <class T, class From>
int64_t interleave_few(std::byte* to, From from, int64_t rows, int64_t columns) {
  const ScalableTag<T> d;
  constexpr int64_t kCell = sizeof(T);
  constexpr int64_t kStep = kLanes<ScalableTag<T>>;
  const std::byte* const a = from[0];
  const std::byte* const b = from[1];
  const std::byte* const c = from[std::min<int64_t>(2, rows - 1)];
  const std::byte* const e = from[rows - 1];
  T* const out = reinterpret_cast<T*>(to);
  if (columns < kStep) return 0;
  for (int64_t next = 0; next < columns; next += kStep) {
    const int64_t j = std::min(next, columns - kStep);
    const int64_t at = j * kCell;
    if (rows == 2) StoreInterleaved2(load(d, a + at), load(d, b + at), d, out + 2 * j);
    if (rows == 3) {
      StoreInterleaved3(load(d, a + at), load(d, b + at), load(d, c + at), d, out + 3 * j);
    }
    if (rows == 4) {
      StoreInterleaved4(load(d, a + at), load(d, b + at), load(d, c + at), load(d, e + at), d,
                        out + 4 * j);
    }
  }
  return columns;
}

/// Unpacks dense pixels of 2 to 4 cells. Returns how many rows it did.
template <class T, class To>
int64_t deinterleave_few(To to, const std::byte* from, int64_t rows, int64_t columns) {
  const ScalableTag<T> d;
  constexpr int64_t kCell = sizeof(T);
  constexpr int64_t kStep = kLanes<ScalableTag<T>>;
  std::byte* const a = to[0];
  std::byte* const b = to[1];
  std::byte* const c = to[std::min<int64_t>(2, columns - 1)];
  std::byte* const e = to[columns - 1];
  const T* const in = reinterpret_cast<const T*>(from);
  if (rows < kStep) return 0;
  for (int64_t next = 0; next < rows; next += kStep) {
    const int64_t i = std::min(next, rows - kStep);
    auto v0 = Zero(d), v1 = v0, v2 = v0, v3 = v0;  // NOLINT(readability-isolate-declaration)
    if (columns == 2) LoadInterleaved2(d, in + 2 * i, v0, v1);
    if (columns == 3) LoadInterleaved3(d, in + 3 * i, v0, v1, v2);
    if (columns == 4) LoadInterleaved4(d, in + 4 * i, v0, v1, v2, v3);
    store(v0, a + i * kCell);
    store(v1, b + i * kCell);
    if (columns >= 3) store(v2, c + i * kCell);
    if (columns == 4) store(v3, e + i * kCell);
  }
  return rows;
}

template <class T, class To, class From>
void transpose_as(To to, From from, int64_t rows, int64_t columns, Stores stores) {
  constexpr int64_t kCell = sizeof(T);
  constexpr int64_t kSide = kBlockCells<T>;
  const ScalableTag<T> wide;
  constexpr int64_t kWide = kLanes<ScalableTag<T>>;

  // Narrow dense pixels can still move as vectors, which spill into the next pixel. The last few
  // have none to spill into, and go cell by cell.
  if constexpr (std::is_same_v<To, SpacedRows>) {
    if (rows < std::max<int64_t>(kWide, 5) && rows > 1 && to.pitch == rows * kCell) {
      const int64_t done = rows <= 4 ? interleave_few<T>(to.first, from, rows, columns)
                                     : interleave_spilling(wide, to, from, rows, columns);
      return transpose_cells<T>(to, from, 0, rows, done, columns);
    }
  }
  if constexpr (std::is_same_v<From, SpacedRows>) {
    if (columns < std::max<int64_t>(kSide, 5) && columns > 1 && from.pitch == columns * kCell) {
      int64_t i = columns <= 4 ? deinterleave_few<T>(to, from.first, rows, columns) : 0;
      const int64_t last = columns < kSide ? rows - kSide / columns : 0;
      for (; i + kWide <= last; i += kWide) {
        if (stores == Stores::kStreamed)
          prefetch_rows(to, 0, columns, i * kCell + 8 * kCacheLine, 1);
        transpose_tile(wide, to, from, i, 0, columns);
      }
      for (; i + kSide <= last; i += kSide) transpose_tile(Full128<T>(), to, from, i, 0, columns);
      return transpose_cells<T>(to, from, i, rows, 0, columns);
    }
  }
  if (rows < kSide || columns < kSide) return transpose_cells<T>(to, from, 0, rows, 0, columns);
  if (rows < kWide) return transpose_tiles(Full128<T>(), to, from, rows, columns, stores);
  transpose_tiles(wide, to, from, rows, columns, stores);
}

template <class To, class From>
HWY_NOINLINE void transpose(To to, From from, int64_t rows, int64_t columns, int64_t cell,
                            Stores stores) {
  with_lane_type(cell,
                 [&]<class T>(T) HWY_ATTR { transpose_as<T>(to, from, rows, columns, stores); });
}

void transpose_grid(std::byte* to, const std::byte* from, const Grid& grid) {
  transpose(SpacedRows{to, grid.outer.to},
            SpacedRows{const_cast<std::byte*>(from), grid.inner.from}, grid.inner.count,
            grid.outer.count, grid.cell, grid.stores);
}

// NOLINTEND(misc-definitions-in-headers)
