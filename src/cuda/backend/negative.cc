#include <algorithm>

#include "cuda/backend/operations.h"
#include "cuda/backend/search.h"

namespace tenon::detail::cuda {

Result<Negative> find_negative(const Stream& stream, const ScanPlan& plan) {
  if (plan.count == 0) return Negative();
  TENON_TRY(stream.check_can_wait("pow: checking a signed exponent tensor",
                                  "use an unsigned dtype or a scalar exponent"));
  const Result<uint64_t> resident = stream.resident_blocks<NegativeKernel>();
  TENON_TRY(resident);

  const auto element = static_cast<uint32_t>(plan.element);
  uint64_t sign_bits = 0;
  for (uint32_t bit = 8 * element - 1; bit < 64; bit += 8 * element) sign_bits |= 1ULL << bit;
  const Sequence input(plan.from, element, plan.loop, element);
  const uint64_t blocks = std::min(divide_up(input.vectors(), kThreads), *resident);
  const Result<uint64_t> byte = find_least(stream, [&](uint64_t* least) {
    return stream.launch(NegativeKernel{least, input, sign_bits}, blocks);
  });
  TENON_TRY(byte);
  if (*byte == kNoneFound) return Negative();

  const uint64_t index = *byte / element;
  const std::byte* const address = plan.from + Indexer<1>(plan.loop).offsets(index)[0];
  int64_t value = -1;  // The bytes above the element's own extend its sign.
  TENON_TRY(stream.transfer(&value, address, element, Transfer::kDownload));
  return Negative{static_cast<int64_t>(index), value};
}

}  // namespace tenon::detail::cuda
