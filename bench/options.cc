#include "bench/options.h"

#include <benchmark/benchmark.h>

#include <charconv>
#include <iostream>
#include <stdexcept>
#include <string_view>

namespace tenon::bench {
namespace {

constexpr const char* kHelp = R"(tenon_bench times tenon beside its peers, on the rows with targets.

  --benchmark_filter=REGEX  only cases whose names match; --benchmark_list_tests lists them
  --sweep=SEED              run seeded random cases instead, and print the worst ratio first
  --cases=N                 how many of those (300)
  --corners                 run the likely slow corners instead, or as well as the sweep
  --min-bytes=B[K|M]        leave out smaller cases, where the fixed cost of a call decides
  --max-bytes=B[K|M]        no case is larger than this (512M)
  --seconds=S               time spent on each case (0.3; 0.06 in the sweep and the corners)
  --all-times               print every peer's time, not only the fastest's
  --check                   compare results, and time nothing
  --json=FILE               also write the table to FILE

TENON_ISA=avx2 holds tenon, libmvec, SLEEF and PyTorch to AVX2. Google Benchmark's flags follow.
)";

template <class T>
T number_in(std::string_view text, std::string_view argument, T least) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least) return value;
  throw std::invalid_argument("bad value in " + std::string(argument));
}

int64_t bytes_in(std::string_view text, std::string_view argument) {
  const int64_t unit = text.ends_with('M') ? kMiB : text.ends_with('K') ? kKiB : 1;
  if (unit != 1) text.remove_suffix(1);
  return unit * number_in(text, argument, 1);
}

}  // namespace

Options parse_options(std::span<char*> arguments) {
  Options options;
  for (const std::string_view argument : arguments) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--sweep=")) {
      options.sweep_seed = number_in(value, argument, uint64_t{0});
    } else if (argument.starts_with("--cases=")) {
      options.cases = number_in(value, argument, 1);
    } else if (argument.starts_with("--min-bytes=")) {
      options.min_bytes = bytes_in(value, argument);
    } else if (argument.starts_with("--max-bytes=")) {
      options.max_bytes = bytes_in(value, argument);
    } else if (argument.starts_with("--seconds=")) {
      options.seconds = number_in(value, argument, 1e-6);
    } else if (argument.starts_with("--json=")) {
      options.json_path = value;
    } else if (argument == "--corners") {
      options.corners = true;
    } else if (argument == "--all-times") {
      options.all_times = true;
    } else if (argument == "--check") {
      options.check_only = true;
    } else {
      throw std::invalid_argument("unknown flag " + std::string(argument) + "; try --help");
    }
  }
  if (options.check_only && (options.all_times || !options.json_path.empty())) {
    throw std::invalid_argument(
        "--check times nothing, so it cannot go with --all-times or --json");
  }
  return options;
}

void print_help() {
  std::cout << kHelp << std::endl;
  benchmark::PrintDefaultHelp();
}

}  // namespace tenon::bench
