// The CPU backend. Operators hand it plans; it splits them over the executor and calls kernels.
#pragma once

#include <cstdint>

#include "cpu/kernels/crc/crc.h"
#include "plan/backend.h"

namespace tenon::detail::cpu {

struct Options {
  Executor* executor = nullptr;
  bool fresh_output = false;  // Its pages have never been touched.
};

void fill(const FillPlan& plan, Options options);
void copy(const CopyPlan& plan, Options options);
void shift(const CopyPlan& plan, Executor* executor);
void join(const JoinPlan& plan, Options options);
void pad(const PadPlan& plan, Options options);
void ragged(const RaggedPlan& plan, Options options);
void convert(const ConvertPlan& plan, Options options);
void pow(const PowPlan& plan, Options options);
void mixed_pow(const PowPlan& plan, Options options);
Negative find_negative(const ScanPlan& plan, Executor* executor);
Misfit find_misfit(const PowPlan& plan, Executor* executor);
uint32_t crc32c(uint32_t crc, const ScanPlan& plan, Executor* executor);
uint32_t crc32c_of_strings(const ScanPlan& plan);
void checksum(const ChecksumPlan& plan, Executor* executor);

}  // namespace tenon::detail::cpu
