// The shapes of the parts that Split and Unpack cut a whole into. Inference and the op table run
// this; split_into and unpack_into need no such rule, since their outputs say where to cut.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/rules.h"
#include "plan/integers.h"
#include "tenon/core/partial_values.h"

namespace tenon::detail {

/// Checks the type of Split's `sizes` input. A null `sizes` is a shape of unknown rank.
Status split_sizes_rule(DType dtype, const Dims* sizes, size_t count);

/// Call one of the `cut_` functions. If that succeeds, the rest describe the parts.
class SplitRule {
 public:
  /// A null `whole` is a shape of unknown rank.
  SplitRule(const JoinKind& kind, const Dims* whole, int axis, size_t count)
      : kind_(kind),
        whole_(whole != nullptr ? *whole : Dims()),
        has_rank_(whole != nullptr),
        axis_(axis),
        count_(count) {}

  /// Unpack's only way to cut, and Split's when it has no sizes.
  Status cut_evenly();

  // Each of these borrows `sizes`, which split_sizes_rule has passed if it is a tensor's.
  Status cut_by(std::span<const int64_t> sizes);
  Status cut_by(const Region& sizes);
  Status cut_by(const PartialValues& sizes);

  bool has_rank() const { return has_rank_; }
  /// Not negative, if the rank is known.
  int axis() const { return axis_; }

  /// How much of the axis a part takes. It may be kUnknown or a symbol.
  int64_t length(size_t part) const;

  Dims dims(size_t part) const;

 private:
  Status check_count_and_axis();
  Status add_up_sizes();
  int64_t whole_length() const { return has_rank_ ? whole_[axis_] : kUnknown; }
  PartialInt given_size(size_t part) const;

  const JoinKind& kind_;
  Dims whole_;
  bool has_rank_;
  int axis_;
  size_t count_;
  std::optional<Integers> numbers_;  // The sizes are in one of these two, or there are none.
  const PartialValues* values_ = nullptr;
  int64_t usual_length_ = kUnknown;  // Of each part whose size is not given as a number.
  int64_t last_length_ = kUnknown;   // Of the last part of an even cut.
};

}  // namespace tenon::detail
