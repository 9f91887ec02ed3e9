// Stage: lets a kernel that works only on dense elements take a tile of any layout, by way of a
// buffer on the stack.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/move/route.h"

namespace tenon::detail::cpu {

using Chooser = void (*)(Route&, const Layout&, Stores, int64_t uses);

/// Copies one operand's tiles to or from dense memory. Most tiles have the layout of the one
/// before, and so reuse its route.
class TileCopier {
 public:
  /// Chooses a route, unless the last will do. Returns whether it did.
  bool prepare(int64_t element, const Loop<1>& tile, Layout::Operand dense_side,
               Stores stores = Stores::kInL1, Chooser chooser = choose) {
    if (tile == tile_) return false;
    choose_route(element, tile, dense_side, stores, chooser);
    return true;
  }

  void copy(std::byte* to, const std::byte* from) const {
    run(route_, to + shift_[Layout::kTo], from + shift_[Layout::kFrom]);
  }

 private:
  void choose_route(int64_t element, const Loop<1>& tile, Layout::Operand dense_side, Stores stores,
                    Chooser chooser);

  Loop<1> tile_;
  Route route_;
  PerOperand<2> shift_ = {};
};

/// Serves one operand, whose tiles have at most kBytes.
template <int64_t kBytes, Chooser kChooser = choose>
class Stage {
 public:
  /// The tile's elements, dense and in its order: where they are, or else gathered.
  const std::byte* read(const std::byte* from, int64_t element, const Loop<1>& tile) {
    if (tile.is_dense(0, element)) return from;
    // A broadcast input is often the very same in one tile after another.
    if (copier_.prepare(element, tile, Layout::kTo, Stores::kInL1, kChooser) ||
        from != gathered_from_) {
      copier_.copy(buffer_.data(), from);
    }
    gathered_from_ = from;
    return buffer_.data();
  }

  /// Has produce(dense) write the tile's elements in its order, and puts them in place.
  template <class Produce>
  void write(std::byte* to, int64_t element, const Loop<1>& tile, Produce produce) {
    const bool is_dense = tile.is_dense(0, element);
    produce(is_dense ? to : buffer_.data());
    if (is_dense) return;
    copier_.prepare(element, tile, Layout::kFrom);
    copier_.copy(to, buffer_.data());
  }

 private:
  alignas(kCacheLine) std::array<std::byte, size_t{kBytes}> buffer_;
  TileCopier copier_;
  const std::byte* gathered_from_ = nullptr;
};

}  // namespace tenon::detail::cpu
