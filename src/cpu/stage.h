// Stage: lets a kernel that works only on dense elements take a tile of any layout, by way of a
// buffer on the stack.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/move/route.h"

namespace tenon::detail::cpu {

/// Serves one operand, whose tiles have at most kBytes. Most tiles have the layout of the one
/// before, and so reuse its route.
template <int64_t kBytes>
class Stage {
 public:
  explicit Stage(int64_t element) : element_(element) {}

  /// The tile's elements, dense and in its order: where they are, or else gathered.
  const std::byte* read(const std::byte* from, const Loop<1>& tile) {
    if (tile.is_dense(0, element_)) return from;
    // A broadcast input is often the very same in one tile after another.
    if (prepare(tile, Layout::kTo) || from != gathered_from_) {
      run(route_, buffer_.data() + shift_[Layout::kTo], from + shift_[Layout::kFrom]);
    }
    gathered_from_ = from;
    return buffer_.data();
  }

  /// Has produce(dense) write the tile's elements in its order, and puts them in place.
  template <class Produce>
  void write(std::byte* to, const Loop<1>& tile, Produce produce) {
    if (tile.is_dense(0, element_)) return produce(to);
    produce(buffer_.data());
    prepare(tile, Layout::kFrom);
    run(route_, to + shift_[Layout::kTo], buffer_.data() + shift_[Layout::kFrom]);
  }

 private:
  /// Chooses a route, unless the last will do. Returns whether it did.
  bool prepare(const Loop<1>& tile, Layout::Operand buffer_side) {
    if (tile == tile_) return false;
    choose_route(tile, buffer_side);
    return true;
  }

  [[gnu::noinline]] void choose_route(const Loop<1>& tile, Layout::Operand buffer_side) {
    tile_ = tile;
    Layout layout(element_);
    int64_t pitch = element_;
    for (int i = 0; i < tile.rank; pitch *= tile.axes[i++].size) {
      PerOperand<2> stride{tile.axes[i].stride[0], tile.axes[i].stride[0]};
      stride[buffer_side] = pitch;
      layout.loop.add({tile.axes[i].size, stride});
    }
    shift_ = layout.normalise();
    choose(route_, layout, Stores::kInL1);
  }

  alignas(kCacheLine) std::array<std::byte, size_t{kBytes}> buffer_;
  int64_t element_;
  Loop<1> tile_;
  Route route_;
  PerOperand<2> shift_ = {};
  const std::byte* gathered_from_ = nullptr;
};

}  // namespace tenon::detail::cpu
