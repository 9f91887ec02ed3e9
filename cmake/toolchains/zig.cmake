# Zig's Clang, libc++ and system headers, for -DZIG_TARGET=x86_64-linux-musl, aarch64-macos or
# x86_64-macos. `zig` must be on the path.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES "macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL true)  # Only installing needs it, and Zig has none.
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
set(CMAKE_C_COMPILER zig cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER zig c++ -target ${ZIG_TARGET})
# Unless told not to, Zig adds debug information, and a sanitizer to unoptimised files.
set(CMAKE_CXX_FLAGS_INIT "-g0 -fno-sanitize=undefined")
