#include "cuda/backend/transpose.h"

#include <algorithm>
#include <bit>

namespace tenon::detail::cuda {
namespace {

class Transposer {
 public:
  Transposer(const Stream& stream, const CopyPlan& plan)
      : stream_(stream),
        plan_(plan),
        planes_(plan.loop),
        y_(planes_.take(planes_.fastest_axis(CopyPlan::kFrom))),
        x_(planes_.take(0)) {}

  template <class Unit>
  Status run() const {
    if constexpr (sizeof(Unit) <= 4) {
      constexpr int64_t kLongAxis = 64;
      if (x_.size >= kLongAxis && y_.size * plan_.run >= kLongAxis && is_whole_vectors()) {
        return launch<WideTransposeKernel<Unit>>();
      }
      if (x_.size >= kLongAxis && y_.size >= kLongAxis) return launch<FixedTransposeKernel<Unit>>();
    }
    // Tiles are square, unless one axis is too short for that.
    constexpr uint32_t kTileBits = TransposeKernel<Unit>::kTileBits;
    const auto bits_for = [](int64_t size, uint32_t most) {
      return std::min(static_cast<uint32_t>(std::bit_width(static_cast<uint64_t>(size - 1))), most);
    };
    const uint32_t x_bits = bits_for(x_.size, kTileBits - bits_for(y_.size, kTileBits / 2));
    return launch<TransposeKernel<Unit>>(x_bits, kTileBits - x_bits);
  }

 private:
  bool is_whole_vectors() const {
    const Alignment alignment(plan_.to, plan_.from, planes_, x_.size * plan_.run,
                              y_.size * plan_.run, x_.stride[CopyPlan::kFrom],
                              y_.stride[CopyPlan::kTo]);
    return x_.stride[CopyPlan::kTo] == plan_.run && y_.stride[CopyPlan::kFrom] == plan_.run &&
           alignment.width() == kVectorBytes;
  }

  template <class Kernel>
  Status launch(uint32_t x_bits = Kernel::kXBits, uint32_t y_bits = Kernel::kYBits) const {
    const auto tiled = [](const Loop<2>::Axis& axis, uint32_t bits) {
      return TileAxis{axis.size, axis.stride, bits, Divider(((axis.size - 1) >> bits) + 1)};
    };
    const Kernel kernel{
        {plan_.to, plan_.from, tiled(x_, x_bits), tiled(y_, y_bits), Indexer<2>(planes_)}};
    return stream_.launch(kernel, kernel.x.tiles.divisor() * kernel.y.tiles.divisor() *
                                      static_cast<uint64_t>(planes_.count()));
  }

  const Stream& stream_;
  const CopyPlan& plan_;
  Loop<2> planes_;
  Loop<2>::Axis y_;  // The source's fastest axis.
  Loop<2>::Axis x_;  // The destination's.
};

}  // namespace

bool is_transpose(const CopyPlan& plan) {
  // A smaller one fits in cache, and is better off sharing a launch.
  constexpr int64_t kLeastRuns = 4096;
  if (plan.loop.rank < 2 || plan.loop.count() < kLeastRuns) return false;
  const int along = plan.loop.fastest_axis(CopyPlan::kFrom);
  // A tiny plane would leave most of each tile empty.
  const bool fills_tiles = plan.loop.axes[0].size * plan.loop.axes[along].size >= 512;
  return along != 0 && fills_tiles && plan.loop.axes[0].stride[CopyPlan::kFrom] != 0 &&
         Alignment(plan.to, plan.from, plan.run, plan.loop).width() == plan.run;
}

Status transpose(const Stream& stream, const CopyPlan& plan) {
  const Transposer transposer(stream, plan);
  return with_unit(static_cast<uint32_t>(plan.run),
                   [&](auto unit) { return transposer.run<decltype(unit)>(); });
}

}  // namespace tenon::detail::cuda
