// The fixtures and assertions of the operator suite. suite.cc says which backends each runs on.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/pow_samples.h"
#include "support/workspace.h"

namespace tenon::test {

using testing::AssertionResult;
using Words = std::initializer_list<std::string_view>;

/// A Status, or that of any Result.
struct Outcome {
  Outcome(Status given) : status(std::move(given)) {}
  template <class T>
  Outcome(const Result<T>& result) : status(result.status()) {}

  Status status;
};

AssertionResult succeeds(const Outcome& outcome);

/// The message starts with the first of `words`, and has the others somewhere.
AssertionResult fails(const Outcome& outcome, Words words, Code code = Code::kInvalidArgument);

/// Whether the upper halves of x86's vector registers are in use, if this CPU can tell.
std::optional<bool> upper_halves_are_dirty();

/// TENON_TEST_SEED, which is 0 unless it is set.
uint64_t seed();

/// What any layout of `pow` must give: a plain loop for integers, and for floats the CPU's dense
/// result, which MPFR and the digests pin.
Bytes expected_pow(DType dtype, const Bytes& bases, const Bytes& exponents);

/// Puts back the instruction set that was in use.
class IsaScope {
 public:
  IsaScope() = default;
  IsaScope(const IsaScope&) = delete;
  IsaScope& operator=(const IsaScope&) = delete;
  ~IsaScope() { EXPECT_TRUE(force_isa(isa_).ok()); }

 private:
  std::string_view isa_ = active_isa();
};

struct Target {
  Backend backend;
  Placement placement = Placement::kMargins;
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest chooses the name.
inline void PrintTo(const Target& target, std::ostream* out) { *out << target.backend.name; }

/// Every assertion here also checks that no other byte of the workspace has changed.
class OperatorTest : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  Workspace& memory() { return *memory_; }

  /// The elements of a result on the context's device.
  Bytes download(const View& tensor);

  Bytes random_bytes(const Shape& shape, DType dtype);

  AssertionResult matches_model(const Status& status);
  AssertionResult refuses(const Outcome& outcome, Words words, Code code = Code::kInvalidArgument);
  AssertionResult writes(const Status& status, const View& out, const Bytes& values);
  AssertionResult gives(const Result<Tensor>& result, DType dtype, const Shape& shape,
                        const Bytes& values);

  template <class T>
  AssertionResult gives(const Result<Tensor>& result, const Shape& shape,
                        std::initializer_list<T> values) {
    return gives(result, dtype_of<T>, shape, bytes_of(values));
  }

  // Each of these runs an operator, and compares it with the reference.
  AssertionResult checksums(const View& input);
  AssertionResult fills(const MutableView& out);
  AssertionResult copies(const MutableView& out, const View& input);
  AssertionResult packs(const MutableView& out, const std::vector<View>& inputs, int axis);
  AssertionResult concats(const MutableView& out, const std::vector<View>& inputs, int axis);
  AssertionResult unpacks(const std::vector<MutableView>& outs, const View& input, int axis);
  AssertionResult splits(const std::vector<MutableView>& outs, const View& input, int axis);
  AssertionResult pads(const MutableView& out, const std::vector<View>& inputs,
                       Side side = Side::kEnd);
  AssertionResult raises(const MutableView& out, const View& base, const View& exponent);

  /// The same with samples written to the operands first.
  AssertionResult raises_samples(const MutableView& out, const MutableView& base,
                                 const MutableView& exponent, Place place);

  /// Joins `parts` into `whole`, and then cuts new values of `whole` into them.
  AssertionResult packs_and_unpacks(const MutableView& whole, const std::vector<MutableView>& parts,
                                    int axis);
  AssertionResult concats_and_splits(const MutableView& whole,
                                     const std::vector<MutableView>& parts, int axis);

  Context context;
  Random random{seed()};

 private:
  IsaScope isa_;
  std::optional<Workspace> memory_;
};

// On every backend.
using Convert = OperatorTest;
using Crc32c = OperatorTest;
using Fill = OperatorTest;
using Pack = OperatorTest;
using Pow = OperatorTest;
using Ragged = OperatorTest;
using Shift = OperatorTest;
using Refusals = OperatorTest;
using OpTable = OperatorTest;
using Properties = OperatorTest;

// Likewise, but on the best instruction set alone.
using CApiOperators = OperatorTest;
using Large = OperatorTest;

// On every backend, and on each instruction set again between guard pages.
using Layouts = OperatorTest;

// On the CPU alone.
using Cpu = OperatorTest;
using Strings = OperatorTest;
using Streaming = OperatorTest;

}  // namespace tenon::test
