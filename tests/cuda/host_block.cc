#include "cuda/host_block.h"

#include <cfenv>
#include <cmath>
#include <utility>

#include "cuda/kernels/raise_narrow.h"

namespace tenon {
namespace {

thread_local size_t misaligned_width = 0;

template <class... Part>
Status fault(Part... parts) {
  return detail::failure(Code::kDeviceError, "host launcher: ", parts...);
}

}  // namespace

void detail::cuda::report_misaligned(size_t width) { misaligned_width = width; }

float detail::cuda::worst_log2(float x) {
  const double exact = std::log2(static_cast<double>(x));
  if (!std::isfinite(exact)) return static_cast<float>(exact);
  const double allowed = 0x1p-22 * (x > 0.5F && x < 2 ? 1 : std::abs(exact));
  const auto worst = static_cast<float>(exact + test::rough_error.log2 * allowed);
  const bool rounded_too_far = std::abs(static_cast<double>(worst) - exact) > allowed;
  return rounded_too_far ? std::nextafter(worst, static_cast<float>(exact)) : worst;
}

float detail::cuda::rough_exp2(float x) {
  const auto rounded = static_cast<float>(std::exp2(static_cast<double>(x)));
  if (!std::isnormal(rounded)) return rounded < 1 ? 0 : rounded;
  const auto worst = bits_as<float>(bits_as<int32_t>(rounded) + 2 * test::rough_error.exp2);
  return std::isnormal(worst) ? worst : rounded;
}

uint32_t test::HostBlock::next_random() {
  thread_local uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state >> 16;
}

Status test::HostKernel::run(const void* parameters, uint64_t blocks, uint64_t most) const {
  using namespace detail::cuda;
  if (blocks == 0 || blocks > kMaxBlocks) return fault("a grid of ", blocks, " blocks");
  if (parameter_bytes > kMaxParameterBytes) return fault(parameter_bytes, " bytes of parameters");
  if (shared_bytes > kMaxSharedBytes) return fault(shared_bytes, " bytes of shared memory");

  // A GPU does not inherit the calling thread's float modes.
  std::fenv_t callers_modes;
  std::fegetenv(&callers_modes);
  std::fesetenv(FE_DFL_ENV);
  const auto count = static_cast<uint32_t>(blocks);
  for (uint32_t i = 0; i < count && i < most; ++i) {
    HostBlock block(i % 2 == 0 ? count - 1 - i / 2 : i / 2, count);
    run_block(parameters, block);
  }
  std::fesetenv(&callers_modes);

  const size_t width = std::exchange(misaligned_width, 0);
  return width == 0 ? Status() : fault("a misaligned access of ", width, " bytes");
}

}  // namespace tenon
