// The GPU cases. torch_cases.py has the same ones, under the same names.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tenon/tenon.h"

namespace tenon::bench {

struct GpuCase {
  using Call = std::function<Status(const MutableView& out, const std::vector<View>& inputs,
                                    const Context& context)>;

  std::string name;
  DType dtype;  // Of the inputs, which hold numbers from 0.5 to 2 if they are floats.
  std::vector<Shape> inputs;
  Shape out;
  Call call;
  DType out_dtype = dtype;
};

std::vector<GpuCase> gpu_cases();

}  // namespace tenon::bench
