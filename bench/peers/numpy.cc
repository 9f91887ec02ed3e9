// NumPy's own inner loop of `power`, with no Python between calls. On AVX-512 it is Intel's SVML.
#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NO_IMPORT
#include <Python.h>
#include <numpy/ndarraytypes.h>
#include <numpy/ufuncobject.h>

#include <array>
#include <stdexcept>

#include "bench/peers/flat_pow.h"

namespace tenon::bench {
namespace {

/// The interpreter is never shut down, so nothing here is released.
PyObject* numpy_attribute(const char* name) {
  static PyObject* const numpy = [] {
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    PyConfig_SetBytesString(&config, &config.executable, TENON_PYTHON);
    Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return PyImport_ImportModule("numpy");
  }();
  if (numpy == nullptr) throw std::runtime_error("cannot import NumPy with " TENON_PYTHON);
  return PyObject_GetAttrString(numpy, name);
}

struct InnerLoop {
  PyUFuncGenericFunction function;
  void* data;
};

InnerLoop find_loop(NPY_TYPES type) {
  const auto* const power = reinterpret_cast<PyUFuncObject*>(numpy_attribute("power"));
  for (ptrdiff_t i = 0; i < power->ntypes; ++i) {
    if (power->types[3 * i] == type) return {power->functions[i], power->data[i]};
  }
  throw std::runtime_error("NumPy has no such loop");
}

template <NPY_TYPES kType, size_t kSize>
PowKernel kernel_for() {
  static const InnerLoop loop = find_loop(kType);
  return {[](const FlatPow& job) {
    std::array arrays{const_cast<std::byte*>(job.x), const_cast<std::byte*>(job.y), job.out};
    const auto count = static_cast<npy_intp>(job.bytes / kSize);
    const std::array steps{static_cast<npy_intp>(job.x_step * kSize),
                           static_cast<npy_intp>(job.y_step * kSize), npy_intp{kSize}};
    loop.function(reinterpret_cast<char**>(arrays.data()), &count, steps.data(), loop.data);
  }};
}

std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.op != Operator::kPow || held_to_avx2() || !workload.is_aligned()) return std::nullopt;
  if (call.dtype == DType::kFloat16) return bind_flat_pow(workload, kernel_for<NPY_HALF, 2>());
  if (call.dtype == DType::kFloat32) return bind_flat_pow(workload, kernel_for<NPY_FLOAT, 4>());
  if (call.dtype == DType::kFloat64) return bind_flat_pow(workload, kernel_for<NPY_DOUBLE, 8>());
  return std::nullopt;
}

std::string version() { return PyUnicode_AsUTF8(numpy_attribute("__version__")); }

const PeerRegistration kRegistration({"NumPy", version, bind});

}  // namespace
}  // namespace tenon::bench
