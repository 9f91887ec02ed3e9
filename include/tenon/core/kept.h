// Kept: what a temporary returns in place of a span or a string view into itself.
#pragma once

#include <concepts>
#include <utility>

namespace tenon::detail {

/// A `Borrowed` together with the owner that it points into, so that it can outlive the temporary
/// that it came from. `borrow(owner)` must give the `Borrowed`.
template <class Borrowed, class Owner>
class Kept : public Borrowed {
 public:
  constexpr Kept(std::in_place_t /*tag*/, Owner owner) : owner_(std::move(owner)), owns_(true) {
    Borrowed::operator=(borrow(owner_));
  }

  /// Borrows, as a `Borrowed` does, so that the two can meet in `?:` or an assignment.
  template <std::convertible_to<Borrowed> Other>
  constexpr Kept(const Other& other) : Borrowed(other) {}

  constexpr Kept(const Kept& other) : Borrowed(other), owner_(other.owner_), owns_(other.owns_) {
    if (owns_) Borrowed::operator=(borrow(owner_));
  }

  constexpr Kept& operator=(Kept other) {
    // What only borrows may point into the old owner, so that stays.
    if (other.owns_) owner_ = std::move(other.owner_);
    owns_ = other.owns_;
    Borrowed::operator=(owns_ ? borrow(owner_) : Borrowed(other));
    return *this;
  }

 private:
  Owner owner_;
  bool owns_ = false;
};

}  // namespace tenon::detail
