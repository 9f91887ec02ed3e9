// Batches token sequences for a language model, padded at the start and with their attention mask,
// into buffers that every batch reuses. Then takes the padding off again.
#include <tenon/tenon.h>

#include <cstdint>
#include <iostream>
#include <vector>

namespace {

constexpr int64_t kWidth = 6;
constexpr int32_t kPadToken = 0;
constexpr tenon::Side kSide = tenon::Side::kStart;

/// As tokenizers give them: sequence i is tokens[offsets[i]] up to tokens[offsets[i + 1]].
struct Sequences {
  std::vector<int32_t> tokens;
  std::vector<int32_t> offsets;
};

}  // namespace

int main() try {
  using tenon::view;
  const Sequences first{{101, 7592, 2088, 999, 102, 101, 102, 101, 2748, 102}, {0, 5, 7, 10}};
  const Sequences second{{101, 2053, 102}, {0, 3, 3}};

  tenon::Tensor all_tokens = tenon::empty({64, kWidth}, tenon::DType::kInt32).value();
  tenon::Tensor all_masks = tenon::empty({64, kWidth}, tenon::DType::kUInt8).value();
  for (const Sequences& sequences : {first, second}) {
    const tenon::View offsets = view(sequences.offsets);
    const int64_t rows = std::ssize(sequences.offsets) - 1;
    const tenon::MutableView tokens = all_tokens.slice(0, 0, rows).value();
    const tenon::MutableView mask = all_masks.slice(0, 0, rows).value();
    tenon::pad_ragged_into(tokens, view(sequences.tokens), offsets, kPadToken, kSide).value();
    tenon::ragged_mask_into(mask, offsets, kSide).value();
    std::cout << "tokens " << tokens.shape() << '\n' << tokens << "\nmask\n" << mask << '\n';

    std::vector<int32_t> unpadded(sequences.tokens.size());
    tenon::unpad_ragged_into(view(unpadded), tokens, offsets, kSide).value();
    std::cout << "unpadded " << view(unpadded) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
