// The calls that give CRCs: of one tensor or of many, with or without a copy.
#include "cuda/backend/crc32c.h"
#include "cuda/backend/mover.h"
#include "cuda/backend/operations.h"

namespace tenon::detail::cuda {
namespace {

constexpr int64_t kWord = sizeof(uint32_t);

Status checksum_one(const Stream& stream, std::byte* crc, const ScanPlan& plan) {
  const Message message(plan);
  if (message.bytes > 0 && message.path() == Message::Path::kOneBlock) {
    return checksum_alone(stream, crc, message);
  }
  TENON_TRY(fill(stream, FillPlan(crc, kWord, {})));
  return Checksummer::run(stream, [&](Checksummer& all) { return all.add(crc, message); });
}

Result<Tensor> checksum_in_scratch(const Stream& stream, const ScanPlan& plan) {
  Result<Tensor> crc = stream.scratch({}, DType::kUInt32);
  TENON_TRY(crc);
  TENON_TRY(checksum_one(stream, bytes_of(*crc), plan));
  return crc;
}

/// An input of a ChecksumPlan, and its output.
struct Pair {
  enum class Copy { kNone, kWhileReading, kBefore, kUpload, kDownload };

  Pair(const ChecksumPlan& plan, size_t i)
      : input(plan.inputs[i]), out(plan.copies() ? plan.outs[i] : input) {}

  Copy copy() const {
    if (input.empty()) return Copy::kNone;
    if (input.device == Device()) return Copy::kUpload;
    if (out.device == Device()) return Copy::kDownload;
    if (out.data == input.data) return Copy::kNone;
    return Message(out, input).can_copy() ? Copy::kWhileReading : Copy::kBefore;
  }

  bool crosses_bus() const {
    return !input.empty() && (input.device == Device() || out.device == Device());
  }

  /// After a copy both sides have the same CRC, and a dense one is quicker to read.
  Message message() const {
    const Copy how = copy();
    if (how == Copy::kWhileReading) return {out, input};
    const bool reads_out = how == Copy::kUpload || (how == Copy::kBefore && out.dense);
    return Message(ScanPlan(reads_out ? out : input));
  }

  const Region& input;
  const Region& out;
};

/// The copies that no kernel of CRC32C can make.
Status copy_before(const Stream& stream, const ChecksumPlan& plan, HostCopy copy_on_host) {
  for (size_t i = 0; i < plan.outs.size(); ++i) {
    const Pair pair(plan, i);
    if (!pair.crosses_bus()) continue;
    const bool upload = pair.copy() == Pair::Copy::kUpload;
    TENON_TRY(transfer(stream, CopyPlan(pair.out, pair.input),
                       upload ? Transfer::kUpload : Transfer::kDownload, copy_on_host));
  }
  return Mover::run(stream, {}, [&](Mover& mover) {
    for (size_t i = 0; i < plan.outs.size(); ++i) {
      const Pair pair(plan, i);
      if (pair.copy() == Pair::Copy::kBefore) mover.copy(CopyPlan(pair.out, pair.input));
    }
  });
}

Status checksum_all(const Stream& stream, const ChecksumPlan& plan, HostCopy copy_on_host) {
  TENON_TRY(copy_before(stream, plan, copy_on_host));
  TENON_TRY(fill(stream, FillPlan(plan.crcs, {})));
  return Checksummer::run(stream, [&](Checksummer& all) {
    for (size_t i = 0; i < plan.inputs.size(); ++i) {
      TENON_TRY(all.add(plan.crc_of(i), Pair(plan, i).message()));
    }
    return Status();
  });
}

}  // namespace

// Blocks add their terms with atomics, which need an aligned word. For any other they use scratch.

Status crc32c_into(const Stream& stream, std::byte* out, const ScanPlan& plan) {
  if (misalignment(out, kWord) == 0) return checksum_one(stream, out, plan);
  Result<Tensor> crc = checksum_in_scratch(stream, plan);
  TENON_TRY(crc);
  return copy(stream, CopyPlan(out, bytes_of(*crc), kWord));
}

Status checksum(const Stream& stream, const ChecksumPlan& plan, HostCopy copy_on_host) {
  bool waits = false;
  for (size_t i = 0; i < plan.outs.size(); ++i) waits = waits || Pair(plan, i).crosses_bus();
  if (waits) {
    TENON_TRY(
        stream.check_can_wait("copy_with_crc32c: moving data to or from the host",
                              "call copy_async_into with pinned memory, and crc32c_each_into"));
  }
  if (misalignment(plan.crcs.data, kWord) == 0) {
    TENON_TRY(checksum_all(stream, plan, copy_on_host));
  } else {
    const Result<Tensor> crcs = stream.scratch(plan.crcs.shape, DType::kUInt32);
    TENON_TRY(crcs);
    TENON_TRY(checksum_all(stream, {plan.outs, plan.inputs, crcs->raw()}, copy_on_host));
    TENON_TRY(copy(stream, CopyPlan(plan.crcs, crcs->raw())));
  }
  return waits ? stream.wait() : Status();
}

Result<uint32_t> crc32c(const Stream& stream, const ScanPlan& plan) {
  TENON_TRY(stream.check_can_wait("crc32c: returning a number", "call crc32c_into"));
  Result<Tensor> on_device = checksum_in_scratch(stream, plan);
  TENON_TRY(on_device);
  uint32_t crc = 0;
  TENON_TRY(stream.transfer(&crc, on_device->data(), sizeof crc, Transfer::kDownload));
  return crc;
}

}  // namespace tenon::detail::cuda
