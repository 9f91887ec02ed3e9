// The entries of the Backend table. Each chooses a kernel and a grid for its plan.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/backend/stream.h"
#include "plan/backend.h"

namespace tenon::detail::cuda {

Status fill(const Stream& stream, const FillPlan& plan);
Status copy(const Stream& stream, const CopyPlan& plan);
Status transfer(const Stream& stream, const CopyPlan& plan, Transfer direction,
                HostCopy copy_on_host);
Status transfer_async(const Stream& stream, const CopyPlan& plan, Transfer direction);
Status join(const Stream& stream, const JoinPlan& plan);
Status pad(const Stream& stream, const PadPlan& plan);
Status pow(const Stream& stream, const PowPlan& plan);
Result<Negative> find_negative(const Stream& stream, const ScanPlan& plan);
Result<Misfit> find_misfit(const Stream& stream, const PowPlan& plan);
Result<uint32_t> crc32c(const Stream& stream, const ScanPlan& plan);
Status crc32c_into(const Stream& stream, std::byte* out, const ScanPlan& plan);
Status checksum(const Stream& stream, const ChecksumPlan& plan, HostCopy copy_on_host);
Status shift(const Stream& stream, const CopyPlan& plan);
Status ragged(const Stream& stream, const RaggedPlan& plan);
Status convert(const Stream& stream, const ConvertPlan& plan);

}  // namespace tenon::detail::cuda
