#include "cpu/kernels/pow/pow.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "cpu/kernels/short_run.h"
#include "cpu/kernels/targets.h"
#include "math/pow_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/pow/pow.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_SSE4

constexpr const PowKernels& kKernels = kPortablePowKernels;

#else

using namespace hwy::HWY_NAMESPACE;
using math::PowConstants;
using math::PowTable;
using math::Split;

#undef TENON_LANES
#define TENON_LANES HWY_INLINE

// Each of these needs those before it.
// clang-format off
#include "cpu/kernels/leave_clean-inl.h"
#include "cpu/kernels/halves-inl.h"
#include "cpu/kernels/pow/abreast-inl.h"
#include "cpu/kernels/pow/lanes-inl.h"
#include "cpu/kernels/pow/pow_lookup-inl.h"
#include "math/pow-inl.h"
#include "cpu/kernels/pow/pow_shortcut-inl.h"
#include "cpu/kernels/pow/pow_survey-inl.h"
#include "cpu/kernels/pow/pow_float-inl.h"
#include "cpu/kernels/pow/pow_half-inl.h"
#include "cpu/kernels/pow/pow_estimate-inl.h"
#include "cpu/kernels/pow/pow_integer-inl.h"
// clang-format on

constexpr PowKernels kKernels{kClean<pow_integer<uint8_t>>,
                              kClean<pow_integer<uint16_t>>,
                              kClean<pow_integer<uint32_t>>,
                              kClean<pow_integer<uint64_t>>,
                              kClean<pow_half<Float16>>,
                              kClean<pow_half<BFloat16>>,
                              kClean<pow_float<float>>,
                              kClean<pow_float<double>>,
                              kClean<pow_half<Float16, float>>,
                              kClean<pow_half<BFloat16, float>>,
                              kClean<has_negative>,
                              kClean<convert_small>};

#endif

}  // namespace
}  // namespace tenon::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail::cpu {
constexpr PerIsa<const PowKernels*> kPowKernels = TENON_PER_ISA(kKernels);
}
#endif
