// Hands an operator's plan to the backend that the Context names. No other file in src/ops knows
// what backends there are.
//
// A device is reached through its table of functions. The CPU is called directly, so that a static
// link keeps only the operators that the program uses.
#pragma once

#include <cstring>
#include <string_view>

#include "cpu/cpu.h"
#include "cpu/strings.h"
#include "plan/backend.h"
#include "runtime/allocate.h"
#include "tenon/core/crc_polynomial.h"
#include "tenon/core/scalar.h"

namespace tenon::detail {

TENON_COLD Status check_unusual_context(const char* op, const Context& context);

/// Every operator starts with this.
inline Status check_context(const char* op, const Context& context) {
  if (context.backend != nullptr || (context.device == Device() && cpu::isa_is_chosen())) return {};
  return check_unusual_context(op, context);
}

/// For raw bytes, which are always in host memory. It needs no check_context.
inline uint32_t extend_crc_on_host(uint32_t crc, const void* data, size_t bytes) {
  return cpu::crc_extend(crc, data, bytes);
}

/// Describes the exception that is being handled.
TENON_COLD Status status_of_exception(const char* op);

/// Runs the checked plans of one call. `op` starts its messages.
class Dispatcher {
 public:
  Dispatcher(const char* op, const Context& context, bool fresh_output = false)
      : op_(op), context_(context), fresh_output_(fresh_output) {}

  /// `pattern` is `value` as the dtype of `out`. Only strings need `value` itself.
  Status fill(const Region& out, const Scalar& value, const Pattern& pattern) const {
    if (out.empty()) return {};
    const FillPlan plan(out, pattern);
    if (on_device()) return context_.backend->fill(plan, context_);
    if (out.dtype != DType::kString) return on_cpu([&] { cpu::fill(plan, options()); });
    return on_cpu([&] { cpu::fill_strings(plan, value.raw<std::string_view>()); });
  }

  /// Fills `out` with the one element of `value`, which has its dtype.
  Status fill(const Region& out, const Region& value) const {
    if (on_device() || value.dtype == DType::kString) {
      // A value on a device cannot be read here, so it is copied from where it is.
      return copy(out, Region(value.data, value.dtype, out.shape, value.device, Strides{}));
    }
    if (out.empty()) return {};
    const FillPlan plan(out, load_pattern(value.data, value.element_size()));
    return on_cpu([&] { cpu::fill(plan, options()); });
  }

  /// `may_wait` matters only between the host and a device.
  Status copy(const Region& out, const Region& input, bool may_wait = true) const {
    if (out.empty()) return {};
    const CopyPlan plan(out, input);
    if (on_device()) {
      const Backend& device = *context_.backend;
      const bool uploading = input.device == Device();
      if (!uploading && out.device != Device()) return device.copy(plan, context_);
      const Transfer direction = uploading ? Transfer::kUpload : Transfer::kDownload;
      return may_wait ? device.transfer(plan, direction, copy_on_host, context_)
                      : device.transfer_async(plan, direction, context_);
    }
    if (out.dtype == DType::kString) return on_cpu([&] { cpu::copy_strings(plan); });
    return on_cpu([&] { cpu::copy(plan, options()); });
  }

  /// Copies between two regions that overlap, and for which is_shifted holds.
  Status shift(const Region& out, const Region& input) const {
    const CopyPlan plan(out, input);
    if (on_device()) return context_.backend->shift(plan, context_);
    if (out.dtype == DType::kString) return on_cpu([&] { cpu::shift_strings(plan); });
    return on_cpu([&] { cpu::shift(plan, context_.executor); });
  }

  Status join(const JoinPlan& plan) const {
    if (plan.whole.empty()) return {};
    if (on_device()) return context_.backend->join(plan, context_);
    if (plan.whole.dtype == DType::kString) return on_cpu([&] { cpu::join_strings(plan); });
    return on_cpu([&] { cpu::join(plan, options()); });
  }

  Status pad(const PadPlan& plan, const Scalar& padding) const {
    if (plan.whole.empty()) return {};
    if (on_device()) return context_.backend->pad(plan, context_);
    if (plan.whole.dtype != DType::kString) return on_cpu([&] { cpu::pad(plan, options()); });
    return on_cpu([&] { cpu::pad_strings(plan, padding.raw<std::string_view>()); });
  }

  /// Only strings need `padding` itself.
  Status ragged(const RaggedPlan& plan, const Scalar& padding = "") const {
    if (plan.padded.empty()) return {};
    if (on_device()) return context_.backend->ragged(plan, context_);
    if (plan.padded.dtype != DType::kString) return on_cpu([&] { cpu::ragged(plan, options()); });
    return on_cpu([&] { cpu::ragged_strings(plan, padding.raw<std::string_view>()); });
  }

