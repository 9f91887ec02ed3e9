// The C API's version, contexts and DLPack import.
#include <cstring>

#include "c_api/arguments.h"
#include "tenon/core/dlpack_import.h"

using namespace tenon;
using namespace tenon::detail;
using namespace tenon::detail::c_api;

namespace {

/// The layout of DLTensor, which DLPack never changes. It spares the library that dependency.
struct DLTensorLayout {
  void* data;
  struct {
    int32_t device_type;
    int32_t device_id;
  } device;
  int32_t ndim;
  struct {
    uint8_t code;
    uint8_t bits;
    uint16_t lanes;
  } dtype;
  const int64_t* shape;
  const int64_t* strides;
  uint64_t byte_offset;
};

Status describe(tenon_tensor* out, const void* dl_tensor) {
  TENON_TRY(check_not_null("from_dlpack", "out", out));
  TENON_TRY(check_not_null("from_dlpack", "dl_tensor", dl_tensor));
  DLTensorLayout given;
  std::memcpy(&given, dl_tensor, sizeof given);
  const Result<MutableView> view = import_dl_tensor(given);
  TENON_TRY(view);
  *out = {view->data(),        static_cast<tenon_dtype>(view->dtype()),
          given.ndim,          given.shape,
          given.strides,       view->device().kind,
          view->device().index};
  return {};
}

}  // namespace

const char* tenon_version() { return TENON_VERSION; }

size_t tenon_size_of(tenon_dtype dtype) {
  return is_dtype(dtype) ? size_of(static_cast<DType>(dtype)) : 0;
}

tenon_code tenon_from_dlpack(tenon_tensor* out, const void* dl_tensor, tenon_error* error) {
  return report(describe(out, dl_tensor), error);
}

tenon_code tenon_context_with_threads(tenon_context** out, int32_t threads, tenon_error* error) {
  const auto start_pool = [threads](tenon_context& made) {
    made.context.executor = &made.pool.emplace(threads);
    return made.pool->status();
  };
  return report(make_context("context_with_threads", out, start_pool), error);
}

void tenon_context_free(tenon_context* context) { delete context; }
