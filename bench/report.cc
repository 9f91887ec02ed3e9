#include "bench/report.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <utility>

#include "bench/peers/peer.h"
#include "tenon/context.h"

namespace tenon::bench {
namespace {

using Cells = std::vector<std::string>;

// Three significant figures, and never an exponent.
std::string figure(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);
  text << value;
  return text.str();
}

std::string times(std::optional<double> ratio) { return ratio ? figure(*ratio) + "x" : "-"; }

// In the unit that suits the case.
std::string speed(const Case& call, double seconds) {
  const double nanoseconds = seconds * 1e9;
  if (call.bytes() < kKiB || (!call.offsets.empty() && call.bytes() < 64 * kKiB))
    return figure(nanoseconds) + " ns";
  if (call.op == Operator::kPow || call.op == Operator::kConvert) {
    return figure(nanoseconds / static_cast<double>(call.elements())) + " ns/elem";
  }
  return figure(static_cast<double>(call.bytes()) / nanoseconds) + " GB/s";
}

// A target whose rival is missing is neither met nor missed.
std::string verdict(const Outcome& outcome) {
  bool all_judged = true;
  for (const Target& target : outcome.row->targets) {
    const std::optional<double> ratio = outcome.ratio(target.against);
    if (ratio && *ratio < target.ratio) return "MISSED";
    all_judged = all_judged && ratio;
  }
  return all_judged ? "met" : "no peer";
}

std::string targets_text(const Outcome& outcome) {
  std::ostringstream text;
  for (const Target& target : outcome.row->targets) {
    text << (text.tellp() == 0 ? "" : "; ") << std::setprecision(2) << target.ratio << "x";
    if (target.against.empty()) continue;
    text << " " << target.against << " (" << times(outcome.ratio(target.against)) << ")";
  }
  return text.str();
}

Cells target_header() {
  return {"case", "tenon", "peer", "fastest peer", "ratio", "met", "target"};
}

Cells target_cells(const Outcome& outcome) {
  const Case& call = outcome.row->call;
  const Timing* const peer = outcome.rival();
  return {outcome.row->name,
          speed(call, outcome.seconds),
          peer == nullptr ? "-" : speed(call, peer->seconds),
          peer == nullptr ? "-" : peer->name,
          times(outcome.ratio()),
          verdict(outcome),
          targets_text(outcome)};
}

void print_columns(std::ostream& out, const std::vector<Cells>& lines) {
  std::vector<size_t> widths(lines[0].size());
  for (const Cells& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  for (const Cells& line : lines) {
    for (size_t i = 0; i + 1 < line.size(); ++i) {
      out << line[i] << std::string(widths[i] + 2 - line[i].size(), ' ');
    }
    out << line.back() << "\n";
  }
}

std::vector<std::pair<std::string, std::string>> setup() {
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Compiler", TENON_COMPILER}, {"tenon", TENON_LINKAGE ", " + std::string(active_isa())}};
  for (const Peer& peer : peers()) facts.emplace_back(peer.name, peer.version());
  const std::string missing = TENON_MISSING_PEERS;  // NOLINT(readability-redundant-string-init)
  facts.emplace_back("Missing peers", missing.empty() ? "none" : missing);
  return facts;
}

void write_json(std::ostream& out, const Outcome& outcome) {
  const auto number = [](std::optional<double> value) { return value ? figure(*value) : "null"; };
  const Cells names = target_header();
  const Cells cells = target_cells(outcome);
  out << "{";
  for (size_t i = 0; i < names.size(); ++i) {
    out << std::quoted(names[i]) << ": " << std::quoted(cells[i]) << ", ";
  }
  out << R"("call": )" << std::quoted(describe(outcome.row->call))  //
      << R"(, "seconds": )" << outcome.seconds                      //
      << R"(, "peer_ratio": )" << number(outcome.ratio()) << "}";
}

}  // namespace

void print_setup(std::ostream& out) {
  const char* separator = "";
  for (const auto& [name, value] : setup()) {
    out << std::exchange(separator, "; ") << name << ": " << value;
  }
  out << std::endl;
}

void print_targets(std::ostream& out, const std::vector<Outcome>& outcomes) {
  std::vector<Cells> lines = {target_header()};
  size_t met = 0;
  for (const Outcome& outcome : outcomes) {
    lines.push_back(target_cells(outcome));
    if (verdict(outcome) == "met") ++met;
  }
  print_columns(out, lines);
  out << met << " of " << outcomes.size() << " met\n";
}

void print_worst_first(std::ostream& out, std::vector<Outcome> outcomes) {
  const auto against = [](const Outcome& outcome) { return outcome.row->targets[0].against; };
  std::ranges::stable_sort(outcomes, {}, [&](const Outcome& outcome) {
    const std::optional<double> ratio = outcome.ratio(against(outcome));
    return std::pair(!ratio, ratio ? ratio : outcome.ratio(kMemcpy));
  });
  std::vector<Cells> lines = {{"ratio", "against", "tenon", "memcpy", "case", "call"}};
  for (const Outcome& outcome : outcomes) {
    const Row& row = *outcome.row;
    const Timing* const rival = outcome.rival(against(outcome));
    lines.push_back({times(outcome.ratio(against(outcome))), rival == nullptr ? "-" : rival->name,
                     speed(row.call, outcome.seconds), times(outcome.ratio(kMemcpy)), row.name,
                     describe(row.call)});
  }
  print_columns(out, lines);
}

void print_all_times(std::ostream& out, const std::vector<Outcome>& outcomes) {
  for (const Outcome& outcome : outcomes) {
    const Case& call = outcome.row->call;
    out << outcome.row->name << ": tenon " << speed(call, outcome.seconds);
    for (const Timing& rival : outcome.rivals) {
      out << ", " << rival.name << " " << speed(call, rival.seconds);
    }
    out << "\n";
  }
}

void print_checks(std::ostream& out, const std::vector<Outcome>& outcomes) {
  const auto checked = std::ranges::count_if(
      outcomes, [](const Outcome& outcome) { return outcome.rival() != nullptr; });
  out << checked << " cases agree with their peers; " << std::ssize(outcomes) - checked
      << " ran, but have no peer\n";
}

void write_json(std::ostream& out, const std::vector<Outcome>& outcomes) {
  const char* separator = "";
  out << R"({"setup": {)";
  for (const auto& [name, value] : setup()) {
    out << std::exchange(separator, ", ") << std::quoted(name) << ": " << std::quoted(value);
  }
  separator = "\n";
  out << R"(}, "rows": [)";
  for (const Outcome& outcome : outcomes) {
    write_json(out << std::exchange(separator, ",\n"), outcome);
  }
  out << "]}\n";
}

}  // namespace tenon::bench
