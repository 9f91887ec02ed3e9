// What the C API adds to a tiny call. Both sides start from a pointer and a shape in memory, and so
// both make their views.
#include "tenon/c_api.h"

#include <benchmark/benchmark.h>

#include <array>

#include "tenon/tenon.h"

namespace tenon::bench {
namespace {

struct Operands {
  Operands() { benchmark::DoNotOptimize(this); }

  MutableView view_of(size_t i) { return view(data[i].data(), Shape(shape[0], shape[1])); }
  tenon_tensor tensor_of(size_t i) {
    return {data[i].data(), TENON_FLOAT32, 2, shape.data(), nullptr, TENON_CPU, 0};
  }

  std::array<std::array<float, 16>, 3> data = {};
  std::array<int64_t, 3> shape{2, 4};
  std::array<int64_t, 3> packed{2, 2, 4};
};

template <class Call>
void tiny(benchmark::State& state, Call call) {
  Operands operands;
  while (state.KeepRunning()) {
    if (!call(operands)) return state.SkipWithError("the call failed");
    benchmark::ClobberMemory();
  }
}

BENCHMARK_CAPTURE(tiny, fill_from_cpp, [](Operands& o) { return fill(o.view_of(0), 1.5).ok(); });
BENCHMARK_CAPTURE(tiny, fill_from_c, [](Operands& o) {
  const tenon_tensor out = o.tensor_of(0);
  return tenon_fill(&out, tenon_real(1.5), nullptr, nullptr) == TENON_OK;
});

BENCHMARK_CAPTURE(tiny, pow_from_cpp, [](Operands& o) {
  return pow_into(o.view_of(0), o.view_of(1), o.view_of(2)).ok();
});
BENCHMARK_CAPTURE(tiny, pow_from_c, [](Operands& o) {
  const std::array all{o.tensor_of(0), o.tensor_of(1), o.tensor_of(2)};
  return tenon_pow_into(all.data(), &all[1], &all[2], nullptr, nullptr) == TENON_OK;
});

BENCHMARK_CAPTURE(tiny, pack_from_cpp, [](Operands& o) {
  return pack_into(view(o.data[0].data(), Shape(o.packed)), {o.view_of(1), o.view_of(2)}).ok();
});
BENCHMARK_CAPTURE(tiny, pack_from_c, [](Operands& o) {
  const tenon_tensor out{o.data[0].data(), TENON_FLOAT32, 3, o.packed.data(),
                         nullptr,          TENON_CPU,     0};
  const std::array inputs{o.tensor_of(1), o.tensor_of(2)};
  return tenon_pack_into(&out, inputs.data(), 2, 0, nullptr, nullptr) == TENON_OK;
});

}  // namespace
}  // namespace tenon::bench
