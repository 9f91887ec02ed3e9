// Turns a fuzzer's bytes into arguments. Each target defines `fuzz`, and includes this once.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <utility>

#include "support/reference.h"
#include "tenon/tenon.h"

namespace tenon::test {

class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  /// Zero once the bytes have run out.
  uint8_t byte() {
    if (bytes_.empty()) return 0;
    return std::exchange(bytes_, bytes_.subspan(1)).front();
  }

  /// From -2 to 9, or near a power of two of either sign.
  int64_t number() {
    const uint8_t kind = byte();
    if (kind < 240) return (kind + 2) % 12 - 2;
    const uint64_t near = (uint64_t{1} << byte() % 64) + kind % 4U - 2;
    return static_cast<int64_t>(kind < 248 ? near : 0 - near);
  }

  int axis() { return static_cast<int>(number()); }

  Sizes numbers(size_t count) {
    Sizes result(count);
    for (int64_t& each : result) each = number();
    return result;
  }

  /// Up to one dimension too many.
  Sizes sizes() { return numbers(byte() % (kMaxRank + 2U)); }

  /// Including one that does not exist.
  DType dtype() { return static_cast<DType>(byte() % (static_cast<int>(detail::kNoDType) + 1)); }

 private:
  std::span<const uint8_t> bytes_;
};

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", what);
  std::abort();
}

/// Whether every element of a view lies in `memory`.
inline bool is_within(const View& view, std::span<const std::byte> memory) {
  if (view.shape().numel() == 0) return true;
  __extension__ using Wide = __int128;
  const Wide size = size_of(view.dtype());
  Wide low = reinterpret_cast<uintptr_t>(view.data());
  low -= reinterpret_cast<uintptr_t>(memory.data());
  Wide high = low + size;
  for (size_t axis = 0; axis < view.strides().size(); ++axis) {
    const Wide reach = (view.shape().dims()[axis] - 1) * size * view.strides()[axis];
    (reach < 0 ? low : high) += reach;
  }
  return low >= 0 && high <= Wide{memory.size()};
}

/// Whether it is safe and quick to visit every element.
inline bool can_visit(const View& view, std::span<const std::byte> memory) {
  return view.shape().numel() <= 4096 && view.dtype() != DType::kString &&
         view.device() == Device() && is_within(view, memory);
}

void fuzz(Input& input);

}  // namespace tenon::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tenon::test::Input input({data, size});
  tenon::test::fuzz(input);
  return 0;
}
