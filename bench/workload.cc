#include "bench/workload.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>

#include "tenon/ops/fill.h"
#include "tenon/thread_pool.h"

namespace tenon::bench {
namespace {

// Where an operand's elements lie in its slot, in bytes.
struct Slot {
  Slot(const Operand& operand, DType dtype) : span(static_cast<int64_t>(size_of(dtype))) {
    const int64_t element_size = span;
    for (size_t axis = 0; axis < operand.shape.size(); ++axis) {
      const int64_t reach = (operand.shape[axis] - 1) * operand.strides[axis] * element_size;
      span += std::abs(reach);
      first_element -= std::min(reach, int64_t{0});
    }
    // The gap keeps large operands from starting at one place in a page, and so in a cache set.
    const int64_t gap = span < 4 * kKiB ? 64 : 9 * 64;
    size = (operand.offset + span + 63) / 64 * 64 + gap;
  }

  int64_t span;
  int64_t first_element = 0;
  int64_t size;
};

size_t bytes_for(const std::vector<Operand>& operands, DType dtype) {
  int64_t bytes = 0;
  for (const Operand& operand : operands)
    bytes += operand.count * Slot(operand, operand.dtype.value_or(dtype)).size;
  return static_cast<size_t>(bytes);
}

double draw(const Values& values, std::mt19937_64& random) {
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  if (uniform() < values.share_of_zeros) return 0;
  if (values.kind == Values::kReal) return values.low + uniform() * (values.high - values.low);
  return values.low + std::floor(uniform() * (values.high - values.low + 1));
}

void generate(std::span<std::byte> memory, DType dtype, const Values& values,
              std::mt19937_64& random) {
  // Repeats after a prime number of elements: too many for a branch predictor to learn.
  const size_t size = size_of(dtype);
  const size_t period = std::min(memory.size(), 131071 * size);
  if (values.kind == Values::kRandomBytes) {
    for (size_t at = 0; at < period; at += sizeof(uint64_t)) {
      const uint64_t bits = random();
      std::memcpy(&memory[at], &bits, std::min(sizeof bits, period - at));
    }
  } else {
    for (size_t at = 0; at < period; at += size) {
      fill(MutableView(&memory[at], dtype, Shape(), Device()), draw(values, random)).value();
    }
  }
  for (size_t at = period; at < memory.size(); at += period) {
    std::memcpy(&memory[at], memory.data(), std::min(period, memory.size() - at));
  }
}

std::vector<Array> place(const std::vector<Operand>& operands, DType usual, std::byte* next) {
  std::mt19937_64 random;
  std::vector<Array> arrays;
  for (const Operand& operand : operands) {
    const DType dtype = operand.dtype.value_or(usual);
    const Slot slot(operand, dtype);
    for (int64_t i = 0; i < operand.count; ++i, next += slot.size) {
      std::byte* const lowest = next + operand.offset;
      generate({lowest, static_cast<size_t>(slot.span)}, dtype, operand.values, random);
      arrays.push_back({lowest + slot.first_element, dtype, operand.shape, operand.strides});
    }
  }
  return arrays;
}

}  // namespace

std::optional<int64_t> Array::merged_stride(size_t first, size_t last) const {
  int64_t stride = 1;
  int64_t merged = 1;
  for (size_t axis = last; axis-- > first;) {
    if (shape[axis] == 1) continue;
    if (merged == 1) stride = strides[axis];
    if (strides[axis] != stride * merged) return std::nullopt;
    merged *= shape[axis];
  }
  return stride;
}

// Huge pages from 4 MiB, as NumPy has. With small ones, which cache sets a large buffer uses
// changes from run to run, and so does its time.
Buffer::Buffer(size_t bytes) : size_(bytes) {
  constexpr size_t kHugePage = 2 * kMiB;
  const size_t alignment = bytes >= 2 * kHugePage ? kHugePage : 64;
  const size_t room = (bytes / alignment + 1) * alignment;
  memory_.reset(static_cast<std::byte*>(std::aligned_alloc(alignment, room)), std::free);
  if (memory_ == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(memory_.get(), room, MADV_HUGEPAGE);
  std::memset(memory_.get(), 1, bytes);
}

Workload::Workload(const Case& call)
    : call_(call),
      output_bytes_(bytes_for(call.outputs, call.dtype)),
      memory_(output_bytes_ + bytes_for(call.inputs, call.dtype)),
      inputs_(place(call.inputs, call.dtype, memory_.bytes().data() + output_bytes_)),
      outputs_(place(call.outputs, call.dtype, memory_.bytes().data())),
      pool_(call.threads == 1 ? nullptr : std::make_shared<ThreadPool>(call.threads)) {}

bool Workload::is_aligned() const {
  const auto aligned = [](const Array& array) {
    return reinterpret_cast<uintptr_t>(array.data) % size_of(array.dtype) == 0;
  };
  return std::ranges::all_of(inputs_, aligned) && std::ranges::all_of(outputs_, aligned);
}

std::vector<Piece> Workload::pieces() const {
  if (call_.op == Operator::kCopy) return {{outputs_[0], inputs_[0]}};
  const bool takes_apart = call_.op == Operator::kUnpack || call_.op == Operator::kSplit;
  const bool parts_have_axis = call_.op == Operator::kConcat || call_.op == Operator::kSplit;
  const auto axis = static_cast<size_t>(call_.axis);

  Array window = takes_apart ? inputs_[0] : outputs_[0];
  const int64_t step = window.strides[axis] * window.element_size();
  if (!parts_have_axis) window.strides.erase(window.strides.begin() + call_.axis);

  std::vector<Piece> result;
  for (const Array& part : takes_apart ? outputs_ : inputs_) {
    window.shape = part.shape;
    result.push_back(takes_apart ? Piece{part, window} : Piece{window, part});
    window.data += step * (parts_have_axis ? part.shape[axis] : 1);
  }
  return result;
}

}  // namespace tenon::bench
