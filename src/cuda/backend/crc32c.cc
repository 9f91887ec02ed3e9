#include "cuda/backend/crc32c.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace tenon::detail::cuda {
namespace {

constexpr int64_t kWord = sizeof(uint32_t);
/// Up to here one block is quickest.
constexpr int64_t kShortBytes = 32768;

/// Moves the innermost axis into the run, if both sides are dense along it.
void lengthen_run(Message& message) {
  const PerOperand<2> dense = {message.to != nullptr ? message.run : 0, message.run};
  if (message.loop.axis(0).stride == dense) message.run *= message.loop.take(0).size;
}

/// A message as evenly spaced rows of evenly spaced words, if it is that.
std::optional<RowsReader> as_rows(const Message& message) {
  Loop<2> runs = message.loop;
  const bool run_is_word = message.run == kWord;
  if (Alignment(message.to, message.from, message.run, runs).width() < kWord ||
      runs.rank > (run_is_word ? 2 : 1)) {
    return std::nullopt;
  }
  const Loop<2>::Axis along =
      run_is_word ? runs.take(0)
                  : Loop<2>::Axis{message.run / kWord, {message.to != nullptr ? kWord : 0, kWord}};
  if (along.size >= SmallDivider::kLimit) return std::nullopt;
  return RowsReader(message.to, message.from, along, runs.axis(0));
}

bool is_transposed(const Message& message) {
  const Loop<1> loop = loop_of(message.loop, CopyPlan::kFrom);
  const int64_t across = std::abs(loop.axis(1).stride[0]);
  const int64_t along = std::abs(loop.axis(0).stride[0]);
  return message.run == message.element && across != 0 && across < along && along <= INT32_MAX &&
         message.element <= 8 && loop.axes[0].size * message.element >= kRoundBytes &&
         Alignment(message.from).width() >= message.element;
}

/// The CRC is that of as many zero bytes, plus a term for each stretch of the message.
class LoneChecksum {
 public:
  LoneChecksum(const Stream& stream, std::byte* crc, const Message& message)
      : stream_(stream), message_(message), path_(message.path()) {
    const auto end = static_cast<uint64_t>(message.bytes);
    sum_ = {reinterpret_cast<uint32_t*>(crc), end, ~crc_advance(~uint32_t{0}, end),
            path_ == Message::Path::kOneBlock};
  }

  Status run() const {
    if (path_ == Message::Path::kRows) return add_rows(*as_rows(message_));
    if (path_ != Message::Path::kTransposed) return add_any();
    if (message_.element == 1) return add_transposed<uint8_t>();
    if (message_.element == 2) return add_transposed<uint16_t>();
    return message_.element == 4 ? add_transposed<uint32_t>() : add_transposed<uint64_t>();
  }

 private:
  Status add_rows(const RowsReader& reader) const {
    using Kernel = CrcFoldKernel<RowsReader>;
    const Result<uint64_t> resident = stream_.resident_blocks<Kernel>();
    TENON_TRY(resident);
    const uint64_t all_rounds = divide_up(reader.words, WordShare::kWordsPerRound);
    const uint64_t rounds = divide_up(all_rounds, *resident);
    return stream_.launch(Kernel{sum_, reader, static_cast<uint32_t>(rounds)},
                          divide_up(all_rounds, rounds));
  }

  template <class Element>
  Status add_transposed() const {
    using Kernel = CrcFoldKernel<TransposedReader<Element>>;
    const Result<uint64_t> resident = stream_.resident_blocks<Kernel>();
    TENON_TRY(resident);
    Loop<1> rows = loop_of(message_.loop, CopyPlan::kFrom);
    const Loop<1>::Axis along = rows.take(0);
    const auto count = static_cast<uint64_t>(rows.count());
    // Rows are cut into as many parts as the device has threads for.
    const uint64_t row_rounds =
        divide_up(static_cast<uint64_t>(along.size) * sizeof(Element), kRoundBytes);
    const uint64_t rounds =
        divide_up(row_rounds, std::max<uint64_t>(*resident * kThreads / count, 1));
    const Kernel kernel{
        sum_,
        {message_.from, message_.to, along, Divider(rows.count()), Indexer<1>(rows)},
        static_cast<uint32_t>(rounds)};
    return stream_.launch(kernel, divide_up(divide_up(row_rounds, rounds) * count, kThreads));
  }

