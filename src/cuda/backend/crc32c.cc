#include <algorithm>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

/// Xors into `out` what a stretch of the message, with `bytes_after` more to come, adds to its CRC.
Status add_stretch(const Stream& stream, std::byte* out, const std::byte* first, int64_t run,
                   Loop<1> loop, uint64_t bytes_after) {
  if (run == 0) return {};
  if (loop.axis(0).stride[0] == run) run *= loop.take(0).size;
  const Sequence input(first, run, loop, Alignment(first, run, loop).width());

  const Result<uint64_t> resident = stream.resident_blocks();
  TENON_TRY(resident);
  const uint64_t blocks =
      std::min({divide_up(input.bytes(), kCrcBlockBytes), *resident, uint64_t{kMaxCrcBlocks}});
  const uint64_t row_bytes = blocks * kCrcBlockBytes;
  const uint64_t padded_bytes = divide_up(input.bytes(), row_bytes) * row_bytes;

  // Shifts repeat with this period, so a shift forward can undo the zeros that pad the last row.
  constexpr uint64_t kPeriod = (uint64_t{1} << 31) - 1;
  const uint64_t to_end = (bytes_after + kPeriod - (padded_bytes - input.bytes())) % kPeriod;
  return stream.launch(
      CrcKernel{reinterpret_cast<uint32_t*>(out), input, padded_bytes / kVectorBytes,
                crc_advance(kCrcOne, row_bytes), crc_advance(kCrcOne, to_end)},
      blocks);
}

Status checksum_into_aligned(const Stream& stream, std::byte* out, const ScanPlan& plan) {
  // The CRC is that of as many zero bytes, plus a term that is linear in the message.
  const int64_t bytes = plan.count * plan.element;
  const uint64_t of_zeros = ~crc_advance(~uint32_t{0}, static_cast<uint64_t>(bytes));
  const uint64_t twice = of_zeros << 32 | of_zeros;
  TENON_TRY(fill(stream, FillPlan(out, sizeof(uint32_t), {twice, twice})));
  if (!plan.dense()) return add_stretch(stream, out, plan.from, plan.element, plan.loop, 0);

  const int64_t head = std::min<int64_t>(bytes, -misalignment(plan.from) % kVectorBytes);
  TENON_TRY(add_stretch(stream, out, plan.from, head, {}, static_cast<uint64_t>(bytes - head)));
  return add_stretch(stream, out, plan.from + head, bytes - head, {}, 0);
}

Result<Tensor> checksum(const Stream& stream, const ScanPlan& plan) {
  Result<Tensor> crc = stream.scratch({}, DType::kUInt32);
  TENON_TRY(crc);
  TENON_TRY(checksum_into_aligned(stream, bytes_of(*crc), plan));
  return crc;
}

}  // namespace

Status crc32c_into(const Stream& stream, std::byte* out, const ScanPlan& plan) {
  if (misalignment(out, sizeof(uint32_t)) == 0) return checksum_into_aligned(stream, out, plan);
  // Blocks add their terms with atomics, which need an aligned word.
  Result<Tensor> crc = checksum(stream, plan);
  TENON_TRY(crc);
  return copy(stream, CopyPlan(out, bytes_of(*crc), sizeof(uint32_t)));
}

Result<uint32_t> crc32c(const Stream& stream, const ScanPlan& plan) {
  TENON_TRY(stream.check_can_wait("crc32c: returning a number", "call crc32c_into"));
  Result<Tensor> on_device = checksum(stream, plan);
  TENON_TRY(on_device);
  uint32_t crc = 0;
  TENON_TRY(stream.transfer(&crc, on_device->data(), sizeof crc, Transfer::kDownload));
  return crc;
}

}  // namespace tenon::detail::cuda
