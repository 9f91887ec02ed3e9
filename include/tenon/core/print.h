// Prints a tensor's elements.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "tenon/core/scalar.h"
#include "tenon/core/view.h"

namespace tenon {
namespace detail {

inline void print_elements(std::string& out, const Region& region, int axis, const std::byte* at) {
  if (axis == region.rank()) {
    out += Text(Scalar::load(region.dtype, at)).view();
    return;
  }
  constexpr int64_t kMostInFull = 1000;
  constexpr int64_t kEdge = 3;
  const int64_t size = region.size(axis);
  const bool abridged = region.shape.numel() > kMostInFull && size > 2 * kEdge;
  const auto separate = [&] {
    const auto breaks = static_cast<size_t>(region.rank() - 1 - axis);
    out.append(",")
        .append(breaks, '\n')
        .append(breaks == 0 ? 1 : static_cast<size_t>(axis) + 1, ' ');
  };
  out += '[';
  for (int64_t i = 0; i < size; ++i) {
    if (i > 0) separate();
    if (abridged && i == kEdge) {
      out += "...";
      separate();
      i = size - kEdge;
    }
    print_elements(out, region, axis + 1, at + i * region.byte_stride(axis));
  }
  out += ']';
}

}  // namespace detail

/// Nested like NumPy's, and abridged beyond 1000 elements. Device memory is described, not read.
inline std::string to_string(const View& view) {
  const detail::Region& region = view.raw();
  if (!region.valid) return std::string(region.refusal("invalid view: ").message());
  if (!region.device.is_usable_from(Device())) {
    return std::string(detail::Text(region.dtype, region.shape, " on ", region.device).view());
  }
  if (region.empty()) return "[]";
  std::string out;
  detail::print_elements(out, region, 0, region.data);
  return out;
}

template <class Traits, std::convertible_to<const View&> T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& tensor) {
  return stream << to_string(View(tensor));
}

}  // namespace tenon
