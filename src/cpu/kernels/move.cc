#include "cpu/kernels/move.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "cpu/kernels/cells.h"
#include "cpu/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/move.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tenon::detail::cpu::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;
using Pattern = std::array<uint64_t, 2>;

void fill_by_pattern(std::byte* to, int64_t bytes, const Pattern& pattern) {
  const auto* const source = reinterpret_cast<const std::byte*>(pattern.data());
  if (bytes < 16) return copy_short<16>(to, source, bytes);
  for (int64_t i = 0; i < bytes - 16; i += 16) std::memcpy(to + i, source, 16);
  std::memcpy(to + bytes - 16, source, 16);
}

#if HWY_TARGET == HWY_SCALAR

void fill(std::byte* to, int64_t bytes, const Pattern& pattern, Stores /*stores*/) {
  fill_by_pattern(to, bytes, pattern);
}

template <class To, class From>
void transpose(To to, From from, int64_t rows, int64_t columns, int64_t cell) {
  for (int64_t j = 0; j < columns; ++j) {
    for (int64_t i = 0; i < rows; ++i) copy_bytes(to[j] + i * cell, from[i] + j * cell, cell);
  }
}

void copy(std::byte* to, const std::byte* from, int64_t bytes, Stores /*stores*/) {
  copy_bytes(to, from, bytes);
}

constexpr MoveKernels kKernels{fill,    copy,      nullptr,   nullptr,
                               nullptr, transpose, transpose, transpose};

#else

using Bytes = ScalableTag<uint8_t>;
using Block = Full128<uint8_t>;
constexpr int64_t kWithinL1 = 16 << 10;
constexpr int64_t kBeyondL2 = 900 << 10;
constexpr auto kVector = static_cast<int64_t>(MaxLanes(Bytes()));

template <class D>
HWY_INLINE Vec<D> load(D d, const std::byte* from) {
  return BitCast(d, LoadU(Repartition<uint8_t, D>(), reinterpret_cast<const uint8_t*>(from)));
}

template <class V>
HWY_INLINE void store(V v, std::byte* to) {
  const Repartition<uint8_t, DFromV<V>> d;
  StoreU(BitCast(d, v), d, reinterpret_cast<uint8_t*>(to));
}

/// The bytes up to the next multiple of kAlignment, from 1 to kAlignment.
template <int64_t kAlignment>
int64_t to_boundary(const std::byte* p) {
  return kAlignment - static_cast<int64_t>(reinterpret_cast<uintptr_t>(p) % kAlignment);
}

HWY_INLINE Vec<Bytes> vector_of(const Pattern& pattern) {
  const Repartition<uint64_t, Bytes> words;
  return BitCast(Bytes(), OddEven(Set(words, pattern[1]), Set(words, pattern[0])));
}

void fill(std::byte* to, int64_t bytes, const Pattern& pattern, Stores stores) {
  if (bytes < kVector) return fill_by_pattern(to, bytes, pattern);
  const Bytes d;
  const auto ends = vector_of(pattern);
  store(ends, to);
  store(ends, to + bytes - kVector);

  // The rest is aligned, which may start it partway through the pattern.
  int64_t i = to_boundary<kVector>(to);
  const auto phase = (Iota(d, 0) + Set(d, static_cast<uint8_t>(i))) & Set(d, 15);
  const auto body = TableLookupBytes(ends, phase);
  auto* const out = reinterpret_cast<uint8_t*>(to);
  if (stores == Stores::kStreamed && bytes >= kLeastStreamed) {
    for (; i < to_boundary<kCacheLine>(to); i += kVector) Store(body, d, out + i);
    for (; i + kCacheLine <= bytes; i += kCacheLine) {
      for (int64_t k = 0; k < kCacheLine; k += kVector) Stream(body, d, out + i + k);
    }
  }
#if HWY_ARCH_X86_64
  // Past L2, the string instruction is faster: it does not read the lines that it overwrites.
  if (bytes - i >= kBeyondL2 && pattern[0] == pattern[1]) {
    const uint64_t word = std::rotr(pattern[0], static_cast<int>(8 * (i % 8)));
    uint8_t* next = out + i;
    int64_t words = (bytes - i) / 8;
    asm volatile("rep stosq" : "+D"(next), "+c"(words) : "a"(word) : "memory");
    return;
  }
#endif
#pragma GCC unroll 4
  for (; i < bytes - kVector; i += kVector) Store(body, d, out + i);
}

void fill_spaced(std::byte* to, int64_t run, int64_t pitch, int64_t count, const Pattern& pattern) {
  const Bytes d;
  const int64_t group = kVector / pitch;
  uint64_t bits = 0;
  for (int64_t i = 0; i < group; ++i) bits |= ((uint64_t{1} << run) - 1) << (i * pitch);
  const auto wanted = LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
  const auto value = vector_of(pattern);
  auto* out = reinterpret_cast<uint8_t*>(to);
  for (; count > group; count -= group, out += group * pitch) BlendedStore(value, wanted, d, out);
  BlendedStore(value, And(wanted, FirstN(d, static_cast<size_t>(count * pitch))), d, out);
}

