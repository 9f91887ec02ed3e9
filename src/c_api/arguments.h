// Turns the arguments of a C function into those of the C++ one. Each kind has `check`, for only
// what would make it unsafe or misleading to convert, and `get`. The operator checks the rest.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "c_api/boundary.h"
#include "ops/checks.h"
#include "tenon/op_table.h"

namespace tenon::detail::c_api {

constexpr bool is_dtype(tenon_dtype dtype) {
  return dtype >= 0 && dtype < static_cast<int>(kNoDType) &&
         dtype != static_cast<int>(DType::kString);
}

TENON_COLD Status no_such_dtype(const char* op, Argument argument, tenon_dtype dtype);
TENON_COLD Status bad_tensor(const char* op, Argument argument, const tenon_tensor* tensor);

inline Status check_item(const char* op, Argument argument, const tenon_tensor* tensor) {
  const bool is_sound = tensor != nullptr && is_dtype(tensor->dtype) && tensor->rank >= 0 &&
                        tensor->rank <= kMaxRank &&
                        (tensor->shape != nullptr || tensor->rank == 0) &&
                        tensor->device >= TENON_CPU && tensor->device <= TENON_MANAGED;
  return is_sound ? Status() : bad_tensor(op, argument, tensor);
}

Status check_item(const char* op, Argument argument, const tenon_type* type);

TensorType from_c(const tenon_type& type);
void to_c(const TensorType& type, tenon_type& out);
void to_c(const TensorSpec& spec, tenon_spec& out);

// Two, so that no view is made only to be copied to the other kind.
View view_from_c(const tenon_tensor& tensor);
MutableView from_c(const tenon_tensor& tensor);

struct InputArgument {
  Status check(const char* op) const { return check_item(op, name, tensor); }
  View get() const { return view_from_c(*tensor); }

  const char* name;
  const tenon_tensor* tensor;
};

struct OutputArgument {
  Status check(const char* op) const { return check_item(op, name, tensor); }
  MutableView get() const { return from_c(*tensor); }

  const char* name;
  const tenon_tensor* tensor;
};

struct ScalarArgument {
  Status check(const char* op) const {
    return is_dtype(scalar.dtype) ? Status() : no_such_dtype(op, name, scalar.dtype);
  }
  Scalar get() const {
    // With a size that is known here, the usual two need no call of memcpy.
    if (scalar.dtype == TENON_FLOAT64) return Scalar::load(DType::kFloat64, scalar.bytes);
    if (scalar.dtype == TENON_INT64) return Scalar::load(DType::kInt64, scalar.bytes);
    return Scalar::load(static_cast<DType>(scalar.dtype), scalar.bytes);
  }

  const char* name;
  const tenon_scalar& scalar;
};

struct SideArgument {
  Status check(const char* op) const {
    if (side == TENON_SIDE_END || side == TENON_SIDE_START) return {};
    return invalid(op, ": side is ", side, ", but must be TENON_SIDE_END or TENON_SIDE_START");
  }
  Side get() const { return static_cast<Side>(side); }

  tenon_side side;
};

struct AxisArgument {
  static Status check(const char* /*op*/) { return {}; }
  int get() const { return axis; }

  int32_t axis;
};

/// Room for a list, which is on the stack unless it is long.
template <class T>
class Room {
 public:
  Room() {}  // NOLINT(modernize-use-equals-default): that would clear the stack, or not compile.

  /// Item i is make(i).
  template <class Make>
  Status fill(const char* op, size_t count, Make make) {
    T* first = reinterpret_cast<T*>(short_list_);
    if (count > kMostOnStack) {
      long_list_.reset(
          count > SIZE_MAX / sizeof(T) ? nullptr : new (std::nothrow) std::byte[count * sizeof(T)]);
      if (long_list_ == nullptr) return failure(Code::kOutOfMemory, op, ": out of memory");
      first = reinterpret_cast<T*>(long_list_.get());
    }
    for (size_t i = 0; i < count; ++i) new (first + i) T(make(i));
    items_ = {first, count};
    return {};
  }

  std::span<T> get() const { return items_; }

 private:
  static constexpr size_t kMostOnStack = 64;
  static_assert(std::is_trivially_destructible_v<T>);

  std::span<T> items_;
  std::unique_ptr<std::byte[]> long_list_;
  alignas(T) std::byte short_list_[kMostOnStack * sizeof(T)];
};

/// An array of tensors or of types.
template <class Item, class T>
class ListArgument : public Room<T> {
 public:
  ListArgument(const char* name, const Item* items, size_t count)
      : name_(name), items_(items), count_(count) {}

  /// Converts the items too, with the check_item and from_c of their type.
  Status check(const char* op) {
    if (count_ > 0) TENON_TRY(check_not_null(op, name_, items_));
    for (size_t i = 0; i < count_; ++i) TENON_TRY(check_item(op, Argument(name_, i), &items_[i]));
    return this->fill(op, count_, [this](size_t i) { return from_c(items_[i]); });
  }

 private:
  const char* name_;
  const Item* items_;
  size_t count_;
};

using TensorsArgument = ListArgument<tenon_tensor, MutableView>;

/// Checks each argument in turn, and stops at the first that fails.
inline Status check_all(const char* /*op*/) { return {}; }

template <class First, class... Rest>
Status check_all(const char* op, First& first, Rest&... rest) {
  TENON_TRY(first.check(op));
  return check_all(op, rest...);
}

/// Returns function(arguments..., context) as a code.
template <class Function, class... Given>
tenon_code call(const char* op, Function function, const tenon_context* context, tenon_error* error,
                Given&&... arguments) {
  static constexpr Context kDefault;
  if (const Status status = check_all(op, arguments...); !status.ok()) return report(status, error);
  return report(function(arguments.get()..., context != nullptr ? context->context : kDefault),
                error);
}

}  // namespace tenon::detail::c_api
