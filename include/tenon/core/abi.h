// Keeps a program from linking with a build of tenon whose standard types are laid out differently.
//
// Strings, string views and long doubles cross the library's boundary inside plain structs, where
// the linker cannot see them. So under anything but the usual layout, every exported name gets a
// tag, and a mismatch is an undefined symbol that says what differs.
#pragma once

#include <cfloat>
#include <version>

#if defined(__x86_64__) && LDBL_MANT_DIG == 53
#define TENON_ABI_TAG __attribute__((abi_tag("needs_long_double_64")))
#elif defined(__x86_64__) && LDBL_MANT_DIG == 113
#define TENON_ABI_TAG __attribute__((abi_tag("needs_long_double_128")))
#elif defined(_LIBCPP_VERSION) && _LIBCPP_ABI_VERSION == 1
#define TENON_ABI_TAG __attribute__((abi_tag("needs_libcxx")))
#elif defined(_LIBCPP_VERSION)
#define TENON_ABI_TAG __attribute__((abi_tag("needs_libcxx_abi_2")))
#elif defined(__GLIBCXX__) && !_GLIBCXX_USE_CXX11_ABI
#define TENON_ABI_TAG __attribute__((abi_tag("needs_pre_cxx11_abi")))
#else
#define TENON_ABI_TAG
#endif
