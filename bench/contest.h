// Runs one Row: checks every peer against tenon, then times them all in turns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/cases/row.h"

namespace tenon::bench {

struct Timing {
  std::string name;
  double seconds;  ///< For one call, at best.
  bool is_peer;    ///< If not, it counts only for a target that names it.
};

struct Outcome {
  /// The timing with this name, or the fastest peer's if the name is empty. Null if there is none.
  const Timing* rival(const std::string& name = {}) const;

  /// How many times as fast as that rival tenon is.
  std::optional<double> ratio(const std::string& name = {}) const;

  const Row* row;
  double seconds = 0;
  std::vector<Timing> rivals = {};
};

/// Times for about `seconds`, or only checks if that is 0. Throws if tenon refuses the call or a
/// peer disagrees.
Outcome run_contest(const Row& row, double seconds);

}  // namespace tenon::bench
