// The one list of GPU cases. They are data, so that report.py can build PyTorch's from their print.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tenon/tenon.h"

namespace tenon::bench {

/// A view of a dense tensor that has the shape `storage`.
struct Layout {
  Shape storage;
  std::function<Result<MutableView>(const MutableView&)> view = [](const MutableView& all) {
    return all;
  };
};

/// What the first input holds. Other floats are from 0.5 to 2.
enum class Bases { kPositive, kHalfZeros, kSigned };

struct GpuCase {
  std::string name;
  int target;      // In percent of a device copy's bandwidth; 0 for none.
  std::string op;  // As Operands::call names them.
  DType dtype;     // Of the inputs, except for a conversion's float32 scale and shift.
  std::vector<Layout> inputs;
  std::vector<Shape> outputs;
  int axis = 0;
  std::optional<double> exponent = {};
  Bases bases = Bases::kPositive;
  std::optional<DType> result = {};   // Of the last output, if it differs.
  std::vector<int64_t> offsets = {};  // Of a ragged batch.
};

std::vector<GpuCase> gpu_cases();

}  // namespace tenon::bench
