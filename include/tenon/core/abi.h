// Keeps a program from linking with a build of tenon whose standard types are laid out differently.
//
// Strings, string views and long doubles cross the library's boundary inside plain structs, where
// the linker cannot see them. So under anything but the usual layout, namespace tenon lives inside
// one that names the layout, and a mismatch is an undefined symbol that says what differs.
// Every header includes this before it opens the namespace.
#pragma once

#include <cfloat>
#include <version>

#define TENON_PASTE(a, b) TENON_PASTE_EXPANDED(a, b)
#define TENON_PASTE_EXPANDED(a, b) a##b

#if defined(__x86_64__) && LDBL_MANT_DIG != 64
#define TENON_ABI TENON_PASTE(tenon_with_long_double_of_, LDBL_MANT_DIG)
#elif defined(_LIBCPP_VERSION)
#define TENON_ABI TENON_PASTE(tenon_with_libcxx_abi_, _LIBCPP_ABI_VERSION)
#elif defined(__GLIBCXX__) && !_GLIBCXX_USE_CXX11_ABI
#define TENON_ABI tenon_with_pre_cxx11_abi
#endif

#if defined(TENON_ABI)
inline namespace TENON_ABI {
namespace tenon {}
}  // namespace TENON_ABI
#endif
