// Mover: gathers copies and fills, none of which depends on another, into few launches.
#pragma once

#include <cstdint>
#include <variant>

#include "cuda/backend/stream.h"
#include "cuda/kernels/gather.h"
#include "cuda/kernels/move.h"

namespace tenon::detail::cuda {

/// A launch's parameters take 32 KiB, so a Mover has room for one kind of piece at a time. It goes
/// through the pieces once for each kind that is among them.
class Mover {
 public:
  /// list(mover) calls `copy` and `fill` for each piece, the same way each time. Inlined, two
  /// Movers could share one stack frame and double it.
  template <class List>
  [[gnu::noinline]] static Status run(const Stream& stream, const FillValue& value, List list) {
    Mover mover(stream, value);
    do {
      list(mover);
    } while (mover.finish_pass());
    return mover.status_;
  }

  void copy(const CopyPlan& plan);
  /// The plan's pattern is one of those in the Mover's value.
  void fill(const FillPlan& plan);

 private:
  template <class Piece>
  struct Batch {
    Batch() noexcept { kernel.count = 0; }  // The pieces are too many to clear.

    MoveManyKernel<Piece> kernel;
    uint64_t blocks = 0;
  };

  Mover(const Stream& stream, const FillValue& value) : stream_(stream), value_(value) {}

  /// Whether another is needed.
  bool finish_pass();
  void add_runs(const CopyPlan& plan, uint8_t pattern = 0);
  template <class Piece>
  void add(Piece piece);
  template <class Piece>
  void flush(Batch<Piece>& batch);
  void flush(std::monostate /*no_batch*/) {}

  const Stream& stream_;
  FillValue value_;
  Status status_;  // After a launch fails, no more are made.
  bool is_first_pass_ = true;
  bool needs_another_pass_ = false;
  unsigned kinds_done_ = 0;  // Bits, by kind_bit.
  unsigned current_kind_ = 0;
  std::variant<std::monostate, Batch<FlatPiece>, Batch<RowsPiece>, Batch<GatherPiece>,
               Batch<StridedPiece>>
      batch_;
};

}  // namespace tenon::detail::cuda
