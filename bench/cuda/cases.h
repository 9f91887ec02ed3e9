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
  std::string op;  // fill, copy, pow, pack, concat, split, pack_padded or crc32c.
  DType dtype;
  std::vector<Layout> inputs;
  std::vector<Shape> outputs;
  int axis = 0;
  std::optional<double> exponent = {};
  Bases bases = Bases::kPositive;
};

std::vector<GpuCase> gpu_cases();

}  // namespace tenon::bench
