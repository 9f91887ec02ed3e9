// Case: one call, described as data. It holds no memory; a Workload gives it some.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tenon/core/dtype.h"

namespace tenon::bench {

using Dims = std::vector<int64_t>;

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;

enum class Operator { kCrc, kFill, kPow, kPack, kConcat, kUnpack, kSplit, kCopy, kPackPadded };

/// Whether the op table has it.
inline bool has_table_entry(Operator op) { return op <= Operator::kConcat; }

/// The way of calling. For CRC32C, kAllocating returns a number and kPointer takes raw bytes.
/// kWithViews is kInto for pack or pack_padded, where each call also makes the views of its inputs.
enum class Form { kInto, kAllocating, kOpTable, kPointer, kWithViews };

/// What an input holds.
struct Values {
  enum Kind { kRandomBytes, kReal, kWhole };

  Kind kind = kRandomBytes;
  double low = 0;
  double high = 0;
  double share_of_zeros = 0;
};

/// One or more inputs or outputs with the same layout.
struct Operand {
  Operand times(int64_t repeats) const;
  Operand holding(const Values& contents) const;
  Operand misaligned(int64_t bytes) const;

  Dims shape;
  Dims strides;
  int64_t count = 1;
  int64_t offset = 0;  ///< In bytes, from a cache line to the lowest element.
  Values values = {};
  bool is_scalar = false;  ///< Passed as the number `values.low`.
};

Operand dense(const Dims& shape);
Operand column_major(const Dims& shape);
Operand strided(const Dims& shape, const Dims& strides);
Operand scalar(double value);

struct Case {
  Case as(Form way) const;
  Case on_threads(int count) const;

  DType output_dtype() const { return op == Operator::kCrc ? DType::kUInt32 : dtype; }

  /// How many it writes, or for CRC32C reads.
  int64_t elements() const;
  int64_t bytes() const { return elements() * static_cast<int64_t>(size_of(dtype)); }

  Operator op;
  DType dtype;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  int axis = 0;  ///< Never negative.
  Form form = Form::kInto;
  int threads = 1;
};

// Each of these works out a dense output.
Case crc_case(DType dtype, const Operand& input);
Case pow_case(DType dtype, const Operand& base, const Operand& exponent);
Case copy_case(DType dtype, const Operand& input);
Case pack_case(DType dtype, const Operand& inputs, int axis);
Case concat_case(DType dtype, const std::vector<Operand>& inputs, int axis);
Case pack_padded_case(DType dtype, const std::vector<Operand>& inputs);  ///< Pads with zeros.

Case fill_case(DType dtype, const Operand& out, double value);

/// The unpack that undoes a pack, or the split that undoes a concat.
Case undo(Case join);

int64_t product(const Dims& dims);
std::string_view name_of(Operator op);

/// Such as "f32".
std::string short_name(DType dtype);

/// Such as "64B" or "16MiB".
std::string size_name(int64_t bytes);

/// One line: "copy f32 into: [4,5]:(1,4)+8 -> [4,5]" has an input with strides, 8 bytes misaligned.
std::string describe(const Case& call);

}  // namespace tenon::bench
