// Chooses CRC32C's kernel by the input's length and layout. checksum.cc brings it the inputs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/backend/stream.h"
#include "cuda/kernels/crc_list.h"
#include "plan/plans.h"

namespace tenon::detail::cuda {

/// The bytes of one CRC, and where they are copied on the way, if anywhere.
struct Message {
  enum class Path {
    kOneBlock,  // So short that it needs no launch before it to clear the result.
    kDense,
    kRows,
    kTransposed,
    kAnyLayout,
  };

  explicit Message(const ScanPlan& input);
  Message(const Region& out, const Region& input);

  Path path() const;
  bool is_dense() const { return loop.rank == 0; }

  /// Whether its kernel can make the copy.
  bool can_copy() const;

  std::byte* to = nullptr;
  const std::byte* from;
  int64_t bytes;
  int64_t element;
  int64_t run;   // At each point of the loop.
  Loop<2> loop;  // Row-major, with strides by CopyPlan::Operand.
};

/// Gathers dense messages into few launches, and gives each other message one of its own.
class Checksummer {
 public:
  /// list(checksummer) calls `add` for each message. Not inlined, so that its 32 KiB of parameters
  /// are off the stack while a Mover's are on it.
  template <class List>
  [[gnu::noinline]] static Status run(const Stream& stream, List list) {
    Checksummer checksummer(stream);
    TENON_TRY(list(checksummer));
    return checksummer.flush();
  }

  /// `crc` is aligned, and zero. A message that has a copy can_copy.
  Status add(std::byte* crc, const Message& message);

 private:
  explicit Checksummer(const Stream& stream) : stream_(stream) { dense_.count = 0; }

  Status flush();

  const Stream& stream_;
  uint64_t rounds_ = 0;
  CrcManyKernel dense_;  // Too large to clear.
};

/// Launches the kernel for a message that is not dense, or that takes one block. `crc` is aligned,
/// and unless one block is enough, zero.
Status checksum_alone(const Stream& stream, std::byte* crc, const Message& message);

}  // namespace tenon::detail::cuda
