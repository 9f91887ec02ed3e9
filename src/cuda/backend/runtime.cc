#include "cuda/backend/runtime.h"

#include "cuda/backend/operations.h"
#include "cuda/backend/stream.h"

namespace tenon::detail::cuda {
namespace {

Result<Tensor> allocate(const Stream& stream, const Shape& shape, DType dtype) {
  return stream.allocate(shape, dtype);
}

/// Gives an operation the form that the table wants, with the context last.
template <auto kOperation, class... Argument>
auto entry(Argument... arguments, const Context& context) {
  return Stream::with(context,
                      [&](const Stream& stream) { return kOperation(stream, arguments...); });
}

template <auto kOperation, class Return, class... Argument>
constexpr auto entry_for(Return (* /*operation*/)(const Stream&, Argument...)) {
  return static_cast<Return (*)(Argument..., const Context&)>(entry<kOperation, Argument...>);
}

template <auto kOperation>
constexpr auto kEntry = entry_for<kOperation>(kOperation);

constexpr Backend kTable = {
    .allocate = kEntry<allocate>,
    .fill = kEntry<fill>,
    .copy = kEntry<copy>,
    .transfer = kEntry<transfer>,
    .join = kEntry<join>,
    .pad = kEntry<pad>,
    .pow = kEntry<pow>,
    .find_negative = kEntry<find_negative>,
    .crc32c = kEntry<crc32c>,
    .crc32c_into = kEntry<crc32c_into>,
};

}  // namespace

Runtime::Runtime(Tensor::Release release) : Backend(kTable), release_tensor(release) {}

Result<Context> Runtime::context(void* stream) {
  const Result<int> device = device_of(stream);
  TENON_TRY(device);
  return Context{.device = {Device::kCuda, *device}, .stream = stream, .backend = this};
}

void Runtime::free_tensor(const MutableView& elements, void* stream) {
  // A destructor has nobody to report to. If the device has failed, the next call says so.
  static_cast<void>(Stream::with({.device = elements.device(), .stream = stream, .backend = this},
                                 [&](const Stream& owner) { return owner.free(elements.data()); }));
}

}  // namespace tenon::detail::cuda
