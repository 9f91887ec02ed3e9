// Status: success, or what went wrong.
#pragma once

#include <cstddef>
#include <exception>
#include <new>
#include <string_view>
#include <utility>

#include "tenon/core/kept.h"
#include "tenon/core/macros.h"
#include "tenon/core/text.h"

namespace tenon {

/// The kind of a failure.
enum class Code {
  kOk,
  kInvalidArgument,
  kUnsupported,  ///< A sound request that tenon does not serve, such as pow of complex numbers.
  kOutOfMemory,
  kDeviceError,  ///< What the call ran on failed: CUDA, or the application's Executor.
};

/// Success, or a Code and a message that says what went wrong.
/// It is one pointer wide. Success allocates nothing, and nothing here throws but `value()`.
class [[nodiscard]] Status {
 public:
  constexpr Status() = default;

  /// Becomes kOutOfMemory if the message cannot be stored.
  Status(Code code, std::string_view message)
      : failure_(code == Code::kOk ? nullptr : store(code, message)) {}

  Status(const Status& other)
      : failure_(other.ok() ? nullptr : store(other.code(), other.message())) {}
  Status(Status&& other) noexcept : failure_(std::exchange(other.failure_, nullptr)) {}

  Status& operator=(Status other) noexcept {
    std::swap(failure_, other.failure_);
    return *this;
  }

  ~Status() {
    if (failure_ != nullptr) release(failure_);
  }

  bool ok() const { return failure_ == nullptr; }
  explicit operator bool() const { return ok(); }
  Code code() const { return ok() ? Code::kOk : failure_->code; }

  /// Empty on success. A null character follows it.
  std::string_view message() const& TENON_LIFETIME_BOUND { return ok() ? "" : failure_->message; }
  /// The same, as a string view that has its own copy of the characters.
  detail::Kept<std::string_view, Status> message() const&&;

  /// On failure throws Error; without exceptions, terminates.
  TENON_EXCEPTION_ABI void value() const;

  bool operator==(const Status& other) const {
    return code() == other.code() && message() == other.message();
  }

  friend void print(detail::Text& text, const Status& status) {
    text.append(status.ok() ? "ok" : status.message());
  }

 private:
  friend std::string_view borrow(const Status& status) { return status.message(); }

  struct Failure {
    Code code;
    bool on_heap;
    std::string_view message;
  };

  TENON_COLD __attribute__((returns_nonnull)) static const Failure* store(
      Code code, std::string_view message) {
    static constexpr Failure kNoMemory{Code::kOutOfMemory, false, "out of memory"};
    void* const block = ::operator new(sizeof(Failure) + message.size() + 1, std::nothrow);
    if (block == nullptr) return &kNoMemory;
    char* const chars = static_cast<char*>(block) + sizeof(Failure);
    chars[message.copy(chars, message.size())] = '\0';
    return new (block) Failure{code, true, {chars, message.size()}};
  }

  TENON_COLD static void release(const Failure* failure) {
    if (failure->on_heap) ::operator delete(const_cast<Failure*>(failure));
  }

  const Failure* failure_ = nullptr;
};

/// What `value()` throws.
class TENON_API Error : public std::exception {
 public:
  explicit Error(Status status) : status_(std::move(status)) {}
  const Status& status() const& TENON_LIFETIME_BOUND { return status_; }
  Status status() const&& { return status_; }
  const char* what() const noexcept override { return status_.message().data(); }

 private:
  Status status_;
};

inline detail::Kept<std::string_view, Status> Status::message() const&& {
  return {std::in_place, *this};
}

inline void Status::value() const {
  if (ok()) return;
#if defined(__cpp_exceptions)
  throw Error(*this);
#else
  std::terminate();
#endif
}

namespace detail {

// Parts arrive by value so that literals of every length share one instantiation.
template <class... Part>
TENON_COLD Status failure(Code code, Part... parts) {
  return {code, Text(parts...).view()};
}

template <class... Part>
TENON_COLD Status invalid(Part... parts) {
  return failure(Code::kInvalidArgument, parts...);
}

template <class... Part>
TENON_COLD Status unsupported(Part... parts) {
  return failure(Code::kUnsupported, parts...);
}

TENON_COLD inline Status status_of(const Status& status) { return status; }

/// Runs `work`, and turns a failed allocation in it into a Status.
template <class Work>
TENON_EXCEPTION_ABI Status catch_bad_alloc([[maybe_unused]] const char* op, Work work) {
#if defined(__cpp_exceptions)
  try {
    work();
  } catch (const std::bad_alloc&) {
    return failure(Code::kOutOfMemory, op, ": out of memory");
  }
#else
  work();
#endif
  return {};
}

}  // namespace detail
}  // namespace tenon
