// Which Android devices could run a call through NNAPI.
#pragma once

#include "tenon/op_table.h"

namespace tenon {

/// The lowest NNAPI feature level (1, 2, 3...) that has this call, or kUnsupported with the reason
/// that none does. A call that is not valid gets its validation error. NNAPI takes no negative
/// axis: the level is that of the call once the caller has normalised it.
TENON_API Result<int> nnapi_feature_level(const Op& op, List<TensorType> inputs,
                                          const Attributes& attributes = {});

/// The same for an operator with any number of results, whose types it writes to `results`.
TENON_API Result<int> nnapi_feature_level(std::span<TensorType> results, const Op& op,
                                          List<TensorType> inputs,
                                          const Attributes& attributes = {});

}  // namespace tenon
