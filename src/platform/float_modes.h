// Gives a scope IEEE's default modes: round to nearest, subnormals kept, and no traps.
#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace tenon::detail::platform {

/// The arithmetic must be behind a call, or the compiler may move it out of the scope.
class DefaultFloatModes {
 public:
  DefaultFloatModes(const DefaultFloatModes&) = delete;
  DefaultFloatModes& operator=(const DefaultFloatModes&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  // Writing the register is slow, and nearly every caller has the defaults already.
  DefaultFloatModes() {
    if (differs()) write(kDefault);
  }
  ~DefaultFloatModes() {
    if (differs()) write(saved_);
  }

 private:
#if defined(__x86_64__)
  using Register = uint32_t;
  static constexpr Register kDefault = 0x1f80;
  static constexpr Register kFlags = 0x3f;
  static Register read() { return _mm_getcsr(); }
  static void write(Register value) { _mm_setcsr(value); }
#else
  using Register = uint64_t;
  static constexpr Register kDefault = 0;
  static constexpr Register kFlags = 0;
  static Register read() {
    Register value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void write(Register value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }
#endif
  bool differs() const { return (saved_ & ~kFlags) != kDefault; }

  Register saved_ = read();
#else
  DefaultFloatModes() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatModes() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace tenon::detail::platform
