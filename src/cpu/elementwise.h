// Feeds any layout to a kernel that works on dense elements: a row at a time, and by way of a Stage
// for an operand that is not dense along the rows. Pow and convert are its callers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cpu/cpu.h"
#include "cpu/kernels/dense.h"
#include "plan/elementwise.h"

namespace tenon::detail::cpu {

/// An input along one row: dense elements, one element that repeats, or null for a scalar.
struct RowInput {
  const std::byte* data;
  bool repeats;
};

struct KernelTraits {
  int64_t cost;            // Roughly how many bytes could be copied in the time of one element.
  int64_t long_row;        // Elements from which a row is worth a call of its own.
  size_t first_repeating;  // The inputs before this one must be dense.
};

/// Borrows a function of a row, and hides its type, so that one copy of the loops serves them all.
template <size_t kInputs>
class RowKernel {
 public:
  using Row = std::array<RowInput, kInputs>;

  template <class Function>
  RowKernel(const Function& function)
      : function_(&function), call_([](const void* self, const DenseOutput& out, const Row& row) {
          (*static_cast<const Function*>(self))(out, row);
        }) {}

  void operator()(const DenseOutput& out, const Row& row) const { call_(function_, out, row); }

 private:
  const void* function_;
  void (*call_)(const void*, const DenseOutput&, const Row&);
};

/// Calls `kernel` for every element, on the executor's threads and in the default float modes.
template <size_t kInputs>
void for_each_row(const ElementwisePlan<kInputs>& plan, const KernelTraits& traits, Options options,
                  std::type_identity_t<RowKernel<kInputs>> kernel);

}  // namespace tenon::detail::cpu
