#!/usr/bin/env bash
# Checks of the headers, sources and built libraries. Runs the function that the arguments name.
source "$(dirname "$0")/common.sh"

archive=static/$LIBDIR/libtenon.a
shared_library=shared/$LIBDIR/libtenon.so

symbols() {
  nm --demangle --format=just-symbols "$@"
}

headers_compile_alone() {
  local eigen=$1 dlpack=$2 header
  cd "$SOURCE/include"
  for header in tenon/**/*.h; do
    echo "$header"
    "$CXX" "${strict[@]}" -I. -isystem "$eigen" -I"$dlpack" -fsyntax-only -x c++ - \
      <<<"#include <$header>"
  done
  refuse "a core header needs another library" --recursive --extended-regexp \
    --exclude={dlpack,eigen}.h '#include [<"](hwy/|Eigen/|unsupported/|dlpack/|cuda)' tenon
}

old_cxx_gets_one_error() {
  local printed
  printed=$("$CXX" -std=c++17 -I"$SOURCE/include" -fsyntax-only -x c++ - 2>&1 \
    <<<'#include <tenon/tenon.h>' || true)
  echo "$printed"
  [[ $(grep --count 'error:' <<<"$printed") == 1 && $printed == *tenon/c_api.h* ]]
}

# Fails if a file in the folder includes a header of tenon's from outside the folders named.
# A third argument matches single headers that are allowed as well.
may_include() {
  local folder=$1 includes
  includes=$(grep --with-filename '#include "' "$SOURCE/$folder"/*.*)
  refuse "$folder may include only from $2" --invert-match --extended-regexp \
    "#include \"(hwy/.*|($2)/[^/]*|${3:-})\"" <<<"$includes"
}

includes_go_one_way() {
  local public='tenon|tenon/core|tenon/ops'
  may_include src/ops "$public|ops|plan|runtime" 'cpu/(cpu|strings).h|math/integer_power.h'
  refuse "only dispatch.h may name a backend" --exclude='dispatch.*' --extended-regexp \
    --recursive '\bcpu(::|/)|backend->' "$SOURCE/src/ops"
  may_include src/c_api "$public|c_api" ops/checks.h
  local cpu='tenon|tenon/core|plan|platform|cpu|cpu/kernels' family
  may_include src/cpu "$cpu|cpu/move|cpu/kernels/(move|crc)"
  may_include src/cpu/move "$cpu|cpu/move|cpu/kernels/move"
  may_include src/cpu/crc "$cpu|cpu/(crc|kernels/crc)" cpu/move/route.h
  may_include src/cpu/pow "$cpu|cpu/pow|cpu/kernels/(pow|convert)" math/integer_power.h
  may_include src/cpu/convert "$cpu|cpu/kernels/convert"
  for family in move crc pow convert; do
    may_include src/cpu/kernels/$family "tenon/core|platform|math|cpu/kernels(/$family)?" \
      'cpu/tuning.h|plan/(elementwise|integers|pattern|range).h|cpu/kernels/move/grid.h'
  done
  may_include src/cuda "tenon|tenon/core|cuda|cuda/backend|cuda/kernels" c_api/boundary.h
  may_include src/cuda/backend "tenon|tenon/core|plan|platform|cuda/backend|cuda/kernels"
  may_include src/cuda/kernels "tenon/core|plan|cuda/kernels|math"
  may_include src/runtime "tenon|tenon/core|runtime|platform"
  may_include src/platform "tenon/core|platform"
  may_include src/plan "tenon|tenon/core|plan"
  # isa.cc defines the functions that context.h declares.
  may_include src/cpu/kernels "tenon/core|cpu/kernels|platform" \
    'tenon/context.h|cpu/tuning.h|cpu/kernels/move/grid.h'
  may_include src/math "tenon/core|math"
  may_include include/tenon/core "tenon/core"
}

# An editor shows the `///` lines just above a declaration.
exports_have_comments() {
  refuse "these have no comment" . < <(awk '
    /^(class )?TENON_(API|EXPORT) / && previous !~ /^\/\/\// { print FILENAME ": " $0 }
    { previous = $0 }' "$SOURCE"/include/tenon/**/*.h)
}

shared_library_is_small() {
  local bytes
  strip -o stripped.so "$shared_library"
  bytes=$(stat --format %s stripped.so)
  echo "$bytes bytes"
  ((bytes < 1280 * 1024))
}

# Each symbol must belong to a function or class that a public header marks with TENON_API.
exports_only_the_api() {
  local api exported
  api=$(grep --recursive --no-filename --only-matching --perl-regexp \
    '^class TENON_API \K\w+|^TENON_API .*? \K\w+(?=\()' "$SOURCE/include" | paste -sd '|')
  exported=$(symbols --dynamic --defined-only "$shared_library")
  grep --quiet '^tenon::pow(' <<<"$exported"
  diff <(grep '^tenon_' <<<"$exported" | sort) <(grep --null-data --only-matching --perl-regexp \
    '\nTENON_EXPORT [^(]*\s\Ktenon_(?!context_with_cuda)\w+(?=\()' "$SOURCE/include/tenon/c_api.h" |
    tr '\0' '\n' | sort)
  exported=$(grep --invert-match '^tenon_' <<<"$exported")
  refuse "these are exported" --invert-match --extended-regexp \
    "^((typeinfo|typeinfo name|vtable) for )?tenon::(detail::)?($api)(\(|::~?\w+\(|$)" <<<"$exported"
}

crc32c_links_little_else() {
  local linked
  "$CXX" "${strict[@]}" -O2 -Istatic/include "$consumer/crc_only.cc" "$archive" -pthread -o crc_only
  ./crc_only
  linked=$(symbols --defined-only crc_only)
  grep --quiet '^tenon::crc32c(' <<<"$linked"
  refuse "these are linked" --extended-regexp 'tenon::.*(\b|_)pow(\b|_)|Pow([A-Z]|\b)' <<<"$linked"
  strip crc_only
  stat --format '%s bytes' crc_only
  (($(stat --format %s crc_only) < 100 * 1024))
}

# std::terminate is not listed: compilers refer to it from every noexcept function.
never_prints_or_exits() {
  local called
  local prints='v?[fd]?printf|f?puts|f?putc|putchar|f?write|perror|syslog|stdout|stderr'
  local streams='std::w?(cout|cerr|clog)'
  local stops='abort|exit|_Exit|quick_exit|raise|kill|assert_fail|hwy::.*|std::.*assert_fail.*'
  called=$(symbols --undefined-only "$archive")
  grep --quiet '^operator new(' <<<"$called"
  refuse "these are called" --line-regexp --extended-regexp \
    "_*($prints|$streams|$stops)(_chk|_unlocked)?" <<<"$called"
}

"$@"
