#include "support/workspace.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <stdexcept>

#include "support/pages.h"

namespace tenon::test {
namespace {

constexpr size_t kMargin = 128;

/// Pages between two that cannot be touched. Mapping is slow, so they are kept for reuse.
class GuardedPages {
 public:
  std::span<std::byte> take(size_t bytes) {
    const size_t size = std::bit_ceil(std::max(bytes, page_));
    if (const auto spare = spares_.extract(size)) return {spare.mapped(), size};
    std::byte* const first = reserve_pages(size + 2 * page_) + page_;
    open_pages(first, size);
    return {first, size};
  }

  void give_back(std::span<std::byte> pages) { spares_.emplace(pages.size(), pages.data()); }

 private:
  size_t page_ = page_size();
  std::multimap<size_t, std::byte*> spares_;
};

GuardedPages guarded_pages;

}  // namespace

std::byte* Workspace::allocate(size_t bytes, size_t alignment) {
  const Placement placement =
      placement_ == Placement::kMixed
          ? random_.pick({Placement::kMargins, Placement::kPageStart, Placement::kPageEnd})
          : placement_;
  Block block{nullptr, kMargin, {}, {}};
  size_t size = bytes + kMargin;
  if (placement == Placement::kMargins) {
    block.margin += random_.one_in(4) ? 0 : random_.below(64 / alignment) * alignment;
    size += block.margin;
    block.first = static_cast<std::byte*>(backend_.allocate(size));
    block.release = [this, first = block.first] { backend_.release(first); };
  } else {
    const std::span pages = guarded_pages.take(size);
    if (placement == Placement::kPageStart) block.margin = 0;
    block.first = (placement == Placement::kPageStart ? pages : pages.last(size)).data();
    block.release = [pages] { guarded_pages.give_back(pages); };
  }
  random_.fill({block.first, size});
  block.model.assign(block.first, block.first + size);
  std::byte* const tensor = block.first + block.margin;
  blocks_.push_back(std::move(block));
  return tensor;
}

MutableView Workspace::strided(const Shape& shape, DType dtype, const Sizes& strides) {
  const size_t size = size_of(dtype);
  size_t below = 0;
  size_t above = 1;
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    const int64_t reach = (shape.dims()[axis] - 1) * strides[axis];
    (reach < 0 ? below : above) += static_cast<size_t>(std::abs(reach));
  }
  if (shape.numel() == 0) below = above = 0;
  if (above == 0 && random_.one_in(2)) return *view(nullptr, dtype, shape, strides, device_);
  std::byte* const lowest = allocate((below + above) * size, misaligned_ ? 1 : size);
  return *view(lowest + below * size, dtype, shape, strides, device_);
}

MutableView Workspace::dense(const Shape& shape, DType dtype) {
  Sizes strides(shape.dims().size(), 1);
  for (size_t axis = strides.size(); axis-- > 1;) {
    strides[axis - 1] = strides[axis] * shape.dims()[axis];
  }
  return strided(shape, dtype, strides);
}

MutableView Workspace::transposed(const Shape& shape, DType dtype) {
  Sizes strides(shape.dims().size(), 1);
  for (size_t axis = 1; axis < strides.size(); ++axis) {
    strides[axis] = strides[axis - 1] * shape.dims()[axis - 1];
  }
  return strided(shape, dtype, strides);
}

Sizes Workspace::any_strides(const Shape& shape) {
  std::vector<size_t> innermost_first(shape.dims().size());
  std::iota(innermost_first.rbegin(), innermost_first.rend(), 0);
  if (random_.one_in(3)) random_.shuffle(innermost_first);
  Sizes strides(innermost_first.size());
  int64_t pitch = 1;
  for (const size_t axis : innermost_first) {
    if (random_.one_in(6)) pitch *= random_.between(2, 3);
    strides[axis] = random_.one_in(6) ? -pitch : pitch;
    pitch *= std::max<int64_t>(shape.dims()[axis], 1);
    if (random_.one_in(4)) pitch += random_.between(1, 5);
  }
  return strides;
}

MutableView Workspace::any_output(const Shape& shape, DType dtype) {
  return random_.one_in(4) ? dense(shape, dtype) : strided(shape, dtype, any_strides(shape));
}

MutableView Workspace::any_input(const Shape& shape, DType dtype) {
  if (!random_.one_in(5)) return any_output(shape, dtype);
  Sizes strides = any_strides(shape);
  for (int64_t& stride : strides) stride = random_.pick<int64_t>({stride, stride, 0, 0, 1});
  return strided(shape, dtype, strides);
}

MutableView Workspace::holding(const Bytes& values, DType dtype, const Shape& shape) {
  MutableView tensor = dense(shape, dtype);
  write(tensor, values);
  return tensor;
}

void Workspace::write(const MutableView& view, const Bytes& values) {
  expect(view, values);
  scatter(static_cast<std::byte*>(view.data()), view, values);
}

void Workspace::expect(const View& view, const Bytes& values) {
  if (values.size() != *byte_size(view.shape(), view.dtype())) {
    throw std::logic_error("the values do not fit shape " + to_string(view.shape()));
  }
  if (values.empty()) return;
  for (Block& block : blocks_) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(view.data()) - reinterpret_cast<uintptr_t>(block.first);
    if (offset < block.model.size()) return scatter(&block.model[offset], view, values);
  }
  throw std::logic_error("the view is not in the workspace");
}

std::string Workspace::difference() const {
  backend_.synchronize();
  for (const Block& block : blocks_) {
    if (std::memcmp(block.first, block.model.data(), block.model.size()) == 0) continue;
    const auto [expected, actual] =
        std::mismatch(block.model.begin(), block.model.end(), block.first);
    return "byte " + std::to_string(actual - (block.first + block.margin)) + " of tensor " +
           std::to_string(&block - blocks_.data()) + " is " +
           std::to_string(static_cast<int>(*actual)) + ", not " +
           std::to_string(static_cast<int>(*expected));
  }
  return "";
}

void Workspace::clear() {
  backend_.synchronize();
  for (const Block& block : blocks_) block.release();
  blocks_.clear();
}

}  // namespace tenon::test
