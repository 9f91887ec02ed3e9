// The dtype and shape rules. The operators and infer_* both run these, so the two cannot disagree.
// A null `const Dims*` is a shape of unknown rank.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/checks.h"
#include "tenon/core/broadcast.h"

namespace tenon::detail {

/// What is known of a size that must equal both of these: a number, or else the first symbol.
constexpr int64_t better_known(int64_t first, int64_t second) {
  return first < 0 && (second >= 0 || first == kUnknown) ? second : first;
}

/// Whether a tensor of this dtype has plain integers, which neither bool nor a quantised one does.
constexpr bool is_integer(DType dtype) { return dtype >= DType::kInt8 && dtype <= DType::kUInt64; }

// ---- Pow ----

constexpr bool has_pow(DType dtype) {
  return is_integer(dtype) || (dtype >= DType::kFloat16 && dtype <= DType::kFloat64);
}

TENON_COLD Status no_pow(DType base, DType exponent);

inline Status pow_dtype_rule(DType base, DType exponent) {
  return has_pow(base) && has_pow(exponent) ? Status() : no_pow(base, exponent);
}

inline Status pow_shape_rule(const Dims& base, const Dims& exponent, Dims& result) {
  return broadcast_dims("pow", "base", base, "exponent", exponent, result);
}

/// `index` counts the exponent's elements in row-major order.
TENON_COLD Status negative_exponent(const Dims& shape, int64_t index, int64_t value);

// ---- Fill ----

TENON_COLD Status fill_rank_too_high(int64_t rank);

/// Checks the types of the graph operator's inputs. Gives the result's rank, or kUnknown.
Result<int> fill_rule(DType dims_dtype, const Dims* dims, const Dims* value);

/// Reads the shape that the graph operator's `dims` holds.
Status read_fill_shape(const Region& dims, const Region& value, Shape& shape);

// ---- copy_with_crc32c ----

/// As a graph operator, its results are the copies and then their checksums.
inline Status copies_and_crcs_rule(size_t results, size_t inputs) {
  if (results == inputs + 1) return {};
  return invalid("copy_with_crc32c: ", inputs, " inputs give ", inputs + 1,
                 " results, the last being their checksums, but got ", results);
}

// ---- Pack and concat, forwards and backwards ----

struct JoinKind {
  const char* op;
  const char* parts;  // The name of the list.
  bool stacked;
  bool splitting;
};

inline constexpr JoinKind kPack{"pack", "inputs", true, false};
inline constexpr JoinKind kConcat{"concat", "inputs", false, false};
inline constexpr JoinKind kUnpack{"unpack", "outs", true, true};
inline constexpr JoinKind kSplit{"split", "outs", false, true};

TENON_COLD Status no_parts(const char* op, const char* list);

/// Folds the parts, one at a time, into the type of the whole.
class JoinRule {
 public:
  JoinRule(const JoinKind& kind, int axis) : kind_(kind), axis_(axis) {}

  /// Adds the next part. `dims` must outlive the rule.
  Status add(DType dtype, const Dims* dims) {
    if (count_ == 0) dtype_ = dtype;
    if (dtype != dtype_) {
      return wrong_dtype(kind_.op, {kind_.parts, count_}, dtype, {kind_.parts, 0}, dtype_);
    }
    if (dims != nullptr) TENON_TRY(first_ == nullptr ? begin(*dims) : merge(*dims));
    const int64_t length = kind_.stacked ? 1 : dims == nullptr ? kUnknown : (*dims)[axis_];

    if (length < 0) {
      unknown_length_ = unknown_length_ == 0 ? length : kUnknown;
    } else if (__builtin_add_overflow(length_, length, &length_)) {
      return invalid(kind_.op, ": the sizes on axis ", axis_, " add up to more than 2^63 - 1");
    }
    ++count_;
    return {};
  }

  /// Passes over parts that are known to agree with the last, until there are `count` in all, of
  /// this `length` along the axis.
  void skip_to(size_t count, int64_t length) {
    count_ = count;
    length_ = length;
  }

  /// Call it after the last part.
  Status finish() {
    if (count_ == 0) return no_parts(kind_.op, kind_.parts);
    if (has_rank() && kind_.stacked) dims_.insert(axis_, length_);
    if (has_rank() && !kind_.stacked) {
      dims_[axis_] = unknown_length_ == 0 ? length_ : length_ == 0 ? unknown_length_ : kUnknown;
    }
    return {};
  }