template <class D>
void spread_with(D d, std::byte* to, const std::byte* from, int64_t bytes, Step step) {
  constexpr auto kWidth = static_cast<int64_t>(sizeof(Vec<D>));
  for (int64_t row = 0; row < step.count; ++row) {
    TFromD<D> cell = 0;
    std::memcpy(&cell, from + row * step.from, sizeof cell);
    std::byte* const line = to + row * step.to;
    for (int64_t i = 0; i < bytes - kWidth; i += kWidth) store(Set(d, cell), line + i);
    store(Set(d, cell), line + bytes - kWidth);
  }
}

/// Calls visit(T()) with the unsigned type of 1, 2, 4 or 8 bytes.
template <class Visit>
HWY_INLINE void with_cell_type(int64_t cell, Visit visit) {
  if (cell == 1) return visit(uint8_t());
  if (cell == 2) return visit(uint16_t());
  if (cell == 4) return visit(uint32_t());
  visit(uint64_t());
}

void spread(std::byte* to, const std::byte* from, int64_t cell, int64_t bytes, const Step& step) {
  with_cell_type(cell, [&]<class T>(T) HWY_ATTR {
    bytes < kVector ? spread_with(Full128<T>(), to, from, bytes, step)
                    : spread_with(ScalableTag<T>(), to, from, bytes, step);
  });
}

void stream(std::byte* to, const std::byte* from, int64_t bytes) {
  const Bytes d;
  int64_t i = to_boundary<kCacheLine>(to) % kCacheLine;
  copy_bytes(to, from, i);
  for (; i + kCacheLine <= bytes; i += kCacheLine) {
    for (int64_t k = i; k < i + kCacheLine; k += kVector) {
      Stream(load(d, from + k), d, reinterpret_cast<uint8_t*>(to + k));
    }
  }
  copy_bytes(to + i, from + i, bytes - i);
}

void copy(std::byte* to, const std::byte* from, int64_t bytes, Stores stores) {
  if (stores == Stores::kStreamed && bytes >= kLeastStreamed) return stream(to, from, bytes);
  // memcpy turns to the string instruction, which is slow to start and pays only within L2.
  if (bytes > kWithinL1 && bytes < kBeyondL2) return copy_bytes(to, from, bytes);
  const Bytes d;
  store(load(d, from), to);
#pragma GCC unroll 4
  for (int64_t i = to_boundary<kVector>(to); i < bytes - kVector; i += kVector) {
    store(load(d, from + i), to + i);
  }
  store(load(d, from + bytes - kVector), to + bytes - kVector);
}

template <size_t... kLoad>
void shuffle_with(std::byte* to, const std::byte* from, int64_t steps, const Shuffle& plan,
                  std::index_sequence<kLoad...> /*loads*/) {
  const Block d;
  const auto all = LoadU(d, plan.picks.data());
  const auto within = all & Set(d, 15);
  const auto nothing = Set(d, 0x80);
  const Vec<Block> picks[] = {
      IfThenElse(ShiftRight<4>(all) == Set(d, uint8_t{kLoad}), within, nothing)...};
  const int64_t to_step = plan.to_step;
  const int64_t from_step = plan.from_step;
#pragma GCC unroll 2
  for (; steps > 0; --steps, to += to_step, from += from_step) {
    store((TableLookupBytesOr0(load(d, from + kLoad * Shuffle::kWidth), picks[kLoad]) | ...), to);
  }
}

void shuffle(std::byte* to, const std::byte* from, int64_t steps, const Shuffle& plan) {
  if (plan.loads == 1) return shuffle_with(to, from, steps, plan, std::make_index_sequence<1>());
  if (plan.loads == 2) return shuffle_with(to, from, steps, plan, std::make_index_sequence<2>());
  if (plan.loads == 3) return shuffle_with(to, from, steps, plan, std::make_index_sequence<3>());
  shuffle_with(to, from, steps, plan, std::make_index_sequence<4>());
}

#include "cpu/kernels/transpose-inl.h"

// Only AVX-512 can store single bytes under a mask.
constexpr MoveKernels kKernels{
    fill,      copy,      shuffle,  spread, HWY_TARGET == HWY_AVX3 ? fill_spaced : nullptr,
    transpose, transpose, transpose};

#endif

}  // namespace
}  // namespace tenon::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::detail::cpu {
constexpr PerIsa<const MoveKernels*> kMoveKernels = TENON_PER_ISA(kKernels);
}
#endif
