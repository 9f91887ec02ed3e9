// Kept: what a temporary returns in place of a span or a string view into itself.
#pragma once

#include <utility>

namespace tenon::detail {

/// A `Borrowed` together with the owner that it points into, so that it can outlive the temporary
/// that it came from. `borrow(owner)` must give the `Borrowed`.
template <class Borrowed, class Owner>
class Kept : public Borrowed {
 public:
  constexpr explicit Kept(Owner owner) : owner_(std::move(owner)) { point_to_owner(); }
  constexpr Kept(const Kept& other) : Kept(other.owner_) {}

  constexpr Kept& operator=(Kept other) {
    owner_ = std::move(other.owner_);
    point_to_owner();
    return *this;
  }

 private:
  constexpr void point_to_owner() { Borrowed::operator=(borrow(owner_)); }

  Owner owner_;
};

}  // namespace tenon::detail
