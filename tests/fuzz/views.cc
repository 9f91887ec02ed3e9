// No chain of transformations may leave the memory that the first view covered.
#include "fuzz/input.h"

namespace tenon::test {
namespace {

Result<View> transform(const View& view, Input& input) {
  const int axis = input.axis();
  switch (input.byte() % 8) {
    case 0: {
      const Sizes range = input.numbers(3);
      return view.slice(axis, range[0], range[1], range[2]);
    }
    case 1:
      return view.select(axis, input.number());
    case 2: {
      std::vector<int> axes(view.strides().size());
      for (int& each : axes) each = input.axis();
      return view.permute(axes);
    }
    case 3:
      return view.flip(axis);
    case 4:
      return view.unsqueeze(axis);
    case 5:
      return view.reshape(input.sizes());
    case 6:
      return view.squeeze(axis);
    default:
      return view.broadcast_to(input.sizes());
  }
}

}  // namespace

void fuzz(Input& input) {
  static const Bytes memory(1 << 14);
  const DType dtype = input.dtype();
  const Sizes sizes = input.sizes();
  const Result<View> first =
      view(&memory[memory.size() / 2], dtype, sizes, input.numbers(sizes.size()));
  if (!first.ok()) return;
  const bool within = is_within(*first, memory);
  View current = *first;
  while (!input.empty()) {
    const Result<View> next = transform(current, input);
    if (next.ok()) current = *next;
    require(!within || is_within(current, memory), "the view stays in its memory");
  }
  if (!can_visit(current, memory)) return;
  require(*crc32c(current) == reference::crc32c(gather(current)), "the checksum is right");
  require(!to_string(current).empty(), "the view prints");
}

}  // namespace tenon::test
