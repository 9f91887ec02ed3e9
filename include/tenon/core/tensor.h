// Tensor: dense row-major memory and its owner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <new>
#include <string>
#include <utility>

#include "tenon/core/view.h"

namespace tenon {

template <>
inline constexpr bool detail::kHasStandIn<Tensor> = true;

/// Dense, row-major elements and the ownership of their memory.
/// Move-only. It has a view's members; those that borrow cannot be called on a temporary.
class Tensor : public detail::ViewMembers<Tensor, void, true> {
 public:
  /// Frees the memory of `elements`, given the `owner` that was passed to the constructor.
  using Release = void (*)(const MutableView& elements, void* owner);

  static constexpr size_t kAlignment = 64;

  /// An empty vector, which is also what a move leaves behind.
  Tensor() = default;

  /// Takes over dense memory from elsewhere.
  Tensor(void* data, DType dtype, const Shape& shape, Device device, Release release, void* owner)
      : view_(data, dtype, shape, device), release_(release), owner_(owner) {}

  /// Host memory from `memory`, which must outlive the tensor. Numbers are left uninitialised.
  TENON_EXCEPTION_ABI static Result<Tensor> allocate(const Shape& shape, DType dtype,
                                                     std::pmr::memory_resource& memory) {
    const Release release = [](const MutableView& elements, void* owner) {
      destroy_strings(elements);
      static_cast<std::pmr::memory_resource*>(owner)->deallocate(
          elements.data(), static_cast<size_t>(elements.raw().above), kAlignment);
    };
    return create(shape, dtype, release, [&](size_t bytes) {
#if defined(__cpp_exceptions)
      try {
        return Block{memory.allocate(bytes, kAlignment), &memory};
      } catch (...) {
        return Block{};
      }
#else
      return Block{memory.allocate(bytes, kAlignment), &memory};
#endif
    });
  }

  /// Host memory from operator new. `alignment` is a power of two.
  static Result<Tensor> allocate(const Shape& shape, DType dtype, size_t alignment = kAlignment) {
    const Release release = [](const MutableView& elements, void* owner) {
      destroy_strings(elements);
      ::operator delete(owner);
    };
    // Aligned by hand, because the aligned operator new is several times slower for small blocks.
    return create(shape, dtype, release, [alignment](size_t bytes) {
      auto* const block = static_cast<std::byte*>(::operator new(bytes + alignment, std::nothrow));
      return Block{block + (-reinterpret_cast<uintptr_t>(block) & (alignment - 1)), block};
    });
  }

  /// Copies `values`, in row-major order.
  template <Element T>
  static Result<Tensor> from(std::initializer_list<T> values, const Shape& shape) {
    if (shape.ok() && static_cast<size_t>(shape.numel()) != values.size()) {
      return detail::invalid("Tensor::from: shape ", shape, " has ", shape.numel(),
                             " elements, but got ", values.size(), " values");
    }
    Result<Tensor> tensor = allocate(shape, dtype_of<T>);
    TENON_TRY(tensor);
    T* element = static_cast<T*>(tensor->data());
    TENON_TRY(detail::catch_bad_alloc("Tensor::from", [&] {
      for (const T& value : values) *element++ = value;
    }));
    return tensor;
  }

  /// Rank 1.
  template <Element T>
  static Result<Tensor> from(std::initializer_list<T> values) {
    return from(values, Shape(values.size()));
  }

  Tensor(Tensor&& other) noexcept
      : view_(std::move(other.view_)),
        release_(std::exchange(other.release_, nullptr)),
        owner_(other.owner_) {
    other.view_ = {nullptr, dtype(), Shape(0), Device()};
  }

  Tensor& operator=(Tensor&& other) noexcept {
    Tensor taken(std::move(other));
    std::swap(view_, taken.view_);
    std::swap(release_, taken.release_);
    std::swap(owner_, taken.owner_);
    return *this;
  }

  ~Tensor() {
    if (release_ != nullptr) release_(MutableView(raw()), owner_);
  }

  operator const View&() const& TENON_LIFETIME_BOUND { return view_; }
  // NOLINTNEXTLINE(readability-make-member-function-const): a const Tensor is read-only.
  operator MutableView() & { return MutableView(raw()); }

  /// A temporary can be the argument of a `const View&`. Copying it into a View, which would
  /// outlive the elements, does not compile: keep the Tensor in a variable.
  operator View&&() const&& = delete;

  /// For tenon's own use.
  const detail::Region& raw() const { return view_.raw(); }

 private:
  struct Block {
    void* data = nullptr;
    void* owner = nullptr;
  };

  template <class Allocate>
  static Result<Tensor> create(const Shape& shape, DType dtype, Release release,
                               Allocate allocate) {
    if (!detail::is_storable(shape, dtype)) return detail::not_storable(shape, dtype, "allocate: ");
    const auto count = static_cast<size_t>(shape.numel());
    const Block block = count == 0 ? Block{} : allocate(count * size_of(dtype));
    if (count != 0 && block.data == nullptr) {
      return detail::failure(Code::kOutOfMemory, "allocate: out of memory for shape ", shape,
                             " of ", dtype, " (", count * size_of(dtype), " bytes)");
    }
    for (size_t i = 0; dtype == DType::kString && i < count; ++i) {
      new (static_cast<std::string*>(block.data) + i) std::string();
    }
    return Result<Tensor>(std::in_place, block.data, dtype, shape, Device(),
                          count == 0 ? nullptr : release, block.owner);
  }

  static void destroy_strings(const MutableView& elements) {
    for (int64_t i = 0; elements.dtype() == DType::kString && i < elements.shape().numel(); ++i) {
      static_cast<std::string*>(elements.data())[i].~basic_string();
    }
  }

  View view_;
  Release release_ = nullptr;
  void* owner_ = nullptr;
};

namespace detail {

template <>
struct StandIn<Tensor> : StandIn<MutableView> {
  using StandIn<MutableView>::StandIn;
};

}  // namespace detail
}  // namespace tenon
