// Conversions, ragged batches, checksummed copies and shifts, on views that may overlap in any way.
// A call must give the right result, or else write nothing.
#include "fuzz/input.h"

namespace tenon::test {
namespace {

class Arena {
 public:
  Arena() {
    for (size_t i = 0; i < memory_.size(); ++i) memory_[i] = static_cast<std::byte>(i * i / 7);
    model_ = original_ = memory_;
  }

  /// An empty view, in place of one that is invalid or leaves the arena.
  MutableView any_view(Input& input, DType dtype, const Sizes& sizes) {
    std::byte* const first =
        &memory_[memory_.size() / 4 + size_t{input.byte()} * (input.byte() % 32U)];
    const bool dense = input.byte() % 2 == 0;
    const Result<MutableView> made = dense ? view_bytes({first, memory_.size() / 4}, dtype, sizes)
                                           : view(first, dtype, sizes, input.numbers(sizes.size()));
    return made.ok() && can_visit(*made, memory_) ? *made : MutableView();
  }

  /// What a view held before the call.
  View before(const View& tensor) const {
    if (tensor.shape().numel() == 0) return tensor;
    return *view(&original_[offset_of(tensor)], tensor.dtype(), tensor.shape(), tensor.strides());
  }

  void expect(const View& out, const Bytes& values) {
    if (!values.empty()) scatter(&model_[offset_of(out)], out, values);
  }

  bool is_as_expected() const { return memory_ == model_; }

 private:
  size_t offset_of(const View& tensor) const {
    return static_cast<size_t>(static_cast<const std::byte*>(tensor.data()) - memory_.data());
  }

  Bytes memory_ = Bytes(1 << 14);
  Bytes model_;
  Bytes original_;
};

void fuzz_copies(Input& input, Arena& arena) {
  const Sizes sizes = input.sizes();
  const MutableView out = arena.any_view(input, input.dtype(), sizes);
  const bool converts = input.byte() % 2 == 0;
  const View source = arena.any_view(input, converts ? input.dtype() : out.dtype(), sizes);
  if (!(converts ? convert_into(out, source) : copy_into(out, source)).ok()) return;
  const Bytes values = gather(arena.before(source));
  arena.expect(out, converts ? reference::convert(out.dtype(), source.dtype(), values) : values);
}

void fuzz_checksums(Input& input, Arena& arena) {
  std::vector<MutableView> outs;
  std::vector<View> inputs;
  for (int left = input.byte() % 4; left > 0; --left) {
    const DType dtype = input.dtype();
    const Sizes sizes = input.sizes();
    outs.push_back(arena.any_view(input, dtype, sizes));
    inputs.emplace_back(arena.any_view(input, dtype, sizes));
  }
  const MutableView crcs = arena.any_view(input, DType::kUInt32, {std::ssize(inputs)});
  if (!copy_with_crc32c(outs, inputs, crcs).ok()) return;
  std::vector<uint32_t> expected;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Bytes values = gather(arena.before(inputs[i]));
    arena.expect(outs[i], values);
    expected.push_back(reference::crc32c(values));
  }
  arena.expect(crcs, bytes_of(expected));
}

void fuzz_ragged(Input& input, Arena& arena) {
  const DType dtype = input.dtype();
  const Sizes offsets = input.numbers(input.byte() % 8U);
  Sizes sizes = input.sizes();
  const MutableView values = arena.any_view(input, dtype, sizes);
  if (!sizes.empty()) sizes[0] = input.number();
  sizes.insert(sizes.begin(), std::ssize(offsets) - 1);
  const MutableView padded = arena.any_view(input, dtype, sizes);
  const Side side = input.byte() % 2 == 0 ? Side::kEnd : Side::kStart;
  const bool pads = input.byte() % 2 == 0;
  const Status status =
      pads ? pad_ragged_into(padded, values, view(offsets), zero_bits(values.dtype()), side)
           : unpad_ragged_into(values, padded, view(offsets), side);
  if (!status.ok()) return;
  std::vector<View> rows;
  for (size_t i = 1; i < offsets.size(); ++i) {
    rows.push_back(*arena.before(values).slice(0, offsets[i - 1], offsets[i]));
    if (pads) continue;
    const int64_t length = offsets[i] - offsets[i - 1];
    const int64_t first = side == Side::kStart ? padded.shape()[1] - length : 0;
    arena.expect(*values.slice(0, offsets[i - 1], offsets[i]),
                 gather(*arena.before(padded)
                             .select(0, static_cast<int64_t>(i) - 1)
                             .slice(0, first, first + length)));
  }
  if (pads)
    arena.expect(padded,
                 reference::pad(padded.shape(), rows, Bytes(size_of(padded.dtype())), side));
}

}  // namespace

void fuzz(Input& input) {
  Arena arena;
  constexpr std::array kJobs{fuzz_copies, fuzz_checksums, fuzz_ragged};
  kJobs[input.byte() % kJobs.size()](input, arena);
  require(arena.is_as_expected(), "a call writes its result, and nothing else");
}

}  // namespace tenon::test
