// The ownership of managed tensors, for numpy_test.py. That does all else through the C API, which
// never owns memory.
#include <cstdint>

#include "tenon/dlpack.h"
#include "tenon/tenon.h"

namespace {

tenon::Tensor dense_copy(const DLTensor& input) {
  return tenon::copy(tenon::from_dlpack(input).value()).value();
}

}  // namespace

extern "C" {

void release_dltensor(DLManagedTensor* input) { tenon::DLPackPtr<DLManagedTensor>(input).reset(); }

DLManagedTensor* copy_dltensor(const DLTensor* input) {
  return tenon::to_dlpack(dense_copy(*input)).value().release();
}

#if defined(DLPACK_MAJOR_VERSION)

DLManagedTensorVersioned* copy_dltensor_versioned(const DLTensor* input) {
  return tenon::to_dlpack_versioned(dense_copy(*input)).value().release();
}

void release_dltensor_versioned(DLManagedTensorVersioned* input) {
  tenon::DLPackPtr<DLManagedTensorVersioned>(input).reset();
}

bool is_writable(const DLManagedTensorVersioned* input) {
  return tenon::mutable_from_dlpack(*input).ok();
}

DLManagedTensorVersioned* lend_reversed_constants() {
  static constexpr int32_t kConstants[] = {1, 2, 3};
  return tenon::to_dlpack_versioned(tenon::view(kConstants).flip(0).value()).value().release();
}

#endif
}
