// Every kernel in a table goes through this. Included for each instruction set.
//
// If the upper halves of the vector registers are left dirty, the application's next SSE loop can
// run six times slower. Compilers should clear them, but GCC misses some returns, and at -O1 all.
// NOLINTBEGIN(misc-definitions-in-headers)

struct ClearUpperHalves {
  HWY_INLINE ~ClearUpperHalves() {  // NOLINT(modernize-use-equals-default)
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    _mm256_zeroupper();
#endif
  }
};

template <auto kKernel, class Signature = decltype(kKernel)>
struct Clean;

template <auto kKernel, class Return, class... Argument>
struct Clean<kKernel, Return (*)(Argument...)> {
  [[gnu::flatten]] static Return run(Argument... arguments) {
    const ClearUpperHalves on_return;
    return kKernel(arguments...);
  }
};

template <auto kKernel>
constexpr auto kClean = Clean<kKernel>::run;

// NOLINTEND(misc-definitions-in-headers)
