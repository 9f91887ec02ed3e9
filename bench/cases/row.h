// Row: a named Case and what is asked of it. Rows come from the lists below.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/case.h"

namespace tenon::bench {

/// The name of the yardstick, which a target may name as it would a peer.
inline constexpr const char* kMemcpy = "memcpy";

/// tenon is to be `ratio` times as fast as `against`, or as the fastest peer if that is empty.
struct Target {
  double ratio = 1;
  std::string against = {};
};

/// tenon doing the same work in another way: `calls` calls, each on memory of its own.
struct Baseline {
  std::string name;
  Case call;
  int calls = 1;
};

struct Row {
  std::string name;
  Case call;
  std::vector<Target> targets = {Target()};
  std::optional<Baseline> baseline = {};
};

/// What docs/performance.md reports.
std::vector<Row> target_rows();

/// Those of them that are whole jobs: checksummed copies, conversions and ragged batches.
void add_jobs(std::vector<Row>& rows);

/// Shapes that are likely to be slow.
std::vector<Row> corner_rows();

/// Row i depends only on `seed`, i and `max_bytes`, so a filter can pick it out again.
std::vector<Row> random_rows(uint64_t seed, int64_t count, int64_t max_bytes);

}  // namespace tenon::bench
