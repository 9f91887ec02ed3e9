// List: a read-only span that a braced list converts to as well.
#pragma once

#include <initializer_list>
#include <span>

#include "tenon/core/macros.h"

namespace tenon {

/// For parameters only: it borrows `{a, b, c}`, a vector, an array or a span.
template <class T>
class List : public std::span<const T> {
 public:
  using std::span<const T>::span;  // NOLINT(modernize-use-equals-default): it is inherited.
  constexpr List() = default;
  constexpr List(std::span<const T> items) : std::span<const T>(items) {}
  constexpr List(std::initializer_list<T> items TENON_LIFETIME_BOUND)
      : std::span<const T>(items.begin(), items.size()) {}
};

}  // namespace tenon
