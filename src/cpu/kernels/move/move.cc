// Compiles the kernels that move bytes, once for each instruction set.
#include "cpu/kernels/move/move.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "cpu/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/move/move.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::cpu::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;
using namespace tuning;

#if HWY_TARGET != HWY_SCALAR

#include "cpu/kernels/bytes-inl.h"

/// Calls visit(T()) with the unsigned type of 1, 2, 4 or 8 bytes.
template <class Visit>
HWY_INLINE void with_lane_type(int64_t cell, Visit visit) {
  if (cell == 1) return visit(uint8_t());
  if (cell == 2) return visit(uint16_t());
  if (cell == 4) return visit(uint32_t());
  visit(uint64_t());
}

#endif

// Each of these needs those before it.
// clang-format off
#include "cpu/kernels/leave_clean-inl.h"
#include "cpu/kernels/move/runs-inl.h"
#include "cpu/kernels/move/cells-inl.h"
// clang-format on

#if HWY_TARGET == HWY_SCALAR
constexpr MoveKernels kKernels{fill, copy, kFixedCells, copy_long_cells, fill_rows};
#else
#include "cpu/kernels/move/shuffle-inl.h"
#include "cpu/kernels/move/transpose-inl.h"
#include "cpu/kernels/move/transpose_staged-inl.h"
constexpr MoveKernels kKernels{kClean<fill>,
                               kClean<copy>,
                               kFixedCells,
                               kClean<copy_long_cells>,
                               kClean<fill_rows>,
                               kClean<spread>,
                               kShuffles,
                               kClean<transpose_grid>,
                               kClean<transpose_staged>,
                               kClean<transpose<SpacedRows, ListedRows>>,
                               kClean<transpose<ListedRows, SpacedRows>>,
                               kClean<transpose<ListedRows, ListedRows>>};
#endif

}  // namespace
}  // namespace tenon::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail::cpu {
constexpr PerIsa<const MoveKernels*> kMoveKernels = TENON_PER_ISA(kKernels);
}
#endif
