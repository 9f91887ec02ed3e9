// One valid call of each `_into` operator, for the tests of what they all have in common.
#pragma once

#include <string_view>
#include <vector>

#include "tenon/tenon.h"

namespace tenon::test {

struct Call {
  std::string_view name;  ///< What its messages start with.
  Shape out;
  Shape input;
  Status (*run)(const MutableView& out, const View& input, const Context& context);
};

/// Each works on uint32 tensors, and writes about rows * columns elements.
inline std::vector<Call> calls(int64_t rows, int64_t columns) {
  using Out = const MutableView&;
  using In = const View&;
  using On = const Context&;
  const Shape matrix(rows, columns);
  const Shape stack(1, rows, columns);
  return {
      {"copy", matrix, matrix, [](Out out, In in, On on) { return copy_into(out, in, on); }},
      {"crc32c", {}, matrix, [](Out out, In in, On on) { return crc32c_into(out, in, on); }},
      {"pow", matrix, matrix, [](Out out, In in, On on) { return pow_into(out, in, in, on); }},
      {"pow", matrix, matrix, [](Out out, In in, On on) { return pow_into(out, in, 3, on); }},
      {"pow", matrix, matrix, [](Out out, In in, On on) { return pow_into(out, 3, in, on); }},
      {"pack", Shape(rows, columns, 2), matrix,
       [](Out out, In in, On on) {
         return pack_into(out, {in, in}, -1, on);
       }},
      {"concat", Shape(rows, 2 * columns), matrix,
       [](Out out, In in, On on) {
         return concat_into(out, {in, in}, 1, on);
       }},
      {"unpack", matrix, stack,
       [](Out out, In in, On on) { return unpack_into({out}, in, 0, on); }},
      {"split", matrix, matrix, [](Out out, In in, On on) { return split_into({out}, in, 0, on); }},
      {"pack_padded", Shape(2, rows, columns), Shape(rows, columns - 1),
       [](Out out, In in, On on) {
         return pack_padded_into(out, {in, in}, 0, on);
       }},
      {"full",
       matrix,
       {},
       [](Out out, In in, On on) { return full_into(out, view(out.shape().dims()), in, on); }},
  };
}

}  // namespace tenon::test
