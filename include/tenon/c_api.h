// tenon for C99, for any C++ and standard library, and for other languages. docs/c-api.md is its
// manual. Each operator is the C++ one of the same name, which docs/operators.md describes.
//
// A function that can fail returns a tenon_code, and takes a tenon_error last, which may be null.
// A null context runs on the calling thread. Nothing here keeps a pointer that it is given.
#ifndef TENON_C_API_H_
#define TENON_C_API_H_

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "tenon/core/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Types. Their numbers and layouts never change. ----

/// TENON_OK, or the kind of a failure.
typedef int32_t tenon_code;
enum {
  TENON_OK = 0,
  TENON_INVALID_ARGUMENT = 1,
  TENON_UNSUPPORTED = 2,
  TENON_OUT_OF_MEMORY = 3,
  TENON_DEVICE_ERROR = 4
};

/// Written only when a call fails.
typedef struct tenon_error {
  tenon_code code;
  char message[1020];  ///< Ends with a null character.
} tenon_error;

/// The type of a tensor's elements. 20 is C++'s strings, which this API refuses.
typedef int32_t tenon_dtype;
enum {
  TENON_BOOL = 0,
  TENON_INT8 = 1,
  TENON_UINT8 = 2,
  TENON_INT16 = 3,
  TENON_UINT16 = 4,
  TENON_INT32 = 5,
  TENON_UINT32 = 6,
  TENON_INT64 = 7,
  TENON_UINT64 = 8,
  TENON_FLOAT8_E4M3FN = 9,
  TENON_FLOAT8_E5M2 = 10,
  TENON_FLOAT16 = 11,
  TENON_BFLOAT16 = 12,
  TENON_FLOAT32 = 13,
  TENON_FLOAT64 = 14,
  TENON_COMPLEX64 = 15,
  TENON_COMPLEX128 = 16,
  TENON_QINT8 = 17,
  TENON_QUINT8 = 18,
  TENON_QINT32 = 19,
  TENON_FLOAT8_E3M4 = 21,
  TENON_FLOAT8_E4M3 = 22,
  TENON_FLOAT8_E4M3B11FNUZ = 23,
  TENON_FLOAT8_E4M3FNUZ = 24,
  TENON_FLOAT8_E5M2FNUZ = 25,
  TENON_FLOAT8_E8M0FNU = 26
};

/// Where memory lives.
enum { TENON_CPU = 0, TENON_CUDA = 1, TENON_MANAGED = 2 };

/// Where padding goes.
typedef int32_t tenon_side;
enum { TENON_SIDE_END = 0, TENON_SIDE_START = 1 };

enum { TENON_MAX_RANK = 8, TENON_MAX_VALUES = 16 };

/// A tensor in the caller's memory. With the last three left as zeros, it is dense and on the CPU.
typedef struct tenon_tensor {
  void* data;  ///< Its first element. An input is never written.
  tenon_dtype dtype;
  int32_t rank;
  const int64_t* shape;
  const int64_t* strides;  ///< In elements, of any sign. Null for dense and row-major.
  int32_t device;
  int32_t device_index;
} tenon_tensor;

/// One element of any dtype, in the first of `bytes`.
typedef struct tenon_scalar {
  unsigned char bytes[16];
  tenon_dtype dtype;
} tenon_scalar;

/// A whole number, as a scalar.
static inline tenon_scalar tenon_integer(int64_t value) {
  tenon_scalar scalar = {{0}, TENON_INT64};
  memcpy(scalar.bytes, &value, sizeof value);
  return scalar;
}

/// A real number, as a scalar.
static inline tenon_scalar tenon_real(double value) {
  tenon_scalar scalar = {{0}, TENON_FLOAT64};
  memcpy(scalar.bytes, &value, sizeof value);
  return scalar;
}

/// Such as "0.2.0".
TENON_EXPORT const char* tenon_version(void);

/// The bytes of an element; 0 for a number that is no dtype.
TENON_EXPORT size_t tenon_size_of(tenon_dtype dtype);

/// Describes the DLTensor that `dl_tensor` points to. `out` borrows its data, shape and strides.
TENON_EXPORT tenon_code tenon_from_dlpack(tenon_tensor* out, const void* dl_tensor,
                                          tenon_error* error);

// ---- Contexts ----

/// Where calls run. Any number of threads may share one.
typedef struct tenon_context tenon_context;

/// Makes a context with a pool of threads. `threads` counts the caller.
TENON_EXPORT tenon_code tenon_context_with_threads(tenon_context** out, int32_t threads,
                                                   tenon_error* error);

/// Makes a context for a cudaStream_t, or null for the default stream. It is in the library
/// tenon_cuda.
TENON_EXPORT tenon_code tenon_context_with_cuda(tenon_context** out, void* stream,
                                                tenon_error* error);

/// No call may still be using it. Null is allowed.
TENON_EXPORT void tenon_context_free(tenon_context* context);

// ---- Operators ----

