#include "cpu/kernels/isa.h"

#include <algorithm>
#include <cstdlib>

#include "platform/cpu_features.h"
#include "tenon/context.h"

namespace tenon {
namespace {

using namespace detail;
using namespace detail::cpu;

/// The first of kIsaNames that this CPU runs. It runs all later ones too.
size_t best_isa() {
#if defined(__x86_64__)
  const platform::CpuFeatures& cpu = platform::cpu_features();
  return cpu.avx512 ? 0 : cpu.avx2 ? 1 : cpu.sse4 ? 2 : 3;
#else
  return 0;
#endif
}

size_t index_of(std::string_view name) {
  return static_cast<size_t>(std::ranges::find(kIsaNames, name) - kIsaNames.begin());
}

bool is_supported(size_t isa) { return isa >= best_isa() && isa != kNoIsa; }

template <class... Part>
Status refusal(std::string_view name, Part... subject) {
  const bool known = index_of(name) != kNoIsa;
  Text message(subject..., " \"", name.substr(0, 64), "\" is ",
               known ? "not supported by this CPU" : "unknown", "; use one of ");
  for (size_t isa = best_isa(); isa < kNoIsa; ++isa) {
    message.append(kIsaNames[isa], isa + 1 < kNoIsa ? ", " : "");
  }
  return {known ? Code::kUnsupported : Code::kInvalidArgument, message.view()};
}

std::string_view wanted_isa() {
  const char* const name = std::getenv("TENON_ISA");
  return name == nullptr || *name == '\0' ? kIsaNames[best_isa()] : name;
}

bool try_to_choose() {
  if (isa_is_chosen()) return true;
  const size_t isa = index_of(wanted_isa());
  if (!is_supported(isa)) return false;
  size_t none = kNoIsa;
  chosen_isa.compare_exchange_strong(none, isa);
  return true;
}

}  // namespace

Status detail::cpu::choose_isa(const char* op) {
  return try_to_choose() ? Status() : refusal(wanted_isa(), op, ": TENON_ISA");
}

size_t detail::cpu::choose_isa_or_scalar() {
  return try_to_choose() ? chosen_isa.load() : kNoIsa - 1;
}

std::span<const std::string_view> detail::supported_isa_names() {
  return std::span(kIsaNames).subspan(best_isa());
}

std::string_view active_isa() { return try_to_choose() ? kIsaNames[chosen_isa] : ""; }

Status force_isa(std::string_view name) {
  if (!is_supported(index_of(name))) return refusal(name, "force_isa: the instruction set");
  chosen_isa = index_of(name);
  return {};
}

}  // namespace tenon
