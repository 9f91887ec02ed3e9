// Builds short text on the stack, so that reporting an error cannot itself run out of memory.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <iosfwd>
#include <string_view>
#include <type_traits>

#include "tenon/core/macros.h"

namespace tenon::detail {

/// Joins its arguments. A type becomes printable by having `void print(Text&, const T&)`.
class Text {
 public:
  template <class... Part>
  explicit Text(const Part&... parts) {
    append(parts...);
  }

  template <class... Part>
  void append(const Part&... parts) {
    (append_one(parts), ...);
  }

  std::string_view view() const { return {buffer_.data(), size_}; }

 private:
  template <class T>
  void append_one(const T& part) {
    if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      append_chars(part);
    } else if constexpr (std::is_same_v<T, bool>) {
      append_chars(part ? "true" : "false");
    } else if constexpr (std::is_arithmetic_v<T>) {
      append_number(part);
    } else {
      print(*this, part);
    }
  }

  TENON_COLD void append_chars(std::string_view chars) {
    size_ += chars.copy(buffer_.data() + size_, buffer_.size() - size_);
  }

  template <class T>
  TENON_COLD void append_number(T number) {
    char* const first = buffer_.data();
    const auto [end, error] = std::to_chars(first + size_, first + buffer_.size(), number);
    if (error == std::errc()) size_ = static_cast<size_t>(end - first);
  }

  std::array<char, 1024> buffer_;  // What does not fit is cut off.
  size_t size_ = 0;
};

}  // namespace tenon::detail

namespace tenon {

/// Streams any tenon type that has a `to_string`, without this header needing <ostream>.
template <class Traits, class T,
          class = decltype(print(std::declval<detail::Text&>(), std::declval<const T&>()))>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& value) {
  return stream << detail::Text(value).view();
}

}  // namespace tenon
