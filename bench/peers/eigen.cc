// Eigen's arrays, mapped over the workload. This file is compiled for the machine that builds it.

#if !defined(__clang__)  // GCC 12 warns about its own AVX-512 headers.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <Eigen/Core>
#include <cstring>

#include "bench/peers/flat_pow.h"

namespace tenon::bench {
namespace {

template <class T>
using Vector = Eigen::Array<T, Eigen::Dynamic, 1>;
template <class T>
using Table = Eigen::Array<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
void pow_kernel(const FlatPow& job) {
  const auto count = static_cast<Eigen::Index>(job.bytes / sizeof(T));
  const Eigen::Map<const Vector<T>> x(reinterpret_cast<const T*>(job.x), count);
  const Eigen::Map<const Vector<T>> y(reinterpret_cast<const T*>(job.y), count);
  Eigen::Map<Vector<T>> out(reinterpret_cast<T*>(job.out), count);
  if (job.y_step == 0 && job.x_step == 1) {
    out = x.pow(y[0]);
  } else if (job.x_step == 0 && job.y_step == 1) {
    out = Eigen::pow(x[0], y);
  } else {
    out = x.pow(y);
  }
}

// Signed integers run as unsigned ones, which give the same bits and may overflow.
PowKernel pow_kernel_for(DType dtype) {
  if (dtype == DType::kFloat32) return {pow_kernel<float>};
  if (dtype == DType::kFloat64) return {pow_kernel<double>};
  if (dtype == DType::kInt8 || dtype == DType::kUInt8) return {pow_kernel<uint8_t>};
  if (dtype == DType::kInt32 || dtype == DType::kUInt32) return {pow_kernel<uint32_t>};
  if (dtype == DType::kInt64 || dtype == DType::kUInt64) return {pow_kernel<uint64_t>};
  return {};  // Eigen multiplies 16-bit integers as int, which overflows.
}

// An array seen as two dimensions.
struct Block {
  template <class T>
  auto contiguous() const {
    return Eigen::Map<Vector<T>>(reinterpret_cast<T*>(data), columns);
  }
  template <class T>
  auto by_rows() const {
    return Eigen::Map<Table<T>, Eigen::Unaligned, Eigen::OuterStride<>>(
        reinterpret_cast<T*>(data), rows, columns, Eigen::OuterStride<>(row_stride));
  }
  template <class T>
  auto by_elements() const {
    return Eigen::Map<Table<T>, Eigen::Unaligned, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>(
        reinterpret_cast<T*>(data), rows, columns, {row_stride, column_stride});
  }

  std::byte* data;
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
};

// Copies a block, or fills one with the element at `from.data`.
struct Assignment {
  Block to;
  Block from;
  bool is_fill;
};

std::optional<Block> block_of(const Array& array, size_t first_column_axis) {
  const auto row_stride = array.merged_stride(0, first_column_axis);
  const auto column_stride = array.merged_stride(first_column_axis, array.shape.size());
  if (!row_stride || !column_stride) return std::nullopt;
  int64_t rows = 1;
  for (size_t axis = 0; axis < first_column_axis; ++axis) rows *= array.shape[axis];
  return Block{array.data, rows, product(array.shape) / rows, *row_stride, *column_stride};
}

// Makes the rows as long as both layouts allow.
std::optional<Assignment> assignment_of(const Piece& piece, bool is_fill) {
  for (size_t axis = 0; axis <= piece.to.shape.size(); ++axis) {
    const std::optional<Block> to = block_of(piece.to, axis);
    const std::optional<Block> from = block_of(piece.from, axis);
    if (to && from) return Assignment{*to, *from, is_fill};
  }
  return std::nullopt;
}

template <class T>
void fill_block(const Block& to, const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  if (to.column_stride != 1) {
    to.by_elements<T>().setConstant(value);
  } else if (to.rows == 1) {
    to.contiguous<T>().setConstant(value);
  } else {
    to.by_rows<T>().setConstant(value);
  }
}

template <class T>
void copy_block(const Block& to, const Block& from) {
  if (to.column_stride != 1 || from.column_stride != 1) {
    to.by_elements<T>() = from.by_elements<T>();
  } else if (to.rows == 1) {
    to.contiguous<T>() = from.contiguous<T>();
  } else {
    to.by_rows<T>() = from.by_rows<T>();
  }
}

template <class T>
Call bind_assignments(const std::vector<Assignment>& assignments) {
  return call_of([assignments] {
    for (const auto& [to, from, is_fill] : assignments) {
      is_fill ? fill_block<T>(to, from.data) : copy_block<T>(to, from);
    }
  });
}

std::optional<std::vector<Assignment>> assignments_of(const Workload& workload) {
  const Operator op = workload.call().op;
  const bool fills = op == Operator::kFill || op == Operator::kPackPadded;
  std::vector<Piece> pieces = op == Operator::kFill ? std::vector<Piece>() : workload.pieces();
  if (fills) {
    static std::byte zero[sizeof(double)];
    Array value = workload.outputs()[0];
    value.data = op == Operator::kFill ? workload.inputs()[0].data : zero;
    pieces.insert(pieces.begin(), {workload.outputs()[0], value});
  }
  std::vector<Assignment> assignments;
  for (const Piece& piece : pieces) {
    const std::optional<Assignment> assignment = assignment_of(piece, fills && assignments.empty());
    if (!assignment) return std::nullopt;
    assignments.push_back(*assignment);
  }
  return assignments;
}

std::optional<Call> bind(const Workload& workload) {
  const Case& call = workload.call();
  if (call.op == Operator::kPow) return bind_flat_pow(workload, pow_kernel_for(call.dtype));
  if (call.op == Operator::kCrc || call.op > Operator::kPackPadded ||
      call.form == Form::kAllocating)
    return std::nullopt;
  const auto assignments = assignments_of(workload);
  if (!assignments || !workload.is_aligned()) return std::nullopt;
  switch (size_of(call.dtype)) {
    case 1:
      return bind_assignments<uint8_t>(*assignments);
    case 2:
      return bind_assignments<uint16_t>(*assignments);
    case 4:
      return bind_assignments<float>(*assignments);
    case 8:
      return bind_assignments<double>(*assignments);
    default:
      return std::nullopt;
  }
}

std::string version() {
  return dotted_version(EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION) +
         ", -O3 -march=native";
}

// On these inputs Eigen 3.4's pow is up to 20 ULP from the exact result.
const PeerRegistration kRegistration({"Eigen", version, bind, 32});

}  // namespace
}  // namespace tenon::bench