/// Sets every element of `out` to `value`.
TENON_EXPORT tenon_code tenon_fill(const tenon_tensor* out, tenon_scalar value,
                                   const tenon_context* context, tenon_error* error);

/// The Fill graph operator: `dims` holds the shape of `out`, and `value` is a scalar tensor.
TENON_EXPORT tenon_code tenon_full_into(const tenon_tensor* out, const tenon_tensor* dims,
                                        const tenon_tensor* value, const tenon_context* context,
                                        tenon_error* error);

/// base^exponent for each pair of elements, which broadcast as in NumPy.
TENON_EXPORT tenon_code tenon_pow_into(const tenon_tensor* out, const tenon_tensor* base,
                                       const tenon_tensor* exponent, const tenon_context* context,
                                       tenon_error* error);

/// Each element of `base` to one exponent.
TENON_EXPORT tenon_code tenon_pow_scalar_exponent_into(const tenon_tensor* out,
                                                       const tenon_tensor* base,
                                                       tenon_scalar exponent,
                                                       const tenon_context* context,
                                                       tenon_error* error);

/// One base to each element of `exponent`.
TENON_EXPORT tenon_code tenon_pow_scalar_base_into(const tenon_tensor* out, tenon_scalar base,
                                                   const tenon_tensor* exponent,
                                                   const tenon_context* context,
                                                   tenon_error* error);

/// Copies between any two layouts, or between the host and a GPU. It also shifts, like memmove.
TENON_EXPORT tenon_code tenon_copy_into(const tenon_tensor* out, const tenon_tensor* input,
                                        const tenon_context* context, tenon_error* error);

/// Like tenon_copy_into, but it never waits for a CUDA stream.
TENON_EXPORT tenon_code tenon_copy_async_into(const tenon_tensor* out, const tenon_tensor* input,
                                              const tenon_context* context, tenon_error* error);

/// Rounds each element of `input` once to the dtype of `out`, which is a float.
TENON_EXPORT tenon_code tenon_convert_into(const tenon_tensor* out, const tenon_tensor* input,
                                           const tenon_context* context, tenon_error* error);

/// Converts fma(input, scale, shift). `scale` and `shift` broadcast to `out`.
TENON_EXPORT tenon_code tenon_convert_scaled_into(const tenon_tensor* out,
                                                  const tenon_tensor* input,
                                                  const tenon_tensor* scale,
                                                  const tenon_tensor* shift,
                                                  const tenon_context* context, tenon_error* error);

/// The same with one scale and one shift.
TENON_EXPORT tenon_code tenon_convert_scalar_scaled_into(const tenon_tensor* out,
                                                         const tenon_tensor* input,
                                                         tenon_scalar scale, tenon_scalar shift,
                                                         const tenon_context* context,
                                                         tenon_error* error);

/// Stacks an array of `count` inputs along a new axis.
TENON_EXPORT tenon_code tenon_pack_into(const tenon_tensor* out, const tenon_tensor* inputs,
                                        size_t count, int32_t axis, const tenon_context* context,
                                        tenon_error* error);

/// Joins an array of `count` inputs along an axis that they have.
TENON_EXPORT tenon_code tenon_concat_into(const tenon_tensor* out, const tenon_tensor* inputs,
                                          size_t count, int32_t axis, const tenon_context* context,
                                          tenon_error* error);

/// The reverse of pack.
TENON_EXPORT tenon_code tenon_unpack_into(const tenon_tensor* outs, size_t count,
                                          const tenon_tensor* input, int32_t axis,
                                          const tenon_context* context, tenon_error* error);

/// The reverse of concat. The shapes of `outs` say where to cut.
TENON_EXPORT tenon_code tenon_split_into(const tenon_tensor* outs, size_t count,
                                         const tenon_tensor* input, int32_t axis,
                                         const tenon_context* context, tenon_error* error);

/// Stacks inputs of different sizes on axis 0, and pads them.
TENON_EXPORT tenon_code tenon_pack_padded_into(const tenon_tensor* out, const tenon_tensor* inputs,
                                               size_t count, tenon_scalar padding, tenon_side side,
                                               const tenon_context* context, tenon_error* error);

/// Pads the rows that `offsets` marks in `values` to the width of `out`.
TENON_EXPORT tenon_code tenon_pad_ragged_into(const tenon_tensor* out, const tenon_tensor* values,
                                              const tenon_tensor* offsets, tenon_scalar padding,
                                              tenon_side side, const tenon_context* context,
                                              tenon_error* error);

/// The reverse of tenon_pad_ragged_into.
TENON_EXPORT tenon_code tenon_unpad_ragged_into(const tenon_tensor* values,
                                                const tenon_tensor* padded,
                                                const tenon_tensor* offsets, tenon_side side,
                                                const tenon_context* context, tenon_error* error);

/// Sets `mask` to 1 where tenon_pad_ragged_into puts a value, and to 0 elsewhere.
TENON_EXPORT tenon_code tenon_ragged_mask_into(const tenon_tensor* mask,
                                               const tenon_tensor* offsets, tenon_side side,
                                               const tenon_context* context, tenon_error* error);

