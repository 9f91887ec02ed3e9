// The table of functions through which an operator reaches a device. A Context without one runs on
// the CPU, whose functions the operators call directly so that a static link keeps only those used.
#pragma once

#include <cstdint>

#include "plan/checksum_plan.h"
#include "plan/elementwise.h"
#include "plan/join_plan.h"
#include "plan/plans.h"
#include "plan/ragged_plan.h"
#include "tenon/context.h"
#include "tenon/core/tensor.h"

namespace tenon::detail {

enum class Transfer { kUpload, kDownload };

/// Copies within host memory, for a transfer whose host side has gaps.
using HostCopy = Status (*)(const CopyPlan&, const Context&);

/// What a search for a negative integer found.
struct Negative {
  int64_t index = -1;  // The first, in row-major order; -1 if there is none.
  int64_t value = 0;
};

/// An integer base and a float exponent whose power is NaN, or too large for the base's dtype.
struct Misfit {
  bool found = false;
  uint64_t base = 0;  // The bits of each element.
  uint64_t exponent = 0;
};

/// No function here is given strings.
struct Backend {
  /// The shape and dtype are storable, and may be empty.
  Result<Tensor> (*allocate)(const Shape&, DType, const Context&);

  Status (*fill)(const FillPlan&, const Context&);
  Status (*copy)(const CopyPlan&, const Context&);
  /// Copies between the host and the device, and waits.
  Status (*transfer)(const CopyPlan&, Transfer, HostCopy, const Context&);
  /// Does not wait, and refuses host memory that it could use only by waiting.
  Status (*transfer_async)(const CopyPlan&, Transfer, const Context&);
  Status (*join)(const JoinPlan&, const Context&);
  Status (*pad)(const PadPlan&, const Context&);
  Status (*pow)(const PowPlan&, const Context&);
  /// Searches signed integers, and waits.
  Result<Negative> (*find_negative)(const ScanPlan&, const Context&);
  /// Writes nothing to the plan's output, and waits.
  Result<Misfit> (*find_misfit)(const PowPlan&, const Context&);
  /// Waits.
  Result<uint32_t> (*crc32c)(const ScanPlan&, const Context&);
  /// `out` is four bytes of device memory, at any alignment.
  Status (*crc32c_into)(std::byte* out, const ScanPlan&, const Context&);
  /// Waits only if an input or an output is on the host.
  Status (*checksum)(const ChecksumPlan&, HostCopy, const Context&);
  /// Copies between two sides that overlap and have the same strides, as if through a buffer.
  Status (*shift)(const CopyPlan&, const Context&);
  Status (*ragged)(const RaggedPlan&, const Context&);
  Status (*convert)(const ConvertPlan&, const Context&);
};

}  // namespace tenon::detail
