// Compiles the kernels of convert, once for each instruction set.
#include "cpu/kernels/convert/convert.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "cpu/kernels/short_run.h"
#include "cpu/kernels/targets.h"
#include "plan/elementwise.h"
#include "plan/pattern.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/convert/convert.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_SSE4

constexpr ConvertKernel kKernel = convert_portably;

#else

using namespace hwy::HWY_NAMESPACE;

// Each of these needs those before it.
// clang-format off
#include "cpu/kernels/leave_clean-inl.h"
#include "cpu/kernels/bytes-inl.h"
#include "cpu/kernels/halves-inl.h"
#include "cpu/kernels/convert/formats-inl.h"
#include "cpu/kernels/convert/loop-inl.h"
// clang-format on

constexpr ConvertKernel kKernel = kClean<convert_dense>;

#endif

}  // namespace
}  // namespace tenon::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail::cpu {
constexpr PerIsa<const ConvertKernel*> kConvertKernels = TENON_PER_ISA(kKernel);
}
#endif