  Status add_any() const {
    const Loop<1> loop = loop_of(message_.loop, CopyPlan::kFrom);
    const Sequence input(message_.from, message_.run, loop,
                         Alignment(message_.from, message_.run, loop).width());
    uint64_t blocks = 1;
    if (!sum_.is_only_block) {
      const Result<uint64_t> resident = stream_.resident_blocks<CrcKernel>();
      TENON_TRY(resident);
      blocks = std::min(divide_up(input.bytes(), CrcKernel::kBlockBytes), *resident);
    }
    const uint64_t row_bytes = blocks * CrcKernel::kBlockBytes;
    const uint64_t padded_bytes = divide_up(input.bytes(), row_bytes) * row_bytes;
    return stream_.launch(
        CrcKernel{sum_, input, padded_bytes / kVectorBytes, crc_advance(kCrcOne, row_bytes)},
        blocks);
  }

  const Stream& stream_;
  const Message& message_;
  Message::Path path_;
  CrcSum sum_;
};

}  // namespace

Message::Message(const ScanPlan& input)
    : from(input.from), bytes(input.count * input.element), element(input.element), run(element) {
  for (int i = 0; i < input.loop.rank; ++i) {
    loop.add({input.loop.axes[i].size, {0, input.loop.axes[i].stride[0]}});
  }
  lengthen_run(*this);
}

Message::Message(const Region& out, const Region& input)
    : to(out.data),
      from(input.data),
      bytes(input.bytes()),
      element(input.element_size()),
      run(element) {
  for (int axis = input.rank() - 1; axis >= 0; --axis) {
    loop.add({input.size(axis), {out.byte_stride(axis), input.byte_stride(axis)}});
  }
  lengthen_run(*this);
}

Message::Path Message::path() const {
  if (bytes <= kShortBytes) return Path::kOneBlock;
  if (is_dense()) return Path::kDense;
  if (is_transposed(*this)) return Path::kTransposed;
  return as_rows(*this).has_value() ? Path::kRows : Path::kAnyLayout;
}

bool Message::can_copy() const {
  if (is_dense()) return misalignment(to, kWord) == misalignment(from, kWord);
  // Where runs are short, neighbouring threads would not write neighbouring words.
  constexpr int64_t kLeastRun = 32;
  const Path chosen = path();
  if (chosen == Path::kRows) return run >= kLeastRun;
  return chosen == Path::kTransposed && loop.is_dense(CopyPlan::kTo, element) &&
         Alignment(to, loop.axes[0].size * element).width() == kVectorBytes;
}

Status checksum_alone(const Stream& stream, std::byte* crc, const Message& message) {
  return LoneChecksum(stream, crc, message).run();
}

Status Checksummer::add(std::byte* crc, const Message& message) {
  if (message.bytes == 0) return {};
  if (!message.is_dense()) return checksum_alone(stream_, crc, message);
  const int64_t head = std::min((kWord - misalignment(message.from, kWord)) % kWord, message.bytes);
  DenseMessage dense{message.from,
                     message.to,
                     reinterpret_cast<uint32_t*>(crc),
                     static_cast<uint64_t>(message.bytes),
                     static_cast<uint32_t>(head),
                     0};
  if (dense_.count == CrcManyKernel::kMostMessages || rounds_ + dense.rounds() > INT32_MAX) {
    TENON_TRY(flush());
  }
  dense.first_round = static_cast<uint32_t>(rounds_);
  dense_.messages[dense_.count++] = dense;
  rounds_ += dense.rounds();
  return {};
}

Status Checksummer::flush() {
  if (dense_.count == 0) return {};
  const Result<uint64_t> resident = stream_.resident_blocks<CrcManyKernel>();
  TENON_TRY(resident);
  dense_.share = static_cast<uint32_t>(divide_up(rounds_, *resident));
  const uint64_t blocks = divide_up(std::exchange(rounds_, 0), dense_.share);
  if (dense_.count > CrcFewKernel::kMostMessages) {
    TENON_TRY(stream_.launch(dense_, blocks));
  } else {
    CrcFewKernel few;
    few.share = dense_.share;
    few.count = dense_.count;
    std::copy_n(dense_.messages, dense_.count, few.messages);
    TENON_TRY(stream_.launch(few, blocks));
  }
  dense_.count = 0;
  return {};
}

}  // namespace tenon::detail::cuda
