// Looks up pow's tables for a vector of indices, without gathers.
// NOLINTBEGIN(misc-definitions-in-headers)

template <PowTable kTable, class T>
constexpr const Split<T>* kEntries =
    kTable == PowTable::kLog2 ? PowConstants<T>::kLog2Table : PowConstants<T>::kExp2Table;

/// A table's high or low parts side by side, repeated to make sixteen.
template <PowTable kTable, class T, T Split<T>::*kPart>
alignas(64) constexpr auto kColumn = [] {
  std::array<T, 16> column = {};
  for (size_t i = 0; i < column.size(); ++i) {
    column[i] = kEntries<kTable, T>[i % (size_t{1} << PowConstants<T>::kIndexBits)].*kPart;
  }
  return column;
}();

/// For a table that fits one register, or two. x86's permutes ignore an index's higher bits.
template <class D, class Index, class T = TFromD<D>>
HWY_INLINE Vec<D> permute(D d, const T* column, Index index) {
  constexpr size_t kWidth = MaxLanes(D());
  if constexpr (kWidth >= size_t{1} << PowConstants<T>::kIndexBits) {
    return TableLookupLanes(Load(d, column), IndicesFromVec(d, index));
  } else {
#if HWY_TARGET == HWY_AVX3  // Highway 1.0 lacks this instruction.
    return Vec<D>{
        _mm512_permutex2var_pd(Load(d, column).raw, index.raw, Load(d, column + kWidth).raw)};
#else
    const RebindToUnsigned<D> du;
    const auto lanes = IndicesFromVec(d, index & Set(du, kWidth - 1));
    return IfThenElse(RebindMask(d, TestBit(index, Set(du, kWidth))),
                      TableLookupLanes(Load(d, column + kWidth), lanes),
                      TableLookupLanes(Load(d, column), lanes));
#endif
  }
}

template <PowTable kTable, class D, class Index, class T = TFromD<D>>
HWY_INLINE Split<Vec<D>> lookup(D d, Index index) {
  constexpr size_t kWidth = MaxLanes(D());
  if constexpr (2 * kWidth >= size_t{1} << PowConstants<T>::kIndexBits) {
    return {permute(d, kColumn<kTable, T, &Split<T>::hi>.data(), index),
            permute(d, kColumn<kTable, T, &Split<T>::lo>.data(), index)};
  } else {
    // One 128-bit load a lane, then a transpose.
    HWY_ALIGN uint64_t offsets[kWidth];
    const RebindToUnsigned<D> du;
    Store(ShiftLeft<4>(index) & Set(du, 0xf0), du, offsets);
    asm("" : "+m"(offsets));  // Loading them back is faster than the extracts it would become.
    const auto* const table = reinterpret_cast<const std::byte*>(kEntries<kTable, T>);
    const Full128<T> pair;
    Vec<D> halves[2];
    for (size_t i = 0; i < 2; ++i) {
      const auto low = LoadU(pair, reinterpret_cast<const T*>(table + offsets[i]));
      if constexpr (kWidth == 4) {
        halves[i] =
            Combine(d, LoadU(pair, reinterpret_cast<const T*>(table + offsets[i + 2])), low);
      } else {
        halves[i] = low;
      }
    }
    return {InterleaveLower(d, halves[0], halves[1]), InterleaveUpper(d, halves[0], halves[1])};
  }
}

template <PowTable kTable, class D, class Index, size_t kCount>
HWY_INLINE auto lookup(D d, const Abreast<Index, kCount>& index) {
  Split<Abreast<Vec<D>, kCount>> entries;
  TENON_EACH (k, kCount) {
    const auto entry = lookup<kTable>(d, index[k]);
    entries.hi[k] = entry.hi;
    entries.lo[k] = entry.lo;
  }
  return entries;
}

// NOLINTEND(misc-definitions-in-headers)
