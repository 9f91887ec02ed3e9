// Workload: the memory and threads of one Case, which every contender shares.
//
// It avoids tenon's views, so that the slow adapters seldom need compiling again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bench/case.h"
#include "tenon/context.h"

namespace tenon::bench {

struct Array {
  /// The stride that walks axes [first, last) as if they were one, if there is such a stride.
  std::optional<int64_t> merged_stride(size_t first, size_t last) const;

  bool is_dense() const { return merged_stride(0, shape.size()) == 1; }
  int64_t element_size() const { return static_cast<int64_t>(size_of(dtype)); }
  size_t bytes() const { return static_cast<size_t>(product(shape) * element_size()); }

  std::byte* data;
  DType dtype;
  Dims shape;
  Dims strides;
};

/// One of the plain copies that an operator which moves bytes amounts to.
struct Piece {
  Array to;
  Array from;
};

/// Memory that has already been touched.
class Buffer {
 public:
  explicit Buffer(size_t bytes);
  std::span<std::byte> bytes() const { return {memory_.get(), size_}; }

 private:
  std::shared_ptr<std::byte> memory_;
  size_t size_;
};

class Workload {
 public:
  explicit Workload(const Case& call);

  const Case& call() const { return call_; }
  const std::vector<Array>& inputs() const { return inputs_; }
  const std::vector<Array>& outputs() const { return outputs_; }

  /// Null for one thread.
  Executor* pool() const { return pool_.get(); }

  /// The outputs and the gaps between their elements.
  std::span<std::byte> output_memory() const { return memory_.bytes().first(output_bytes_); }

  /// Whether every element's address is a multiple of its size, as typed peers require.
  bool is_aligned() const;

  /// Leaves out the padding of pack_padded.
  std::vector<Piece> pieces() const;

 private:
  Case call_;
  size_t output_bytes_;
  Buffer memory_;
  std::vector<Array> inputs_;
  std::vector<Array> outputs_;
  std::shared_ptr<Executor> pool_;
};

}  // namespace tenon::bench
