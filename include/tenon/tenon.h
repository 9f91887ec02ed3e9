// All of the C++ API, except the three headers that need another library: eigen.h, dlpack.h and
// cuda.h.
#pragma once

#if !defined(__cplusplus) || __cplusplus < 202002L
#error "tenon/tenon.h needs C++20 (-std=c++20). From C or an older C++, use tenon/c_api.h."
#else

#include "tenon/context.h"
#include "tenon/core/broadcast.h"
#include "tenon/core/print.h"
#include "tenon/core/scalar.h"
#include "tenon/core/tensor.h"
#include "tenon/core/view.h"
#include "tenon/core/view_list.h"
#include "tenon/infer.h"
#include "tenon/nnapi.h"
#include "tenon/op_table.h"
#include "tenon/ops/convert.h"
#include "tenon/ops/copy.h"
#include "tenon/ops/crc32c.h"
#include "tenon/ops/fill.h"
#include "tenon/ops/pack.h"
#include "tenon/ops/pow.h"
#include "tenon/ops/ragged.h"
#include "tenon/thread_pool.h"

#endif
