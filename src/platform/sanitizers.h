// Whether a sanitizer watches this build's loads.
#pragma once

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_HWADDRESS__) || defined(__SANITIZE_THREAD__)
#define TENON_LOADS_ARE_WATCHED true
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(hwaddress_sanitizer) || \
    __has_feature(thread_sanitizer)
#define TENON_LOADS_ARE_WATCHED true
#endif
#endif
#if !defined(TENON_LOADS_ARE_WATCHED)
#define TENON_LOADS_ARE_WATCHED false
#endif

namespace tenon::detail::platform {

/// If so, loading the bytes between an input's elements could be reported, even to discard them.
inline constexpr bool kLoadsAreWatched = TENON_LOADS_ARE_WATCHED;

}  // namespace tenon::detail::platform
