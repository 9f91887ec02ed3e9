// Case: one call, described as data. It holds no memory; a Workload gives it some.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tenon/core/dtype.h"

namespace tenon::bench {

using Dims = std::vector<int64_t>;

inline constexpr int64_t kKiB = 1024;
inline constexpr int64_t kMiB = 1024 * kKiB;

enum class Operator {
  kCrc,
  kFill,
  kPow,
  kPack,
  kConcat,
  kUnpack,
  kSplit,
  kCopy,
  kPackPadded,
  kConvert,
  kCrcEach,
  kCopyWithCrc,
  kPadRagged,
  kUnpadRagged,
  kShift
};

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
  Operand of(DType own) const;

  Dims shape;
  Dims strides;
  int64_t count = 1;
  int64_t offset = 0;  ///< In bytes, from a cache line to the lowest element.
  Values values = {};
  bool is_scalar = false;           ///< Passed as the number `values.low`.
  std::optional<DType> dtype = {};  ///< If it is not the case's.
};

Operand dense(const Dims& shape);
Operand column_major(const Dims& shape);
Operand strided(const Dims& shape, const Dims& strides);
Operand scalar(double value);

struct Case {
  Case as(Form way) const;
  Case on_threads(int count) const;

  bool has_crc() const {
    return op == Operator::kCrc || op == Operator::kCrcEach || op == Operator::kCopyWithCrc;
  }

  /// How many it writes, or for CRC32C reads. Those of a mask are not counted.
  int64_t elements() const;
  /// For a conversion, half of what it reads and writes, which compares with a copy.
  int64_t bytes() const;

  Operator op;
  DType dtype;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  int axis = 0;  ///< Never negative.
  Form form = Form::kInto;
  int threads = 1;
  Dims offsets = {};  ///< Of a ragged batch, which is padded at the start with zeros.
};

// Each of these works out a dense output.
Case crc_case(DType dtype, const Operand& input);
Case pow_case(DType dtype, const Operand& base, const Operand& exponent);
Case copy_case(DType dtype, const Operand& input);
Case pack_case(DType dtype, const Operand& inputs, int axis);
Case concat_case(DType dtype, const std::vector<Operand>& inputs, int axis);
Case pack_padded_case(DType dtype, const std::vector<Operand>& inputs);  ///< Pads with zeros.

/// `factors` is nothing, or a scale and a shift.
Case convert_case(DType to, DType from, const Operand& input,
                  const std::vector<Operand>& factors = {});
Case crc_each_case(DType dtype, const std::vector<Operand>& inputs);
/// The last output is the checksums.
Case copy_with_crc_case(DType dtype, const std::vector<Operand>& inputs);
/// Pads rows of these lengths, and with a `mask` dtype writes that too, as the second output.
Case pad_ragged_case(DType dtype, const Dims& lengths, std::optional<DType> mask = {});
/// Moves the output one step down `axis`, in place. The input is what it starts from in a check.
Case shift_case(DType dtype, const Dims& shape, int axis);

Case fill_case(DType dtype, const Operand& out, double value);

/// The unpack that undoes a pack, the split that undoes a concat, or the unpadding of a batch.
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
