// Shuffles bytes 16 at a time, without masks. Included by move.cc for each instruction set.
// NOLINTBEGIN(misc-definitions-in-headers)

template <size_t... kLoad>
void shuffle(std::byte* to, const std::byte* from, const Grid& grid) {
  const Full128<uint8_t> d;
  const Step inner = grid.inner;  // Local copies: byte stores may alias `grid` and force reloads.
  const Step outer = grid.outer;
  const int64_t tail = grid.tail;
  const uint8_t* const picks = grid.shuffle.picks.data();
  const auto all = LoadU(d, picks);
  const auto nothing = Set(d, 0x80);
  const decltype(all) from_load[] = {
      IfThenElse(ShiftRight<4>(all) == Set(d, uint8_t{kLoad}), all & Set(d, 15), nothing)...};
  for (int64_t row = 0; row < outer.count; ++row) {
    std::byte* target = to + row * outer.to;
    const std::byte* source = from + row * outer.from;
#pragma GCC unroll 2
    for (int64_t i = inner.count; i > 0; --i, target += inner.to, source += inner.from) {
      store((TableLookupBytesOr0(load(d, source + kLoad * 16), from_load[kLoad]) | ...), target);
    }
    // Whole vectors would overshoot here.
    for (int64_t left = tail; left > 0; left -= inner.to, source += inner.from) {
      for (int64_t i = 0; i < std::min(left, inner.to); ++i) *target++ = source[picks[i]];
    }
  }
}

constexpr ShuffleKernels kShuffles{
    false, {shuffle<0>, shuffle<0, 1>, shuffle<0, 1, 2>, shuffle<0, 1, 2, 3>}};

// NOLINTEND(misc-definitions-in-headers)
