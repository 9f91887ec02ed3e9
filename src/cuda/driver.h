// The few calls that need CUDA's driver API, because the runtime's would start CUDA on device 0 or
// need a newer driver. The driver is looked up at run time, so a program links without one.
#pragma once

#include "tenon/core/result.h"

namespace tenon::detail::cuda::driver {

/// Makes the device's primary context current, until `pop_context` puts back the caller's or none.
Status push_primary_context(int device);
void pop_context();

/// For a stream that was created, not a default one. It works during a capture.
Result<int> device_of(void* stream);

}  // namespace tenon::detail::cuda::driver
