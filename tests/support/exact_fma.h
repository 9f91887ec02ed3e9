// The tests' own a * b + c with one rounding.
#pragma once

namespace tenon::test {

// MinGW's library rounds twice, so there the tests need the instruction.
#if defined(__MINGW32__)
#define TENON_FMA_TARGET [[gnu::target("fma"), gnu::optimize("O1")]]
#else
#define TENON_FMA_TARGET
#endif

TENON_FMA_TARGET inline float exact_fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
TENON_FMA_TARGET inline double exact_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}

#undef TENON_FMA_TARGET

}  // namespace tenon::test