/// Sets `out`, a uint32 scalar, to the CRC32C of the elements' bytes in row-major order.
TENON_EXPORT tenon_code tenon_crc32c_into(const tenon_tensor* out, const tenon_tensor* input,
                                          const tenon_context* context, tenon_error* error);

/// Sets out[i], of a uint32 vector, to the CRC32C of inputs[i].
TENON_EXPORT tenon_code tenon_crc32c_each_into(const tenon_tensor* out, const tenon_tensor* inputs,
                                               size_t count, const tenon_context* context,
                                               tenon_error* error);

/// Copies inputs[i] to outs[i], and sets crcs[i] to its CRC32C, reading it once.
TENON_EXPORT tenon_code tenon_copy_with_crc32c(const tenon_tensor* outs, const tenon_tensor* inputs,
                                               size_t count, const tenon_tensor* crcs,
                                               const tenon_context* context, tenon_error* error);

/// The CRC32C of `bytes` bytes of host memory.
TENON_EXPORT uint32_t tenon_crc32c(const void* data, size_t bytes);

/// The CRC32C of what gave `crc`, followed by `data`.
TENON_EXPORT uint32_t tenon_crc32c_extend(uint32_t crc, const void* data, size_t bytes);

/// The CRC32C of two pieces end to end, from that of each.
TENON_EXPORT uint32_t tenon_crc32c_combine(uint32_t first, uint32_t second, uint64_t second_bytes);

/// A CRC in the form that TFRecord and LevelDB store.
TENON_EXPORT uint32_t tenon_crc32c_mask(uint32_t crc);

/// The reverse of tenon_crc32c_mask.
TENON_EXPORT uint32_t tenon_crc32c_unmask(uint32_t masked);

// ---- Inference and the op table. docs/inference.md lists the operators. ----

/// What a tenon_partial_int holds.
enum { TENON_NUMBER = 0, TENON_SYMBOL = 1, TENON_UNKNOWN = 2 };

/// One dimension or one element, as inference knows it.
typedef struct tenon_partial_int {
  int64_t number;  ///< Of a symbol too, from 0 to 2^32 - 1.
  int32_t kind;
} tenon_partial_int;

/// What is known of a tensor before it exists.
typedef struct tenon_type {
  tenon_dtype dtype;
  int32_t rank;  ///< -1 if it is unknown.
  tenon_partial_int dims[TENON_MAX_RANK];
  int32_t value_count;  ///< 0, unless the tensor is a few integers of which something is known.
  tenon_partial_int values[TENON_MAX_VALUES];
} tenon_type;

/// The dtype and shape of a result, for the caller to allocate.
typedef struct tenon_spec {
  tenon_dtype dtype;
  int32_t rank;
  int64_t shape[TENON_MAX_RANK];
} tenon_spec;

/// The settings of a graph node. An operator ignores those that it has no use for.
typedef struct tenon_attributes {
  int32_t axis;
  tenon_dtype dtype;     ///< Of the result of Convert or RaggedMask.
  const int64_t* sizes;  ///< Of Split's results.
  size_t size_count;
  const tenon_scalar* padding;  ///< Null for 0.
  tenon_side side;
} tenon_attributes;

/// An entry of the op table. It lasts as long as the library.
typedef struct tenon_op tenon_op;

/// The operator of this name, such as "Pow". Null if there is none.
TENON_EXPORT const tenon_op* tenon_find_op(const char* name);

/// Each operator of the table in turn. Null past the last.
TENON_EXPORT const tenon_op* tenon_op_at(size_t index);

/// Such as "Pow".
TENON_EXPORT const char* tenon_op_name(const tenon_op* op);

/// When the graph is built: checks the inputs' types, and infers the results'. Here and below, null
/// attributes are the defaults.
TENON_EXPORT tenon_code tenon_op_validate(const tenon_op* op, tenon_type* results,
                                          size_t result_count, const tenon_type* inputs,
                                          size_t input_count, const tenon_attributes* attributes,
                                          tenon_error* error);

/// The same, and sets `level` to the lowest NNAPI feature level that has the call.
TENON_EXPORT tenon_code tenon_op_nnapi_feature_level(const tenon_op* op, int32_t* level,
                                                     tenon_type* results, size_t result_count,
                                                     const tenon_type* inputs, size_t input_count,
                                                     const tenon_attributes* attributes,
                                                     tenon_error* error);

/// When the inputs exist: says what to allocate.
TENON_EXPORT tenon_code tenon_op_prepare(const tenon_op* op, tenon_spec* results,
                                         size_t result_count, const tenon_tensor* inputs,
                                         size_t input_count, const tenon_attributes* attributes,
                                         tenon_error* error);

/// When the outputs exist: runs the operator.
TENON_EXPORT tenon_code tenon_op_execute(const tenon_op* op, const tenon_tensor* outs,
                                         size_t out_count, const tenon_tensor* inputs,
                                         size_t input_count, const tenon_attributes* attributes,
                                         const tenon_context* context, tenon_error* error);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif
