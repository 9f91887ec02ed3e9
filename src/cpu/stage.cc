#include "cpu/stage.h"

namespace tenon::detail::cpu {

void TileCopier::choose_route(int64_t element, const Loop<1>& tile, Layout::Operand dense_side,
                              Stores stores, Chooser chooser) {
  tile_ = tile;
  Layout layout(element);
  int64_t pitch = element;
  for (int i = 0; i < tile.rank; pitch *= tile.axes[i++].size) {
    PerOperand<2> stride{tile.axes[i].stride[0], tile.axes[i].stride[0]};
    stride[dense_side] = pitch;
    layout.loop.add({tile.axes[i].size, stride});
  }
  shift_ = layout.normalise();
  chooser(route_, layout, stores, 1);
}

}  // namespace tenon::detail::cpu
