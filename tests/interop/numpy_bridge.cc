// The C functions that numpy_test.py calls. Each takes over the tensor that it is given.
#include <cstdint>
#include <utility>

#include "tenon/dlpack.h"
#include "tenon/tenon.h"

namespace {

template <class Managed>
tenon::Tensor dense_copy(Managed* given) {
  const tenon::DLPackPtr<Managed> input(given);
  return tenon::copy(tenon::from_dlpack(*input).value()).value();
}

template <class Managed>
bool fill(Managed* given, int value) {
  const tenon::DLPackPtr<Managed> input(given);
  const tenon::Result<tenon::MutableView> out = tenon::mutable_from_dlpack(*input);
  return out.ok() && tenon::fill(*out, value).ok();
}

}  // namespace

extern "C" {

DLManagedTensor* copy_dltensor(DLManagedTensor* input) {
  return tenon::to_dlpack(dense_copy(input)).value().release();
}

bool fill_dltensor(DLManagedTensor* input, int value) { return fill(input, value); }

#if defined(DLPACK_MAJOR_VERSION)

DLManagedTensorVersioned* copy_dltensor_versioned(DLManagedTensorVersioned* input) {
  return tenon::to_dlpack_versioned(dense_copy(input)).value().release();
}

bool fill_dltensor_versioned(DLManagedTensorVersioned* input, int value) {
  return fill(input, value);
}

DLManagedTensorVersioned* lend_reversed_constants() {
  static constexpr int32_t kConstants[] = {1, 2, 3};
  return tenon::to_dlpack_versioned(tenon::view(kConstants).flip(0).value()).value().release();
}

#endif
}