  DType dtype() const { return dtype_; }
  int64_t length() const { return length_; }
  bool has_rank() const { return first_ != nullptr; }
  const Dims& dims() const { return dims_; }
  /// Not negative, if the rank is known.
  int axis() const { return axis_; }

 private:
  Status begin(const Dims& dims) {
    const int rank = dims.rank + (kind_.stacked ? 1 : 0);
    const int axis = wrap(axis_, rank);
    if (axis < 0 || rank > kMaxRank) return bad_rank_or_axis(rank);
    axis_ = axis;
    first_ = &dims;
    first_index_ = count_;
    dims_ = dims;
    return {};
  }

  Status merge(const Dims& dims) {
    if (dims.rank != dims_.rank) return mismatch(dims, -1);
    for (int axis = 0; axis < dims.rank; ++axis) {
      if (dims[axis] == dims_[axis] || (axis == axis_ && !kind_.stacked)) continue;
      if (dims[axis] >= 0 && dims_[axis] >= 0) return mismatch(dims, axis);
      dims_[axis] = better_known(dims_[axis], dims[axis]);
    }
    return {};
  }

  TENON_COLD Status bad_rank_or_axis(int rank) const;
  TENON_COLD Status mismatch(const Dims& dims, int axis) const;

  const JoinKind& kind_;
  int axis_;
  DType dtype_ = kNoDType;
  Dims dims_;
  const Dims* first_ = nullptr;  // The first part of known rank.
  size_t first_index_ = 0;
  size_t count_ = 0;
  int64_t length_ = 0;          // Of the parts whose length is a number.
  int64_t unknown_length_ = 0;  // Of the others: 0 if there are none, a lone symbol, or kUnknown.
};

// ---- pack_padded ----

/// Folds the inputs, one at a time, into the type of the smallest result that holds them all.
class PadRule {
 public:
  static constexpr const char* kOp = "pack_padded";

  /// Adds the next input. `dims` must outlive the rule.
  Status add(DType dtype, const Dims& dims) {
    if (count_ == 0) {
      dtype_ = dtype;
      first_ = &dims;
      largest_ = dims.sizes;
    } else if (dtype != dtype_ || dims.rank != first_->rank) {
      return mismatch(dtype, dims);
    }
    for (int axis = 0; axis < dims.rank; ++axis) {
      if (dims[axis] != largest_[axis]) largest_[axis] = larger(largest_[axis], dims[axis]);
    }
    ++count_;
    return {};
  }

  /// Call it after the last input.
  Status finish() {
    if (count_ == 0) return no_parts(kOp, "inputs");
    if (first_->rank == kMaxRank) {
      return invalid(kOp, ": the result would have rank ", kMaxRank + 1, ", but the limit is ",
                     kMaxRank);
    }
    dims_.rank = first_->rank + 1;
    dims_[0] = static_cast<int64_t>(count_);
    for (int axis = 1; axis < dims_.rank; ++axis) dims_[axis] = largest_[axis - 1];
    return {};
  }

  /// `out` may be larger than the result, on every axis but the first.
  Status check_room(const Region& out) const {
    if (out.dtype != dtype_) return wrong_result(kOp, out, dtype_, dims_);
    bool fits = out.rank() == dims_.rank && out.size(0) == dims_[0];
    for (int axis = 1; fits && axis < dims_.rank; ++axis) fits = out.size(axis) >= dims_[axis];
    if (fits) return {};
    return invalid(kOp, ": out has shape ", out.shape, ", but needs ", dims_,
                   ", or more on axes after the first");
  }

  DType dtype() const { return dtype_; }
  const Dims& dims() const { return dims_; }

 private:
  /// Of two sizes that differ. Only 0 is sure to be less than one that is unknown.
  static int64_t larger(int64_t a, int64_t b) {
    if ((a | b) >= 0) return a > b ? a : b;
    return a == 0 ? b : b == 0 ? a : kUnknown;
  }

  TENON_COLD Status mismatch(DType dtype, const Dims& dims) const;

  DType dtype_ = kNoDType;
  Dims dims_;
  PerAxis<int64_t> largest_;
  const Dims* first_ = nullptr;
  size_t count_ = 0;
};

}  // namespace tenon::detail
