// Compiler attributes that the public headers need.
#pragma once

#include "tenon/core/abi.h"
#include "tenon/core/export.h"

#define TENON_API TENON_EXPORT TENON_ABI_TAG

// For code that runs only when a call fails, to keep it out of the caller's hot path.
#define TENON_COLD __attribute__((cold, noinline))

#if defined(__clang__)
#define TENON_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define TENON_LIFETIME_BOUND
#endif

// Renames a function whose body differs under -fno-exceptions, so that one program can hold both.
#if defined(__cpp_exceptions)
#define TENON_EXCEPTION_ABI
#else
#define TENON_EXCEPTION_ABI __attribute__((abi_tag("noexceptions")))
#endif

/// Returns from the enclosing function if a Status or Result has failed.
#define TENON_TRY(...)                                                    \
  do {                                                                    \
    if (auto&& tenon_try = (__VA_ARGS__); !tenon_try.ok()) [[unlikely]] { \
      return ::tenon::detail::status_of(tenon_try);                       \
    }                                                                     \
  } while (false)
