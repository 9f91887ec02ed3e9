// The headers must compile after <windows.h>, with its macros.
#if defined(_WIN32)
#undef NOMINMAX
#include <windows.h>
#endif

// clang-format off
// The standard library's own headers undo those two macros, so they come first here.
#include <algorithm>
#include <memory_resource>
#include <ranges>
#include <span>
#include <string>
#undef min
#undef max
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
// clang-format on

#include "tenon/c_api.h"
#include "tenon/cuda.h"
#include "tenon/tenon.h"
