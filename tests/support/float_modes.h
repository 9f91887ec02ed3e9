// The floating-point modes that a caller or its workers might be in.
#pragma once

#include <gtest/gtest.h>

#include <cfenv>
#include <functional>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "tenon/context.h"

namespace tenon::test {

#if defined(__x86_64__)
inline constexpr uint64_t kFlushToZero = 0x8040;
inline constexpr uint64_t kTraps = 0x1e80;
inline uint64_t control_register() { return _mm_getcsr() & ~0x3fU; }
inline void set_control_register(uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
inline constexpr uint64_t kFlushToZero = (1 << 24) | (1 << 19);
inline constexpr uint64_t kTraps = 0x1f00;
inline uint64_t control_register() {
  uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
inline void set_control_register(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif

/// Runs each task in modes of the test's choosing, as an application's worker might.
class OddModes final : public Executor {
 public:
  explicit OddModes(void (*enter)()) : enter_(enter) {}

  /// Also checks that `work` leaves the modes as it found them.
  void during(const std::function<void()>& work) const {
    std::fenv_t saved;
    std::fegetenv(&saved);
    const uint64_t usual = control_register();
    enter_();
    const uint64_t before = control_register();
    work();
    const uint64_t after = control_register();
    std::fesetenv(&saved);
    set_control_register(usual);  // MinGW's fesetenv leaves it.
    EXPECT_EQ(after, before);
  }

  int concurrency() const override { return 4; }
  void run(size_t count, void (*task)(void*, size_t), void* state) override {
    for (size_t i = 0; i < count; ++i) during([&] { task(state, i); });
    tasks += count;
  }

  size_t tasks = 0;

 private:
  void (*enter_)();
};

inline const std::initializer_list<void (*)()> kOddModes{
    [] { std::fesetround(FE_UPWARD); },
    [] { std::fesetround(FE_DOWNWARD); },
    [] { std::fesetround(FE_TOWARDZERO); },
    [] { set_control_register(control_register() | kFlushToZero); },
    [] { set_control_register(control_register() ^ kTraps); },
};

}  // namespace tenon::test
