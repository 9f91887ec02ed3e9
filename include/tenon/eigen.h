// Eigen 3.4 or 5 in and out, with no copies, and an Executor over an Eigen thread pool.
#pragma once

#include <Eigen/Core>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "tenon/core/tensor.h"
#include "tenon/thread_pool.h"

// Eigen's Tensor header is slow to compile and must follow the application's EIGEN_USE_THREADS, so
// those who use tensors include it themselves.
namespace Eigen {
template <class T>
struct MakePointer;
template <class Plain, int kOptions, template <class> class Pointer>
class TensorMap;
}  // namespace Eigen

namespace tenon {
namespace detail {

template <>
inline constexpr DType kDTypeOf<Eigen::half> = DType::kFloat16;
template <>
inline constexpr DType kDTypeOf<Eigen::bfloat16> = DType::kBFloat16;

template <class T>
using EigenElement = std::remove_pointer_t<decltype(std::declval<T&>().data())>;

/// A matrix or array whose elements are in memory, unlike those of `a + b`.
template <class T>
concept EigenDense = requires(T& matrix) {
  matrix.rowStride();
  matrix.colStride();
  matrix.data();
};

template <class T>
concept EigenTensor = requires(T& tensor) {
  T::Layout;
  T::NumIndices;
  tensor.dimension(0U);
  tensor.data();
};

/// Whether a temporary T may take its elements with it.
template <class T>
inline constexpr bool kOwnsElements =
    EigenTensor<T> || std::is_base_of_v<Eigen::PlainObjectBase<T>, T>;
template <class Plain, int kOptions, class Stride>
inline constexpr bool kOwnsElements<Eigen::Ref<const Plain, kOptions, Stride>> = true;
template <class Plain, int kOptions, template <class> class Pointer>
inline constexpr bool kOwnsElements<Eigen::TensorMap<Plain, kOptions, Pointer>> = false;

template <class T>
concept EigenStorage = EigenDense<T> || EigenTensor<T>;

template <class Reference>
concept OutlivesCall =
    std::is_lvalue_reference_v<Reference> || !kOwnsElements<std::remove_const_t<Reference>>;

/// Those that are contiguous ranges already have a `view`.
template <class Reference>
concept BorrowedEigen = EigenStorage<std::remove_reference_t<Reference>> &&
    OutlivesCall<Reference> && !BorrowedElements<Reference>;

template <EigenDense T>
Region eigen_region(T& matrix) {
  constexpr DType kDType = dtype_of<typename T::Scalar>;
  if constexpr (T::IsVectorAtCompileTime) {
    return {matrix.data(), kDType, Shape(matrix.size()), Device(), {{matrix.innerStride()}}};
  } else {
    const Strides strides = {{matrix.rowStride(), matrix.colStride()}};
    return {matrix.data(), kDType, {matrix.rows(), matrix.cols()}, Device(), strides};
  }
}

/// The layout that the Eigen tensor T gives to `shape`.
template <EigenTensor T>
Region tensor_layout(const void* data, const Shape& shape) {
  constexpr DType kDType = dtype_of<typename T::Scalar>;
  if (int{T::Layout} == Eigen::RowMajor || !shape.ok()) return {data, kDType, shape, Device()};
  Strides strides = {{1}};
  for (int axis = 1; axis < shape.rank(); ++axis) {
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  }
  return {data, kDType, shape, Device(), strides};
}

template <EigenTensor T>
Region eigen_region(T& tensor) {
  static_assert(T::NumIndices <= kMaxRank);
  Dims sizes;
  for (int axis = 0; axis < int{T::NumIndices}; ++axis) {
    // Some types take a signed axis and some an unsigned one. This converts cleanly to both.
    sizes.insert(axis, tensor.dimension(static_cast<uint8_t>(axis)));
  }
  return tensor_layout<T>(tensor.data(), sizes.span());
}

/// The first element, if `region` is host memory that Eigen can read as `rank` axes of T.
template <class T>
Result<T*> eigen_elements(const Region& region, int rank) {
  if (!region.valid) return region.refusal("to_eigen: the view's ");
  if (!region.device.is_usable_from(Device()))
    return invalid("to_eigen: the data is on ", region.device);
  if (region.dtype != dtype_of<T>) {
    return invalid("to_eigen: asked for ", dtype_of<T>, ", but the dtype is ", region.dtype);
  }
  if (region.rank() != rank) {
    return invalid("to_eigen: asked for rank ", rank, ", but the shape is ", region.shape);
  }
  if (reinterpret_cast<uintptr_t>(region.data) % alignof(T) != 0) {
    return invalid("to_eigen: the data is misaligned for ", region.dtype, "; call copy first");
  }
  return reinterpret_cast<T*>(region.data);
}

constexpr bool fits_eigen_size(int64_t size, int exactly, int at_most) {
  return (exactly == Eigen::Dynamic || size == exactly) &&
         (at_most == Eigen::Dynamic || size <= at_most);
}

inline Status not_the_fixed_size(const Region& region) {
  return invalid("to_eigen: shape ", region.shape, " does not fit the type's fixed size");
}

}  // namespace detail

/// A matrix, array, block, map or tensor, in either storage order. Element (i, j) is [i, j], and a
/// type that is a vector has rank 1. Temporaries that own their elements are not accepted.
template <detail::BorrowedEigen T>
detail::ViewOver<detail::EigenElement<T>> view(T&& object) {
  return detail::ViewOver<detail::EigenElement<T>>(detail::eigen_region(object));
}

template <class Plain>
using EigenMap = Eigen::Map<Plain, Eigen::Unaligned, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;

template <class Plain>
using EigenTensorMap = Eigen::TensorMap<Plain, Eigen::Unaligned, Eigen::MakePointer>;

/// A map with any strides, as in `to_eigen<Eigen::MatrixXf>(v)`. A View needs a const `Plain`.
template <detail::EigenDense Plain>
Result<EigenMap<Plain>> to_eigen(const detail::ViewOver<Plain>& view) {
  const detail::Region& region = view.raw();
  constexpr int kRank = Plain::IsVectorAtCompileTime ? 1 : 2;
  const auto first = detail::eigen_elements<detail::EigenElement<Plain>>(region, kRank);
  TENON_TRY(first);

  // A vector's one axis is the inner one.
  constexpr int kInner = Plain::IsRowMajor ? kRank - 1 : 0;
  const int64_t inner_size = region.size(kInner);
  const int64_t outer_size = kRank == 1 ? 1 : region.size(1 - kInner);
  const int64_t rows = Plain::IsRowMajor ? outer_size : inner_size;
  const int64_t columns = Plain::IsRowMajor ? inner_size : outer_size;
  if (!detail::fits_eigen_size(rows, Plain::RowsAtCompileTime, Plain::MaxRowsAtCompileTime) ||
      !detail::fits_eigen_size(columns, Plain::ColsAtCompileTime, Plain::MaxColsAtCompileTime)) {
    return detail::not_the_fixed_size(region);
  }
  return EigenMap<Plain>(*first, rows, columns,
                         {kRank == 1 ? 0 : region.strides[1 - kInner], region.strides[kInner]});
}

/// A tensor map has no strides, so the view must be dense in `Plain`'s storage order.
template <detail::EigenTensor Plain>
Result<EigenTensorMap<Plain>> to_eigen(const detail::ViewOver<Plain>& view) {
  const detail::Region& region = view.raw();
  const auto first = detail::eigen_elements<detail::EigenElement<Plain>>(region, Plain::NumIndices);
  TENON_TRY(first);

  const detail::Region wanted = detail::tensor_layout<Plain>(region.data, region.shape);
  using Index = typename Plain::Index;
  Eigen::array<Index, size_t{Plain::NumIndices}> sizes = {};
  for (int axis = 0; axis < region.rank(); ++axis) {
    if (region.byte_stride(axis) != wanted.byte_stride(axis)) {
      return detail::invalid("to_eigen: the view is not dense in ",
                             int{Plain::Layout} == Eigen::RowMajor ? "row" : "column",
                             "-major order, as the tensor type needs");
    }
    if (!std::in_range<Index>(region.size(axis)) || !std::in_range<Index>(region.shape.numel())) {
      return detail::invalid("to_eigen: shape ", region.shape, " does not fit the type's Index");
    }
    sizes[static_cast<size_t>(axis)] = static_cast<Index>(region.size(axis));
  }
  // A map of a TensorFixedSize ignores the sizes that it is given.
  EigenTensorMap<Plain> map(*first, sizes);
  if (detail::eigen_region(map).shape != region.shape) return detail::not_the_fixed_size(region);
  return map;
}

/// The map would outlive the elements.
template <class Plain>
void to_eigen(const Tensor&&) = delete;

/// Runs tenon's work on the application's pool, which must outlive it.
class EigenExecutor final : public PoolExecutor {
 public:
  explicit EigenExecutor(Eigen::ThreadPoolInterface& pool)
      : PoolExecutor(&pool, schedule, pool.NumThreads()) {}

 private:
  static void schedule(void* pool, void (*work)(void*), void* argument) {
    static_cast<Eigen::ThreadPoolInterface*>(pool)->Schedule([=] { work(argument); });
  }
};

}  // namespace tenon
