// Chooses CRC32C's kernel by the input's length and layout.
#include <algorithm>
#include <cstdlib>

#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

constexpr int64_t kWord = sizeof(uint32_t);
constexpr uint64_t kRoundBytes = kFoldWords * kWord;  // Of one thread of a fold.
/// Up to here one block is quickest, because it needs no launch before it to set the result.
constexpr int64_t kShortBytes = 32768;

/// The CRC is that of as many zero bytes, plus a term for each stretch of the message.
class Checksum {
 public:
  Checksum(const Stream& stream, std::byte* out, const ScanPlan& plan)
      : stream_(stream), plan_(plan), bytes_(plan.count * plan.element) {
    const auto end = static_cast<uint64_t>(bytes_);
    sum_ = {reinterpret_cast<uint32_t*>(out), end, ~crc_advance(~uint32_t{0}, end),
            bytes_ <= kShortBytes};
  }

  Status run() const {
    if (bytes_ == 0 || !sum_.is_only_block) {
      TENON_TRY(fill(stream_, FillPlan(reinterpret_cast<std::byte*>(sum_.out), kWord,
                                       repeat({sum_.of_zeros, 0}, kWord))));
    }
    if (bytes_ <= kShortBytes) return add_any(sum_, plan_.from, plan_.element, plan_.loop, bytes_);
    if (plan_.dense()) return add_dense();
    if (is_transposed()) {
      if (plan_.element == 1) return add_transposed<uint8_t>();
      if (plan_.element == 2) return add_transposed<uint16_t>();
      return plan_.element == 4 ? add_transposed<uint32_t>() : add_transposed<uint64_t>();
    }
    return add_strided();
  }

 private:
  bool is_transposed() const {
    const Loop<1>& loop = plan_.loop;
    const int64_t across = std::abs(loop.axis(1).stride[0]);
    const int64_t along = std::abs(loop.axes[0].stride[0]);
    return across != 0 && across < along && along <= INT32_MAX && plan_.element <= 8 &&
           loop.axes[0].size * plan_.element >= static_cast<int64_t>(kRoundBytes) &&
           Alignment(plan_.from).width() >= plan_.element;
  }

  Status add_dense() const {
    const int64_t head = (kWord - misalignment(plan_.from, kWord)) % kWord;
    const int64_t words = (bytes_ - head) / kWord;
    const int64_t tail = bytes_ - head - words * kWord;
    TENON_TRY(add_any(sum_, plan_.from, head, {}, head));
    TENON_TRY(
        add_words(from_byte(head), DenseReader{plan_.from + head, static_cast<uint64_t>(words)}));
    return add_any(from_byte(bytes_ - tail), plan_.from + bytes_ - tail, tail, {}, tail);
  }

  Status add_strided() const {
    Loop<1> runs = plan_.loop;
    const int64_t run =
        plan_.element * (runs.axes[0].stride[0] == plan_.element ? runs.take(0).size : 1);
    if (Alignment(plan_.from, run, runs).width() >= kWord && runs.rank <= (run == kWord ? 2 : 1)) {
      const Loop<1>::Axis along = run == kWord ? runs.take(0) : Loop<1>::Axis{run / kWord, {kWord}};
      if (along.size < SmallDivider::kLimit) {
        return add_words(sum_, RowsReader(plan_.from, along, runs.axis(0)));
      }
    }
    return add_any(sum_, plan_.from, plan_.element, plan_.loop, bytes_);
  }

  template <class Reader>
  Status add_words(const CrcSum& sum, const Reader& reader) const {
    const Result<uint64_t> resident = stream_.resident_blocks<CrcFoldKernel<Reader>>();
    TENON_TRY(resident);
    const uint64_t all_rounds = divide_up(reader.words * kWord, kRoundBytes * kThreads);
    const uint64_t rounds = divide_up(all_rounds, *resident);
    return stream_.launch(CrcFoldKernel<Reader>{sum, reader, static_cast<uint32_t>(rounds)},
                          divide_up(all_rounds, rounds));
  }

  template <class Element>
  Status add_transposed() const {
    using Kernel = CrcFoldKernel<TransposedReader<Element>>;
    const Result<uint64_t> resident = stream_.resident_blocks<Kernel>();
    TENON_TRY(resident);
    Loop<1> rows = plan_.loop;
    const Loop<1>::Axis along = rows.take(0);
    const auto count = static_cast<uint64_t>(rows.count());
    // Rows are cut into as many parts as the device has threads for.
    const uint64_t row_rounds =
        divide_up(static_cast<uint64_t>(along.size) * sizeof(Element), kRoundBytes);
    const uint64_t rounds =
        divide_up(row_rounds, std::max<uint64_t>(*resident * kThreads / count, 1));
    const Kernel kernel{sum_,
                        {plan_.from, along, Divider(rows.count()), Indexer<1>(rows)},
                        static_cast<uint32_t>(rounds)};
    return stream_.launch(kernel, divide_up(divide_up(row_rounds, rounds) * count, kThreads));
  }

  /// A run at each point of the loop, which come to `bytes`.
  Status add_any(const CrcSum& sum, const std::byte* first, int64_t run, Loop<1> loop,
                 int64_t bytes) const {
    if (bytes == 0) return {};
    if (loop.axis(0).stride[0] == run) run *= loop.take(0).size;
    const Sequence input(first, run, loop, Alignment(first, run, loop).width());
    uint64_t blocks = 1;
    if (!sum.is_only_block) {
      const Result<uint64_t> resident = stream_.resident_blocks<CrcKernel>();
      TENON_TRY(resident);
      blocks = std::min(divide_up(input.bytes(), CrcKernel::kBlockBytes), *resident);
    }
    const uint64_t row_bytes = blocks * CrcKernel::kBlockBytes;
    const uint64_t padded_bytes = divide_up(input.bytes(), row_bytes) * row_bytes;
    return stream_.launch(
        CrcKernel{sum, input, padded_bytes / kVectorBytes, crc_advance(kCrcOne, row_bytes)},
        blocks);
  }

  /// For a stretch that starts so far into the message.
  CrcSum from_byte(int64_t start) const {
    CrcSum sum = sum_;
    sum.end -= static_cast<uint64_t>(start);
    return sum;
  }

  const Stream& stream_;
  const ScanPlan& plan_;
  int64_t bytes_;
  CrcSum sum_;
};

Result<Tensor> checksum(const Stream& stream, const ScanPlan& plan) {
  Result<Tensor> crc = stream.scratch({}, DType::kUInt32);
  TENON_TRY(crc);
  TENON_TRY(Checksum(stream, bytes_of(*crc), plan).run());
  return crc;
}

}  // namespace

Status crc32c_into(const Stream& stream, std::byte* out, const ScanPlan& plan) {
  if (misalignment(out, sizeof(uint32_t)) == 0) return Checksum(stream, out, plan).run();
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
