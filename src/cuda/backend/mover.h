// Mover: gathers copies and fills, none of which depends on another, into few launches.
#pragma once

#include <cstdint>

#include "cuda/backend/stream.h"
#include "cuda/kernels/move.h"

namespace tenon::detail::cuda {

/// After a launch fails it does nothing more, and `finish` gives that failure.
class Mover {
 public:
  explicit Mover(const Stream& stream, const FillValue& value = {})
      : stream_(stream), value_(value) {}

  void copy(const CopyPlan& plan);
  /// Writes the Mover's own value, not the plan's.
  void fill(const FillPlan& plan);
  Status finish();

 private:
  template <class Piece>
  struct Batch {
    Batch() { kernel.count = 0; }  // The pieces are too many to clear.

    MoveManyKernel<Piece> kernel;
    uint64_t blocks = 0;
  };

  void add(const CopyPlan& plan);
  template <class Piece>
  void add(Batch<Piece>& batch, const CopyPlan& plan);
  template <class Piece>
  void flush(Batch<Piece>& batch);

  const Stream& stream_;
  FillValue value_;
  Status status_;
  Batch<FlatPiece> flat_;
  Batch<StridedPiece> strided_;
};

}  // namespace tenon::detail::cuda
