// Batches ragged token sequences, with their attention mask, into buffers that every batch reuses.
#include <tenon/tenon.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

constexpr size_t kCapacity = 64 * size_t{512};  // Tokens in a batch, padding included.
constexpr int32_t kPadToken = 0;

using Sequence = std::vector<int32_t>;

class Batcher {
 public:
  /// Valid until the next call of `batch`.
  struct Batch {
    tenon::View tokens;
    tenon::View mask;
  };

  /// Pads to the longest sequence. Throws tenon::Error if the batch does not fit.
  Batch batch(const std::vector<Sequence>& sequences) {
    static constexpr uint8_t kOne = 1;
    token_rows_.clear();
    mask_rows_.clear();
    size_t longest = 0;
    for (const Sequence& sequence : sequences) {
      token_rows_.push_back(tenon::view(sequence));
      mask_rows_.push_back(tenon::view(&kOne, {}).broadcast_to({sequence.size()}).value());
      longest = std::max(longest, sequence.size());
    }

    const tenon::Shape shape = {sequences.size(), longest};
    const auto tokens = tenon::view(tokens_).slice(0, 0, shape.numel()).reshape(shape).value();
    const auto mask = tenon::view(mask_).slice(0, 0, shape.numel()).reshape(shape).value();
    tenon::pack_padded_into(tokens, token_rows_, kPadToken).value();
    tenon::pack_padded_into(mask, mask_rows_, 0).value();
    return {tokens, mask};
  }

 private:
  std::vector<int32_t> tokens_ = std::vector<int32_t>(kCapacity);
  std::vector<uint8_t> mask_ = std::vector<uint8_t>(kCapacity);
  std::vector<tenon::View> token_rows_;
  std::vector<tenon::View> mask_rows_;
};

}  // namespace

int main() try {
  const std::vector<Sequence> first = {{101, 7592, 2088, 999, 102}, {101, 102}, {101, 2748, 102}};
  const std::vector<Sequence> second = {{101, 2053, 102}, {}};

  Batcher batcher;
  for (const std::vector<Sequence>& sequences : {first, second}) {
    const auto [tokens, mask] = batcher.batch(sequences);
    std::cout << "tokens " << tokens.shape() << '\n' << tokens << "\nmask\n" << mask << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
