// ViewList and MutableViewList: the inputs or outputs of an operator that takes many.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <utility>

#include "tenon/core/view.h"

namespace tenon {
namespace detail {

/// The regions inside an array of views or Tensors, whichever it is.
class RegionList {
 public:
  RegionList() = default;

  template <class Holder>
  RegionList(const Holder* holders, size_t count)
      : first_(count == 0 ? nullptr : reinterpret_cast<const std::byte*>(&holders->raw())),
        size_and_pitch_(count << kPitchBits | sizeof(Holder)) {
    static_assert(sizeof(Holder) < 1 << kPitchBits);
  }

  size_t size() const { return size_and_pitch_ >> kPitchBits; }

  void drop_last() { size_and_pitch_ -= 1 << kPitchBits; }

  const Region& operator[](size_t i) const {
    return *reinterpret_cast<const Region*>(first_ + i * (size_and_pitch_ % (1 << kPitchBits)));
  }

 private:
  static constexpr int kPitchBits = 9;  // The rest count more views than memory can hold.

  // Two words, so that a list is passed in registers.
  const std::byte* first_ = nullptr;
  size_t size_and_pitch_ = 0;
};

template <class Reference, class Target>
concept HoldsRegion = std::convertible_to<Reference, Target> && requires(Reference holder) {
  { holder.raw() } -> std::same_as<const Region&>;
};

/// An item of a braced list. Unlike a View, it can be made from a temporary Tensor.
template <class Void>
struct ListedView : BasicView<Void> {
  using BasicView<Void>::BasicView;
  ListedView() = default;

  template <std::convertible_to<const BasicView<Void>&> Holder>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it copies a ListedView correctly too.
  ListedView(Holder&& holder) : BasicView<Void>(region_of(std::forward<Holder>(holder))) {}

  template <class AnyVoid>
  ListedView(const Result<BasicView<AnyVoid>>&) = delete;  // A Result of a view: add .value()

 private:
  static const Region& region_of(const BasicView<Void>& view) { return view.raw(); }
};

}  // namespace detail

/// The inputs or outputs of an operator that takes many.
/// For parameters only. Borrows `{a, b, c}` or any contiguous range of views or Tensors.
template <class Void>
class BasicViewList {
 public:
  BasicViewList(std::initializer_list<detail::ListedView<Void>> views TENON_LIFETIME_BOUND)
      : regions_(views.begin(), views.size()) {}

  template <std::ranges::contiguous_range R>
  requires detail::HoldsRegion<std::ranges::range_reference_t<R>, BasicView<Void>>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a list is no range, so copies work.
  BasicViewList(R&& views TENON_LIFETIME_BOUND)
      : regions_(std::ranges::data(views), std::ranges::size(views)) {}

  size_t size() const { return regions_.size(); }
  BasicView<Void> operator[](size_t i) const { return BasicView<Void>(regions_[i]); }

  /// For tenon's own use.
  const detail::RegionList& raw() const { return regions_; }
  BasicViewList without_last() const {
    BasicViewList shorter = *this;
    shorter.regions_.drop_last();
    return shorter;
  }

 private:
  detail::RegionList regions_;
};

using ViewList = BasicViewList<const void>;
using MutableViewList = BasicViewList<void>;

}  // namespace tenon
