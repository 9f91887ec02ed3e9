// tenon_bench: makes each Row a Google Benchmark, runs those that the filter picks, and reports.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "bench/options.h"
#include "bench/report.h"
#include "tenon/context.h"

namespace tenon::bench {
namespace {

struct Results {
  std::vector<Outcome> outcomes;
  bool failed = false;
};

// A Row appears in the final table, so only other benchmarks are printed as they finish.
class Reporter : public benchmark::ConsoleReporter {
 public:
  explicit Reporter(const std::vector<Row>& rows) : ConsoleReporter(OO_None), rows_(rows) {}

  bool ReportContext(const Context& context) override {
    name_field_width_ = context.name_field_width;
    printed_header_ = false;
    print_setup(std::cout);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    const auto is_this = [&](const Row& row) { return row.name == runs[0].run_name.function_name; };
    if (!runs.empty() && std::ranges::none_of(rows_, is_this)) ConsoleReporter::ReportRuns(runs);
  }

 private:
  const std::vector<Row>& rows_;
};

// One iteration is the whole contest. It reports tenon's best time, and the others' as counters.
void register_row(const Row& row, double seconds, Results& results) {
  const auto run = [&row, seconds, &results](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const Outcome& outcome = results.outcomes.emplace_back(run_contest(row, seconds));
        if (seconds == 0) continue;
        state.SetIterationTime(outcome.seconds);
        for (const Timing& rival : outcome.rivals) state.counters[rival.name] = rival.seconds * 1e9;
      } catch (const std::exception& error) {
        std::cerr << "FAILED " << row.name << " (" << describe(row.call) << "): " << error.what()
                  << "\n";
        results.failed = true;
        state.SkipWithError(error.what());
      }
    }
  };
  benchmark::RegisterBenchmark(row.name.c_str(), run)->Iterations(1)->UseManualTime();
}

bool is_search(const Options& options) { return options.sweep_seed || options.corners; }

std::vector<Row> choose_rows(const Options& options) {
  std::vector<Row> rows;
  if (!is_search(options)) rows = target_rows();
  if (options.corners) rows = corner_rows();
  if (options.sweep_seed) {
    const std::vector<Row> sweep =
        random_rows(*options.sweep_seed, options.cases, options.max_bytes);
    rows.insert(rows.end(), sweep.begin(), sweep.end());
  }
  std::erase_if(rows, [&](const Row& row) {
    return row.call.bytes() < options.min_bytes || row.call.bytes() > options.max_bytes;
  });
  return rows;
}

void report(const Options& options, const std::vector<Outcome>& outcomes) {
  if (options.check_only) return print_checks(std::cout, outcomes);
  if (options.all_times) print_all_times(std::cout, outcomes);
  is_search(options) ? print_worst_first(std::cout, outcomes) : print_targets(std::cout, outcomes);
  if (options.json_path.empty()) return;
  std::ofstream file(options.json_path);
  write_json(file, outcomes);
  if (!file.flush()) throw std::runtime_error("cannot write " + options.json_path);
}

bool run(const Options& options) {
  if (active_isa().empty()) throw std::runtime_error("TENON_ISA is unknown or unsupported");
  if (is_search(options) || options.check_only) benchmark::ClearRegisteredBenchmarks();
  const double seconds =
      options.check_only ? 0 : options.seconds.value_or(is_search(options) ? 0.06 : 0.3);
  const std::vector<Row> rows = choose_rows(options);
  Results results;
  for (const Row& row : rows) register_row(row, seconds, results);

  Reporter reporter(rows);
  const size_t matched = benchmark::RunSpecifiedBenchmarks(&reporter);
  if (!results.outcomes.empty()) report(options, results.outcomes);
  return matched > 0 && !results.failed;
}

}  // namespace
}  // namespace tenon::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, tenon::bench::print_help);
  try {
    return tenon::bench::run(tenon::bench::parse_options({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "tenon_bench: " << error.what() << "\n";
    return 1;
  }
}
