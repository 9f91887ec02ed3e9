#include "cpu/kernels/move/ragged.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cpu/kernels/targets.h"
#include "cpu/tuning.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/move/ragged.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

constexpr RaggedKernels kKernels = {};

#else

using namespace hwy::HWY_NAMESPACE;
using tuning::kShortRaggedRow;

#include "cpu/kernels/bytes-inl.h"
#include "cpu/kernels/leave_clean-inl.h"

/// Zeros and then ones. A row's worth of it says which of the row's bytes are past a cut.
constexpr auto kStep = [] {
  std::array<std::byte, 2 * kShortRaggedRow> step = {};
  std::fill(step.begin() + kShortRaggedRow, step.end(), std::byte{0xff});
  return step;
}();

/// Steps through the values of rows that are short, and so have lengths of under 32 bits.
class RowCursor {
 public:
  // A mask has no values, and its offsets may be too large to count bytes with.
  RowCursor(const RaggedRows& batch, int64_t row)
      : end(batch.values == nullptr ? 0 : batch.offsets[row] * batch.cell),
        offsets_(batch.offsets),
        cell_(batch.cell),
        last_(batch.offsets.low_word(row)) {}

  /// Moves `end` past this row, which is the next, and returns the row's bytes.
  int64_t take(int64_t row) {
    const uint32_t next = offsets_.low_word(row + 1);
    const int64_t bytes = cell_ * (next - std::exchange(last_, next));
    end += bytes;
    return bytes;
  }

  int64_t end;

 private:
  Integers offsets_;
  int64_t cell_;
  uint32_t last_;
};

/// Blends the padding with a whole row's worth of values, most of them the neighbouring rows'.
template <bool kIsMask, bool kPadsStart, class D>
int64_t blend_rows(D d, const RaggedRows batch, Range rows) {
  constexpr auto kWidth = static_cast<int64_t>(MaxLanes(D()));
  const Vec<D> padding = vector_of(d, batch.padding);
  const Vec<D> one = vector_of(d, batch.one);
  // A row that is shorter than a vector spills into later ones, which are written afterwards.
  const int64_t span = std::max(batch.row_bytes, kWidth);
  if (span > batch.row_bytes) rows.end = std::max(rows.begin, rows.end - kWidth);
  RowCursor cursor(batch, rows.begin);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const int64_t bytes = cursor.take(row);
    const int64_t first = cursor.end - (kPadsStart ? batch.row_bytes : bytes);
    if (!kIsMask && (first < 0 || first + span > batch.values_bytes)) return row;
    const int64_t cut = kPadsStart ? batch.row_bytes - bytes : bytes;
    const std::byte* const past_cut = kStep.data() + kShortRaggedRow - cut;
    std::byte* const to = batch.padded + row * batch.pitch;
    const auto blend = [&](int64_t i) HWY_ATTR {
      const Vec<D> values = kIsMask ? one : load(d, batch.values + first + i);
      const auto is_past = MaskFromVec(load(d, past_cut + i));
      store(
          kPadsStart ? IfThenElse(is_past, values, padding) : IfThenElse(is_past, padding, values),
          to + i);
    };
    for (int64_t i = 0; i < span - kWidth; i += kWidth) blend(i);
    blend(span - kWidth);
  }
  return rows.end;
}

template <bool kIsMask>
int64_t blend(const RaggedRows& batch, Range rows) {
  const auto with = [&](auto d) HWY_ATTR {
    return batch.pads_start ? blend_rows<kIsMask, true>(d, batch, rows)
                            : blend_rows<kIsMask, false>(d, batch, rows);
  };
  return batch.row_bytes < kVector ? with(Full128<uint8_t>()) : with(Bytes());
}

/// Copies whole cache lines' worth, and leaves the excess for later rows to overwrite.
int64_t unpad(const RaggedRows& rows_of, Range rows) {
  const RaggedRows batch = rows_of;  // Local copy: byte stores may alias it and force reloads.
  const int64_t last_start = batch.offsets[rows.end] * batch.cell - kCacheLine;
  const int64_t last_row =
      rows.end - 1 - (batch.row_bytes < kCacheLine ? (kCacheLine - 1) / batch.row_bytes + 1 : 1);
  RowCursor cursor(batch, rows.begin);
  int64_t row = rows.begin;
  for (; row <= last_row; ++row) {
    const int64_t begin = cursor.end;
    const int64_t bytes = cursor.take(row);
    if (cursor.end > last_start) break;
    const std::byte* const from =
        batch.padded + row * batch.pitch + (batch.pads_start ? batch.row_bytes - bytes : 0);
    int64_t i = 0;
    do {
      for (int64_t k = 0; k < kCacheLine; k += kVector)
        store(load(Bytes(), from + i + k), batch.values + begin + i + k);
      i += kCacheLine;
    } while (i < bytes);
  }
  return row;
}

constexpr RaggedKernels kKernels{kClean<blend<false>>, kClean<unpad>, kClean<blend<true>>};

#endif

}  // namespace
}  // namespace tenon::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail::cpu {
constexpr PerIsa<const RaggedKernels*> kRaggedKernels = TENON_PER_ISA(kKernels);
}
#endif
