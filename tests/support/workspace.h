// Memory for a test's tensors, with a model of what each byte in and around them should be.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "support/backend.h"
#include "support/random.h"
#include "support/reference.h"

namespace tenon::test {

/// Touching the byte before a kPageStart tensor, or the byte after a kPageEnd one, is a crash.
enum class Placement { kMargins, kPageStart, kPageEnd, kMixed };

/// New tensors hold random bytes.
class Workspace {
 public:
  Workspace(const Backend& backend, Device device, Placement placement, Random& random)
      : backend_(backend), device_(device), placement_(placement), random_(random) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { clear(); }

  /// Makes later tensors start at any byte, not only at multiples of their element's size.
  void allow_misalignment() { misaligned_ = true; }

  MutableView dense(const Shape& shape, DType dtype);
  MutableView strided(const Shape& shape, DType dtype, const Sizes& strides);

  /// Dense, with the axes laid out in memory in reverse order.
  MutableView transposed(const Shape& shape, DType dtype);

  /// Dense, or any mixture of sliced, transposed and reversed.
  MutableView any_output(const Shape& shape, DType dtype);

  /// Likewise, and perhaps broadcast.
  MutableView any_input(const Shape& shape, DType dtype);

  MutableView holding(const Bytes& values, DType dtype, const Shape& shape);

  template <class T>
  MutableView of(std::initializer_list<T> values) {
    return holding(bytes_of(values), dtype_of<T>, values.size());
  }

  template <class T>
  MutableView scalar(T value) {
    return holding(bytes_of({value}), dtype_of<T>, {});
  }

  /// Changes the memory and the model.
  void write(const MutableView& view, const Bytes& values);

  /// Changes the model alone.
  void expect(const View& view, const Bytes& values);

  /// Waits for the device, and says where the memory differs from the model. Empty if nowhere.
  std::string difference() const;

  /// Frees every tensor.
  void clear();

 private:
  struct Block {
    std::byte* first;  // Of the tensor and its margins.
    size_t margin;
    Bytes model;
    std::function<void()> release;
  };

  std::byte* allocate(size_t bytes, size_t alignment);
  Sizes any_strides(const Shape& shape);

  const Backend& backend_;
  Device device_;
  Placement placement_;
  Random& random_;
  bool misaligned_ = false;
  std::vector<Block> blocks_;
};

}  // namespace tenon::test
