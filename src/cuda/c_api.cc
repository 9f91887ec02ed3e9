// The one function of the C API that needs CUDA.
#include "c_api/boundary.h"
#include "tenon/cuda.h"

tenon_code tenon_context_with_cuda(tenon_context** out, void* stream, tenon_error* error) {
  using namespace tenon::detail::c_api;
  const auto open = [stream](tenon_context& made) {
    const tenon::Result<tenon::Context> context =
        tenon::cuda::context(static_cast<CUstream_st*>(stream));
    if (context.ok()) made.context = *context;
    return context.status();
  };
  return report(make_context("context_with_cuda", out, open), error);
}
