// Shuffles bytes 64 at a time, under masks. Highway 1.0 has no byte permutes across a whole vector.
#include "cpu/kernels/move/move.h"

#if defined(__x86_64__)

#include <hwy/base.h>
#include <immintrin.h>

#include "platform/cpu_features.h"

namespace tenon::detail::cpu {
namespace {

HWY_PUSH_ATTRIBUTES(TENON_AVX512_FEATURES ",avx512vbmi")

template <size_t kLoads>
HWY_INLINE void shuffle_vector(std::byte* to, const std::byte* from, __m512i picks,
                               const Shuffle::Masks& masks, const Shuffle::Offsets& ahead) {
  // AMD's own prefetcher does not see masked moves.
  __builtin_prefetch(to + ahead.to, 1);
  __m512i loaded[Shuffle::kMostLoads] = {};
#pragma GCC unroll 4
  for (size_t i = 0; i < kLoads; ++i) {
    __builtin_prefetch(from + ahead.from + 64 * i);
    loaded[i] = _mm512_maskz_loadu_epi8(masks.read[i], from + 64 * i);
  }
  __m512i picked = kLoads == 1 ? _mm512_maskz_permutexvar_epi8(~uint64_t{0}, picks, loaded[0])
                               : _mm512_permutex2var_epi8(loaded[0], picks, loaded[1]);
  if constexpr (kLoads > 2) {
    picked = _mm512_mask_blend_epi8(_mm512_movepi8_mask(picks), picked,
                                    _mm512_permutex2var_epi8(loaded[2], picks, loaded[3]));
  }
  _mm512_mask_storeu_epi8(to, masks.written, picked);
}

template <size_t kLoads>
void shuffle(std::byte* to, const std::byte* from, const Grid& grid) {
  const Step inner = grid.inner;
  const Step outer = grid.outer;
  const Shuffle::Offsets ahead = grid.shuffle.ahead;
  const bool has_tail = grid.tail != 0;
  const __m512i picks = _mm512_loadu_si512(grid.shuffle.picks.data());
  const Shuffle::Masks whole = grid.shuffle.whole;
  for (int64_t row = 0; row < outer.count; ++row) {
    std::byte* const target = to + row * outer.to;
    const std::byte* const source = from + row * outer.from;
    int64_t i = 0;
    for (; i < inner.count; ++i) {
      shuffle_vector<kLoads>(target + i * inner.to, source + i * inner.from, picks, whole, ahead);
    }
    if (has_tail) {
      shuffle_vector<kLoads>(target + i * inner.to, source + i * inner.from, picks,
                             grid.shuffle.tail, ahead);
    }
  }
  _mm256_zeroupper();  // See leave_clean-inl.h.
}

constexpr ShuffleKernels kShuffles{true, {shuffle<1>, shuffle<2>, shuffle<3>, shuffle<4>}};

HWY_POP_ATTRIBUTES

}  // namespace

const ShuffleKernels* masked_shuffles() {
  static_assert(kIsaNames[0] == "avx512");
  const bool usable =
      chosen_isa.load(std::memory_order_relaxed) == 0 && platform::cpu_features().vbmi;
  return usable ? &kShuffles : nullptr;
}

}  // namespace tenon::detail::cpu

#else

const tenon::detail::cpu::ShuffleKernels* tenon::detail::cpu::masked_shuffles() { return nullptr; }

#endif
