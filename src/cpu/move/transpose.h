// Recognises transposes, and runs those whose rows are not evenly spaced and have to be listed.
#pragma once

#include "cpu/move/route.h"
#include "cpu/schedule.h"

namespace tenon::detail::cpu {

/// Whether the destination is dense along `rows`, the source is along `columns`, and the kernel can
/// move that matrix in vectors.
bool is_vector_transpose(int64_t cell, const Loop<2>::Axis& rows, const Loop<2>::Axis& columns);

/// For a tensor of high rank that is permuted: several short axes that follow each other in memory
/// make rows, or columns, long enough for vectors. Returns false if the layout is not of that kind.
bool try_listed_transpose(Route& route, const Layout& layout);

void run_listed_transpose(const Route& route, std::byte* to, const std::byte* from);

/// Runs a join whose order is JoinOrder::kPlanes.
void join_planes(const JoinPlan& plan, const BatchCopy& copy, const Schedule& schedule);

}  // namespace tenon::detail::cpu
