#include "ops/split_rule.h"

#include <utility>

#include "tenon/core/view.h"

namespace tenon::detail {
namespace {

TENON_COLD Status wrong_count(int64_t sizes, size_t results) {
  return invalid("split: there are ", sizes, " sizes for ", results, " results");
}

}  // namespace

Status split_sizes_rule(DType dtype, const Dims* sizes, size_t count) {
  if (dtype != DType::kInt32 && dtype != DType::kInt64) {
    return invalid("split: sizes has dtype ", dtype, ", but must be int32 or int64");
  }
  if (sizes == nullptr) return {};
  if (sizes->rank != 1) return invalid("split: sizes has shape ", *sizes, ", but must be a vector");
  const int64_t given = (*sizes)[0];
  return given < 0 || std::cmp_equal(given, count) ? Status() : wrong_count(given, count);
}

Status SplitRule::cut_evenly() {
  TENON_TRY(check_count_and_axis());
  const int64_t length = whole_length();
  const auto count = static_cast<int64_t>(count_);
  if (kind_.stacked) {
    usual_length_ = last_length_ = 1;
    if (length < 0 || length == count) return {};
    return invalid("unpack: input has shape ", whole_, ", so axis ", axis_, " gives ", length,
                   " results, but there are ", count);
  }
  if (count == 1) last_length_ = length;
  if (length < 0) return {};
  usual_length_ = length / count + (length % count != 0 ? 1 : 0);
  if (!__builtin_mul_overflow(usual_length_, count - 1, &last_length_) && last_length_ <= length) {
    last_length_ = length - last_length_;
    return {};
  }
  return invalid("split: input has size ", length, " on axis ", axis_, ", which is less than ",
                 count - 1, " parts of ", usual_length_, " take before the last of ", count);
}

Status SplitRule::cut_by(std::span<const int64_t> sizes) {
  if (sizes.size() != count_) return wrong_count(std::ssize(sizes), count_);
  return cut_by(view(sizes).raw());
}

Status SplitRule::cut_by(const Region& sizes) {
  numbers_.emplace(sizes);
  return add_up_sizes();
}

Status SplitRule::cut_by(const PartialValues& sizes) {
  if (!sizes.empty() && sizes.size() != count_) return wrong_count(std::ssize(sizes), count_);
  values_ = &sizes;
  return add_up_sizes();
}

int64_t SplitRule::length(size_t part) const {
  if (!numbers_ && values_ == nullptr) return part + 1 < count_ ? usual_length_ : last_length_;
  const int64_t size = given_size(part).as_size();
  return size >= 0 ? size : better_known(usual_length_, size);
}

Dims SplitRule::dims(size_t part) const {
  Dims result = whole_;
  result[axis_] = length(part);
  if (kind_.stacked) {
    for (int axis = axis_ + 1; axis < whole_.rank; ++axis) result[axis - 1] = whole_[axis];
    --result.rank;
  }
  return result;
}

Status SplitRule::check_count_and_axis() {
  if (count_ == 0) return no_parts(kind_.op, "results");
  if (!has_rank_) return {};
  const int axis = wrap(axis_, whole_.rank);
  if (axis < 0) return bad_axis(kind_.op, axis_, whole_.rank);
  axis_ = axis;
  return {};
}

Status SplitRule::add_up_sizes() {
  TENON_TRY(check_count_and_axis());
  int64_t sum = 0;
  size_t unknowns = 0;
  for (size_t i = 0; i < count_; ++i) {
    const PartialInt size = given_size(i);
    if (!size.is_number()) {
      ++unknowns;
    } else if (size.number() < 0) {
      return invalid("split: sizes[", i, "] is ", size.number(), ", but must not be negative");
    } else if (__builtin_add_overflow(sum, size.number(), &sum)) {
      return invalid("split: the sizes add up to more than 2^63 - 1");
    }
  }
  const int64_t length = whole_length();
  if (length < 0) {
    if (unknowns == 1 && sum == 0) usual_length_ = length;
    return {};
  }
  if (sum > length || (sum < length && unknowns == 0)) {
    return invalid("split: the sizes add up to ", unknowns > 0 ? "at least " : "", sum,
                   ", but input has shape ", whole_, ", with ", length, " on axis ", axis_);
  }
  if (unknowns == 1 || sum == length) usual_length_ = length - sum;
  return {};
}

PartialInt SplitRule::given_size(size_t part) const {
  return numbers_ ? (*numbers_)[static_cast<int64_t>(part)] : (*values_)[part];
}

}  // namespace tenon::detail
