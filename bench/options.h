// tenon_bench's own flags. Google Benchmark has taken its flags out before these are read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "bench/case.h"

namespace tenon::bench {

struct Options {
  std::optional<uint64_t> sweep_seed;
  int64_t cases = 300;
  bool corners = false;
  int64_t min_bytes = 1;
  int64_t max_bytes = 512 * kMiB;
  std::optional<double> seconds;
  bool check_only = false;
  bool all_times = false;
  std::string json_path;
};

/// Throws std::invalid_argument for an unknown flag or a bad value.
Options parse_options(std::span<char*> arguments);

void print_help();

}  // namespace tenon::bench
