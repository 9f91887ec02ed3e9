// Result: a value, or the Status that says why there is none.
#pragma once

#include <concepts>
#include <new>
#include <type_traits>
#include <utility>

#include "tenon/core/status.h"

namespace tenon {

namespace detail {
// Lets a Result of a view carry the view's transformations.
template <class T>
struct ResultMembers {};

/// What `->` reaches in a temporary Result of a shape, a type, a view or a Tensor. A pointer to the
/// value itself would hide that it is a temporary, and its members would return references into it.
template <class T>
struct StandIn;

template <class T>
inline constexpr bool kHasStandIn = false;
}  // namespace detail

/// A value, or the Status that says why there is none. It reads like std::expected.
/// `value()`, `*` and `->` fail as Status::value() does.
template <class T>
class [[nodiscard]] Result : public detail::ResultMembers<T> {
 public:
  Result(const T& value) : value_(value) {}
  Result(T&& value) : value_(std::move(value)) {}

  template <class... Argument>
  explicit Result(std::in_place_t /*tag*/, Argument&&... arguments)
      : value_(std::forward<Argument>(arguments)...) {}

  Result(Status status)
      : status_(status.ok() ? detail::invalid("Result: made from a Status that has not failed")
                            : std::move(status)) {
    if (ok()) __builtin_unreachable();
  }

  Result(const Result& other) requires std::is_copy_constructible_v<T> : status_(other.status_) {
    if (other.ok()) new (&value_) T(other.value_);
  }

  // Copies the status, so that a failure that is moved from stays a failure.
  // NOLINTNEXTLINE(performance-move-constructor-init)
  Result(Result&& other) noexcept : status_(other.status_) {
    if (other.ok()) new (&value_) T(std::move(other.value_));
  }

  Result& operator=(Result other) noexcept {
    this->~Result();
    new (this) Result(std::move(other));
    return *this;
  }

  ~Result() {
    if (ok()) value_.~T();
  }

  bool ok() const { return status_.ok(); }
  explicit operator bool() const { return ok(); }
  const Status& status() const& TENON_LIFETIME_BOUND { return status_; }
  Status status() const&& { return status_; }

  bool operator==(const Result& other) const requires std::equality_comparable<T> {
    return status_ == other.status_ && (!ok() || value_ == other.value_);
  }

  TENON_EXCEPTION_ABI T& value() & {
    status_.value();
    return value_;
  }
  TENON_EXCEPTION_ABI const T& value() const& {
    status_.value();
    return value_;
  }
  TENON_EXCEPTION_ABI T value() && { return std::move(value()); }
  TENON_EXCEPTION_ABI T value() const&& { return value(); }

  TENON_EXCEPTION_ABI T& operator*() & { return value(); }
  TENON_EXCEPTION_ABI const T& operator*() const& { return value(); }
  TENON_EXCEPTION_ABI T operator*() && { return std::move(value()); }
  TENON_EXCEPTION_ABI T operator*() const&& { return value(); }
  TENON_EXCEPTION_ABI T* operator->() & { return &value(); }
  TENON_EXCEPTION_ABI const T* operator->() const& { return &value(); }
  TENON_EXCEPTION_ABI auto operator->() && requires detail::kHasStandIn<T> {
    return detail::StandIn<T>(value());
  }

 private:
  Status status_;
  union {
    T value_;  // NOLINT(readability-identifier-naming): private, though the union makes it public.
  };
};

namespace detail {

template <class T>
Status status_of(const Result<T>& result) {
  return status_of(result.status());
}

}  // namespace detail
}  // namespace tenon
