// Which instruction set the kernels use. It is chosen on first use, with no start-up code.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <string_view>

#include "tenon/core/status.h"

// For a target attribute. Clang 18 to 21 make 512-bit vectors a feature of their own, which Zig
// turns off.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && \
    __clang_major__ < 22
#define TENON_AVX512_FEATURES "avx512f,avx512bw,evex512"
#else
#define TENON_AVX512_FEATURES "avx512f,avx512bw"
#endif

namespace tenon::detail::cpu {

// Best first.
#if defined(__x86_64__)
inline constexpr std::array<std::string_view, 4> kIsaNames{"avx512", "avx2", "sse4", "scalar"};
#elif defined(__aarch64__)
inline constexpr std::array<std::string_view, 2> kIsaNames{"neon", "scalar"};
#else
inline constexpr std::array<std::string_view, 1> kIsaNames{"scalar"};
#endif

inline constexpr size_t kNoIsa = kIsaNames.size();

/// One entry for each of kIsaNames.
template <class T>
using PerIsa = std::array<T, kIsaNames.size()>;

/// An index into kIsaNames, or kNoIsa.
inline constinit std::atomic<size_t> chosen_isa = kNoIsa;

inline bool isa_is_chosen() { return chosen_isa.load(std::memory_order_relaxed) != kNoIsa; }

/// Chooses, if nothing has yet. Fails if TENON_ISA names what this CPU cannot run.
TENON_COLD Status choose_isa(const char* op);

/// The same for a call that cannot fail, which gets the scalar kernels instead of the error.
TENON_COLD size_t choose_isa_or_scalar();

/// Only for after choose_isa has succeeded, which every operator sees to.
template <class T>
const T& for_isa(const PerIsa<T>& table) {
  return table[chosen_isa.load(std::memory_order_relaxed)];
}

}  // namespace tenon::detail::cpu
