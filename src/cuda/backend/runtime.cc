// Fills the Backend table. Each entry opens the context's stream and calls one operation.
#include "cuda/backend/runtime.h"

#include <utility>

#include "cuda/backend/operations.h"
#include "cuda/backend/stream.h"

namespace tenon::detail::cuda {
namespace {

/// Has the graph that is being captured keep every Tensor that an operation's arguments point into.
class OperandKeeper {
 public:
  explicit OperandKeeper(const Stream& stream) : stream_(stream) {}

  template <class... Argument>
  Status keep_all(const Argument&... arguments) {
    keep_each(arguments...);
    return std::move(status_);
  }

 private:
  void keep(const FillPlan& plan) { keep_at(plan.to); }
  void keep(const CopyPlan& plan) { keep_at(plan.to, plan.from); }
  void keep(const ScanPlan& plan) { keep_at(plan.from); }
  void keep(const JoinPlan& plan) { keep_each(plan.whole, plan.parts); }
  void keep(const PadPlan& plan) { keep_each(plan.whole, plan.parts); }
  void keep(const ChecksumPlan& plan) { keep_each(plan.crcs, plan.outs, plan.inputs); }
  void keep(const Region& region) { keep_at(region.data); }
  void keep(std::byte* out) { keep_at(out); }

  void keep(RegionList list) {
    for (size_t i = 0; i < list.size(); ++i) keep(list[i]);
  }

  void keep(const RaggedPlan& plan) {
    keep(plan.padded);
    if (plan.values != nullptr) keep(*plan.values);
  }

  template <size_t kInputs>
  void keep(const ElementwisePlan<kInputs>& plan) {
    keep_at(plan.out);
    for (const ElementInput& input : plan.inputs) keep_at(input.data);
  }

  template <class... Argument>
  void keep_each(const Argument&... arguments) {
    (keep(arguments), ...);
  }

  // These point to no memory.
  void keep(const Shape& /*shape*/) {}
  void keep(DType /*dtype*/) {}
  void keep(Transfer /*direction*/) {}
  void keep(HostCopy /*function*/) {}

  template <class... Address>
  void keep_at(const Address*... addresses) {
    for (const std::byte* address : {addresses...}) {
      if (status_.ok()) status_ = stream_.memory().keep_for_graph(stream_, address);
    }
  }

  const Stream& stream_;
  Status status_;
};

Result<Tensor> allocate(const Stream& stream, const Shape& shape, DType dtype) {
  return stream.memory().allocate(stream, shape, dtype, stream.context().device_memory);
}

/// Gives an operation the form that the table wants, with the context last.
template <auto kOperation, class Return, class... Argument>
Return entry(Argument... arguments, const Context& context) {
  const Stream stream(context);
  TENON_TRY(stream.status());
  if (stream.capture().active()) TENON_TRY(OperandKeeper(stream).keep_all(arguments...));
  return kOperation(stream, arguments...);
}

template <auto kOperation, class Return, class... Argument>
constexpr auto entry_for(Return (* /*operation*/)(const Stream&, Argument...)) {
  return static_cast<Return (*)(Argument..., const Context&)>(
      entry<kOperation, Return, Argument...>);
}

template <auto kOperation>
constexpr auto kEntry = entry_for<kOperation>(kOperation);

constexpr Backend kTable = {
    .allocate = kEntry<allocate>,
    .fill = kEntry<fill>,
    .copy = kEntry<copy>,
    .transfer = kEntry<transfer>,
    .transfer_async = kEntry<transfer_async>,
    .join = kEntry<join>,
    .pad = kEntry<pad>,
    .pow = kEntry<pow>,
    .find_negative = kEntry<find_negative>,
    .find_misfit = kEntry<find_misfit>,
    .crc32c = kEntry<crc32c>,
    .crc32c_into = kEntry<crc32c_into>,
    .checksum = kEntry<checksum>,
    .shift = kEntry<shift>,
    .ragged = kEntry<ragged>,
    .convert = kEntry<convert>,
};

}  // namespace

Runtime::Runtime() : Backend(kTable) {}

Result<Context> Runtime::context(void* stream) {
  const Result<int> device = device_of(stream);
  TENON_TRY(device);
  return Context{.device = {Device::kCuda, *device}, .stream = stream, .backend = this};
}

}  // namespace tenon::detail::cuda