  Status convert(const ConvertPlan& plan) const {
    if (on_device()) return context_.backend->convert(plan, context_);
    return on_cpu([&] { cpu::convert(plan, options()); });
  }

  Status pow(const PowPlan& plan) const {
    if (on_device()) return context_.backend->pow(plan, context_);
    return on_cpu([&] { (plan.is_mixed() ? cpu::mixed_pow : cpu::pow)(plan, options()); });
  }

  Result<Negative> find_negative(const Region& input) const {
    const ScanPlan plan(input);
    if (on_device()) return context_.backend->find_negative(plan, context_);
    Negative found;
    TENON_TRY(on_cpu([&] { found = cpu::find_negative(plan, context_.executor); }));
    return found;
  }

  Result<Misfit> find_misfit(const PowPlan& plan) const {
    if (on_device()) return context_.backend->find_misfit(plan, context_);
    Misfit found;
    TENON_TRY(on_cpu([&] { found = cpu::find_misfit(plan, context_.executor); }));
    return found;
  }

  /// Goes on from `crc`, which for strings must be 0.
  Result<uint32_t> crc32c(const Region& input, uint32_t crc = 0) const {
    const ScanPlan plan(input);
    if (on_device()) {
      const Result<uint32_t> own = context_.backend->crc32c(plan, context_);
      TENON_TRY(own);
      return crc == 0 ? *own : crc32c_combine(crc, *own, static_cast<uint64_t>(input.bytes()));
    }
    if (input.dtype == DType::kString) return cpu::crc32c_of_strings(plan);
    TENON_TRY(on_cpu([&] { crc = cpu::crc32c(crc, plan, context_.executor); }));
    return crc;
  }

  Status crc32c_into(const Region& out, const Region& input) const {
    if (on_device()) return context_.backend->crc32c_into(out.data, ScanPlan(input), context_);
    const Result<uint32_t> crc = crc32c(input);
    TENON_TRY(crc);
    std::memcpy(out.data, &*crc, sizeof(uint32_t));
    return {};
  }

  Status checksum(const ChecksumPlan& plan) const {
    if (plan.inputs.size() == 0) return {};
    if (on_device()) return context_.backend->checksum(plan, copy_on_host, context_);
    return on_cpu([&] { cpu::checksum(plan, context_.executor); });
  }

 private:
  bool on_device() const { return context_.backend != nullptr; }
  cpu::Options options() const { return {context_.executor, fresh_output_}; }

  static Status copy_on_host(const CopyPlan& plan, const Context& context) {
    TENON_TRY(check_context("copy", {}));
    return Dispatcher("copy", context).on_cpu([&] { cpu::copy(plan, {context.executor}); });
  }

  // The application's executor can throw, and so can allocating a string.
  template <class Work>
  Status on_cpu(Work work) const {
    try {
      work();
      return {};
    } catch (...) {
      return status_of_exception(op_);
    }
  }

  const char* op_;
  const Context& context_;
  bool fresh_output_;
};

/// On a device, unless the result cannot exist.
Result<Tensor> allocate_elsewhere(const char* op, const Shape& shape, DType dtype,
                                  const Context& context);

TENON_COLD Status no_memory_for(const char* op, const Shape& shape, DType dtype);

/// On the context's device.
inline Result<Tensor> allocate_result(const char* op, const Shape& shape, DType dtype,
                                      Contents contents, const Context& context) {
  Result<Tensor> result = is_storable(shape, dtype) && context.backend == nullptr
                              ? allocate_on_host(shape, dtype, contents, context.memory)
                              : allocate_elsewhere(op, shape, dtype, context);
  if (result.status().code() == Code::kOutOfMemory) result = no_memory_for(op, shape, dtype);
  return result;
}

/// Allocates a result, and has write(const Region&, const Dispatcher&) set every element.
template <class Write>
Result<Tensor> make_result(const char* op, const Shape& shape, DType dtype, const Context& context,
                           Write write) {
  Result<Tensor> result = allocate_result(op, shape, dtype, Contents::kWrittenInFull, context);
  if (result.ok()) {
    const bool fresh = gets_fresh_pages(shape, dtype, Contents::kWrittenInFull, context.memory);
    Status status = write(result->raw(), Dispatcher(op, context, fresh));
    if (!status.ok()) result = std::move(status);
  }
  return result;
}

}  // namespace tenon::detail
