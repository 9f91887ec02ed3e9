// What every function of the C API returns and takes: a code with its message, and a context.
#pragma once

#include <new>
#include <optional>

#include "tenon/c_api.h"
#include "tenon/thread_pool.h"

struct tenon_context {  // NOLINT(readability-identifier-naming): the C API names it.
  tenon::Context context;
  std::optional<tenon::ThreadPool> pool;
};

namespace tenon::detail::c_api {

TENON_COLD inline tenon_code report_failure(const Status& status, tenon_error* error) {
  const auto code = static_cast<tenon_code>(status.code());
  if (error == nullptr) return code;
  error->code = code;
  error->message[status.message().copy(error->message, sizeof error->message - 1)] = '\0';
  return code;
}

inline tenon_code report(const Status& status, tenon_error* error) {
  return status.ok() ? TENON_OK : report_failure(status, error);
}

inline Status check_not_null(const char* op, const char* name, const void* pointer) {
  return pointer != nullptr ? Status() : invalid(op, ": ", name, " is null");
}

/// Has set_up(tenon_context&) fill in a new context, which `out` gets if that succeeds.
template <class SetUp>
Status make_context(const char* op, tenon_context** out, SetUp set_up) {
  TENON_TRY(check_not_null(op, "out", out));
  auto* const made = new (std::nothrow) tenon_context;
  if (made == nullptr) return failure(Code::kOutOfMemory, op, ": out of memory");
  Status status = set_up(*made);
  status.ok() ? void(*out = made) : delete made;
  return status;
}

}  // namespace tenon::detail::c_api
