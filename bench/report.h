// Turns outcomes into tables for people, and into JSON for scripts/bench.
#pragma once

#include <ostream>
#include <vector>

#include "bench/contest.h"

namespace tenon::bench {

/// tenon's build and instruction set, and the peers that are present and missing.
void print_setup(std::ostream& out);

/// In the order given, each beside its targets.
void print_targets(std::ostream& out, const std::vector<Outcome>& outcomes);

/// The worst ratio first. Cases that no peer can run follow, ordered by their ratio to `memcpy`.
void print_worst_first(std::ostream& out, std::vector<Outcome> outcomes);

/// Every contender's time.
void print_all_times(std::ostream& out, const std::vector<Outcome>& outcomes);

/// How many results were compared with a peer's.
void print_checks(std::ostream& out, const std::vector<Outcome>& outcomes);

void write_json(std::ostream& out, const std::vector<Outcome>& outcomes);

}  // namespace tenon::bench
