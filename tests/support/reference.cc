#include "support/reference.h"

#include <algorithm>

namespace tenon::test {
namespace {

/// Calls visit(offset, bytes) for each element in row-major order, or for a whole row if its
/// elements are adjacent.
template <class Visit>
void walk(const View& view, const Visit& visit, size_t axis = 0, int64_t offset = 0) {
  const size_t size = size_of(view.dtype());
  const size_t rank = view.strides().size();
  if (view.shape().numel() == 0) return;
  if (axis == rank) return visit(offset, size);
  const int64_t count = view.shape().dims()[axis];
  const int64_t step = count == 1 ? 0 : view.strides()[axis] * static_cast<int64_t>(size);
  if (axis + 1 < rank) {
    for (int64_t i = 0; i < count; ++i) walk(view, visit, axis + 1, offset + i * step);
  } else if (view.strides()[axis] == 1) {
    visit(offset, static_cast<size_t>(count) * size);
  } else {
    for (int64_t i = 0; i < count; ++i) visit(offset + i * step, size);
  }
}

size_t dense_size(const View& view) {
  return static_cast<size_t>(view.shape().numel()) * size_of(view.dtype());
}

size_t rows_before(const Shape& shape, int axis) {
  size_t rows = 1;
  for (int i = 0; i < axis; ++i) rows *= static_cast<size_t>(shape[i]);
  return rows;
}

/// Calls visit(offset in the part, offset in the whole, bytes) for each row of one part of a join.
template <class Visit>
void for_each_row(size_t rows, size_t part, size_t before, size_t whole, const Visit& visit) {
  if (part == 0) return;
  const size_t width = part / rows;
  const size_t pitch = whole / rows;
  const size_t column = before / rows;
  for (size_t row = 0; row < rows; ++row) visit(row * width, row * pitch + column, width);
}

}  // namespace

std::vector<const std::byte*> addresses(const View& view) {
  std::vector<const std::byte*> result;
  walk(view, [&](int64_t offset, size_t bytes) {
    for (size_t at = 0; at < bytes; at += size_of(view.dtype())) {
      result.push_back(static_cast<const std::byte*>(view.data()) + offset + at);
    }
  });
  return result;
}

Bytes gather(const View& view) {
  Bytes values(dense_size(view));
  std::byte* next = values.data();
  const auto* first = static_cast<const std::byte*>(view.data());
  walk(view, [&](int64_t offset, size_t bytes) {
    std::memcpy(next, first + offset, bytes);
    next += bytes;
  });
  return values;
}

void scatter(std::byte* first, const View& view, const Bytes& values) {
  const std::byte* next = values.data();
  walk(view, [&](int64_t offset, size_t bytes) {
    std::memcpy(first + offset, next, bytes);
    next += bytes;
  });
}

namespace reference {

uint32_t crc32c(std::span<const std::byte> bytes, uint32_t crc) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t entry = byte;
      for (int bit = 0; bit < 8; ++bit) entry = (entry >> 1) ^ ((entry & 1) != 0 ? 0x82f63b78 : 0);
      table[byte] = entry;
    }
    return table;
  }();
  crc = ~crc;
  for (const std::byte byte : bytes) {
    crc = (crc >> 8) ^ kTable[(crc ^ static_cast<uint32_t>(byte)) & 0xff];
  }
  return ~crc;
}

Bytes repeat(const Bytes& value, int64_t count) {
  const size_t total = value.size() * static_cast<size_t>(count);
  Bytes result = value;
  result.resize(total);
  for (size_t done = value.size(); done < total; done *= 2) {
    std::memcpy(&result[done], result.data(), std::min(done, total - done));
  }
  return result;
}

Bytes broadcast(const View& input, const Shape& shape) {
  Sizes strides(shape.dims().size() - input.strides().size(), 0);
  for (size_t axis = 0; axis < input.strides().size(); ++axis) {
    strides.push_back(input.shape().dims()[axis] == 1 ? 0 : input.strides()[axis]);
  }
  return gather(*view(input.data(), input.dtype(), shape, strides));
}

Bytes join(std::span<const View> inputs, int axis) {
  size_t total = 0;
  for (const View& input : inputs) total += dense_size(input);
  Bytes whole(total);
  size_t before = 0;
  for (const View& input : inputs) {
    const Bytes part = gather(input);
    for_each_row(
        rows_before(input.shape(), axis), part.size(), before, total,
        [&](size_t from, size_t to, size_t bytes) { std::memcpy(&whole[to], &part[from], bytes); });
    before += part.size();
  }
  return whole;
}

std::vector<Bytes> cut(std::span<const MutableView> outs, const View& input, int axis) {
  const Bytes whole = gather(input);
  std::vector<Bytes> parts;
  size_t before = 0;
  for (const MutableView& out : outs) {
    Bytes& part = parts.emplace_back(dense_size(out));
    for_each_row(
        rows_before(input.shape(), axis), part.size(), before, whole.size(),
        [&](size_t to, size_t from, size_t bytes) { std::memcpy(&part[to], &whole[from], bytes); });
    before += part.size();
  }
  return parts;
}

Bytes pad(const Shape& shape, std::span<const View> inputs, const Bytes& padding, Side side) {
  Bytes whole = repeat(padding, shape.numel());
  if (whole.empty()) return whole;
  const View batch(whole.data(), inputs[0].dtype(), shape, Device());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].shape().numel() == 0) continue;
    const size_t place = whole.size() / inputs.size();
    std::byte* first = &whole[i * place];
    if (side == Side::kStart && shape.rank() > 1) {
      first += static_cast<int64_t>(place) / shape[1] * (shape[1] - inputs[i].shape()[0]);
    }
    scatter(first, *view(first, batch.dtype(), inputs[i].shape(), batch.strides().subspan(1)),
            gather(inputs[i]));
  }
  return whole;
}

// The low bits of a product depend only on the low bits of its factors, so signs do not matter.
Bytes integer_pow(DType dtype, const Bytes& bases, const Bytes& exponents) {
  const size_t size = size_of(dtype);
  Bytes powers(bases.size());
  for (size_t at = 0; at < bases.size(); at += size) {
    uint64_t base = 0;
    uint64_t exponent = 0;
    std::memcpy(&base, &bases[at], size);
    std::memcpy(&exponent, &exponents[at], size);
    uint64_t power = 1;
    for (; exponent != 0; exponent /= 2, base *= base) {
      if (exponent % 2 == 1) power *= base;
    }
    std::memcpy(&powers[at], &power, size);
  }
  return powers;
}

}  // namespace reference
}  // namespace tenon::test
