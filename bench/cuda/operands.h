// Operands: one case's tensors on one device, with the same values on every device.
#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include "bench/cuda/cases.h"

namespace tenon::bench {

class Operands {
 public:
  Operands(const GpuCase& test, const Context& context);

  void call() const;
  /// Of all the outputs.
  uint32_t checksum() const;
  /// The bytes that a call reads and writes.
  size_t traffic() const;

  const View& first_input() const { return inputs_[0]; }

  /// Prints the case as members of a JSON object.
  void describe(std::ostream& out) const;

 private:
  const GpuCase& test_;
  Context context_;
  std::vector<Tensor> storage_;  // The inputs', then the outputs'.
  std::vector<View> inputs_;
  std::vector<MutableView> outputs_;
};

}  // namespace tenon::bench
