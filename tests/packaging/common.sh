# shellcheck shell=bash disable=SC2034
# What use.sh and inspect.sh share. CMakeLists.txt sets CXX, SOURCE and LIBDIR, and the current
# folder is where packages are installed.
set -euo pipefail
shopt -s inherit_errexit globstar

consumer=$SOURCE/tests/packaging/consumer
c_consumer=$SOURCE/tests/packaging/c_consumer
strict=(-std=c++20 -Werror -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
  -fno-exceptions -fno-rtti)

# Fails if the text on standard input has a line that grep's arguments select.
refuse() {
  local reason=$1 status=0
  shift
  grep "$@" || status=$?
  ((status == 1)) && return
  echo "Failed: $reason" >&2
  return 1
}
