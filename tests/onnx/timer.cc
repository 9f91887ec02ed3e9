// Times inference for timing.py. A call from Python takes far longer than the work.
#include <chrono>
#include <vector>

#include "c_api/arguments.h"

/// The seconds that one validate_all takes, for a node that the C API has accepted.
extern "C" double time_validation(const char* name, size_t result_count, const tenon_type* inputs,
                                  size_t input_count, int axis, int repeats) {
  using namespace tenon;
  const Op& op = *find_op(name);
  std::vector<TensorType> types(input_count);
  for (size_t i = 0; i < input_count; ++i) types[i] = detail::c_api::from_c(inputs[i]);
  std::vector<TensorType> results(result_count);
  const Attributes attributes{axis};
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i) op.validate_all(results, types, attributes).value();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}
