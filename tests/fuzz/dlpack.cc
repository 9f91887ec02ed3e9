// Any DLTensor is refused, or gives a view that survives a round trip.
#include "tenon/dlpack.h"
#include "fuzz/input.h"

namespace tenon::test {

void fuzz(Input& input) {
  static Bytes memory(1 << 14);
  const uint8_t nulls = input.byte();
  Sizes sizes = input.sizes();
  Sizes strides = input.numbers(sizes.size());
  DLTensor tensor{
      .data = (nulls & 1) != 0 ? nullptr : &memory[memory.size() / 2],
      .device = {kDLCPU, input.axis()},
      .ndim = (nulls & 2) != 0 ? -1 : static_cast<int>(sizes.size()),
      .dtype = {input.byte(), input.byte(), static_cast<uint16_t>(input.number())},
      .shape = (nulls & 4) != 0 ? nullptr : sizes.data(),
      .strides = (nulls & 8) != 0 ? nullptr : strides.data(),
      .byte_offset = static_cast<uint64_t>(input.number()),
  };
  const int32_t device_type = input.byte();
  std::memcpy(&tensor.device.device_type, &device_type, sizeof device_type);

  const Result<MutableView> imported = mutable_from_dlpack(tensor);
  require(imported.ok() == from_dlpack(tensor).ok(), "both imports agree");
  if (!imported.ok()) return;
  require(imported->shape() == Shape(sizes), "the shape is kept");
  // DLPack asks for a null address where there are no elements.
  const View expected =
      *view(imported->shape().numel() == 0 ? nullptr : imported->data(), imported->dtype(),
            imported->shape(), imported->strides(), imported->device());
  require(*from_dlpack(**to_dlpack(*imported)) == expected, "a round trip changes nothing else");
  if (!can_visit(*imported, memory)) return;
  require(*crc32c(*imported) == reference::crc32c(gather(*imported)), "the checksum is right");
}

}  // namespace tenon::test
