// What an x86 processor says of itself.
#pragma once

#include <cpuid.h>

namespace tenon::detail::platform {

/// All zeros if the CPU has no such leaf.
struct CpuidLeaf {
  explicit CpuidLeaf(unsigned leaf, unsigned index = 0) {
    __get_cpuid_count(leaf, index, &eax, &ebx, &ecx, &edx);
  }

  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
};

}  // namespace tenon::detail::platform
