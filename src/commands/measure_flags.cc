#include "commands/measure_flags.h"

#include "base/text.h"
#include "config/amount.h"
#include "config/vocabulary.h"
#include "io/interrupt.h"
#include "model/units.h"

namespace noworse {
namespace {

absl::Status ParseDuration(std::string_view flag, const std::string& text, Seconds& into) {
  if (text.empty()) return absl::OkStatus();
  const auto [digits, spelling] = SplitNumberAndUnit(text);
  const std::optional<double> number = ParseNumber(digits);
  const std::optional<Unit> unit = ParseUnit(spelling == "m" ? "min" : spelling);
  if (!number || !(*number > 0) || !unit || unit->canonical != kNanoseconds)
    return Error("%s: expected a time such as 90s or 5m, found %s", flag, Quoted(text));
  into = Seconds(unit->Convert(*number) / 1e9);
  return absl::OkStatus();
}

std::vector<std::string_view> TextsOf(std::span<const std::string_view> words) {
  return {words.begin(), words.end()};
}

}  // namespace

FlagSpec MeasureArguments::SetupTimeoutFlag() {
  return {"--setup-timeout", "TIME", "How long each setup may take (default: 30m)", &setup_timeout};
}

Flags MeasureArguments::FreshnessFlags(InputOptions& input) {
  return For(Purpose::kMeasuring,
             {{"--measure", "", "First make the files of each source that is stale", &measure},
              AssumeFreshFlag(input.assume_fresh),
              SetupTimeoutFlag()});
}

absl::Status MeasureArguments::CheckAgainst(const InputOptions& input) const {
  if (!measure || !input.assume_fresh) return absl::OkStatus();
  return Error(
      "--measure makes stale files again, and --assume-fresh takes them as they are; give one");
}

absl::StatusOr<Supply> MeasureArguments::SupplyOf(const Project& project,
                                                  const std::vector<const Source*>& sources,
                                                  const InputOptions& input,
                                                  Progress& progress) const {
  RETURN_IF_ERROR(CheckAgainst(input));
  ASSIGN_OR_RETURN(const MeasureOptions options, Parse());
  Supply supply({project.config(), nullptr, project.repository(), project.base()}, input);
  if (!measure) return supply;
  const InterruptGuard guard;
  RETURN_IF_ERROR(
      supply.Refresh(sources, *Workspace::Working(project.config(), progress), options, progress));
  return supply;
}

Flags MeasureArguments::WhatFlags() {
  return For(Purpose::kMeasuring,
             {{"--harness", "KIND", "What the program is, where its executable does not tell",
               &harness, TextsOf(vocabulary::kHarnesses)},
              {"--instrument", "NAME", "What to measure of each benchmark", &instruments,
               TextsOf(vocabulary::kInstruments)},
              MatchFlag(matches),
              {"--shard", "I/N", "Measure only the Ith of N parts of the benchmarks", &shard},
              SetupTimeoutFlag()});
}

Flags MeasureArguments::PairFlags() {
  return For(Purpose::kMeasuring,
             {{"--budget", "TIME",
               "How long to measure at most, after setting up (default: 5m, and 10s for each "
               "benchmark: four of its own runs under Criterion, and 1m if it mostly waits)",
               &budget},
              {"--in-turns", "", "Never run both sides at once", &in_turns},
              {"--no-cache", "", "Build the base afresh, and do not keep it", &no_cache}});
}

absl::StatusOr<MeasureOptions> MeasureArguments::Parse() const {
  MeasureOptions options = {
      .harness = harness, .instruments = instruments, .in_turns = in_turns, .use_cache = !no_cache};
  if (!budget.empty()) RETURN_IF_ERROR(ParseDuration("--budget", budget, options.budget.emplace()));
  const std::optional<Shard> part = shard.empty() ? Shard() : Shard::Parse(shard);
  if (!part)
    return Error("--shard: expected a part such as 2/4, counted from 1, found %s", Quoted(shard));
  options.shard = *part;
  RETURN_IF_ERROR(ParseDuration("--setup-timeout", setup_timeout, options.setup_timeout));
  ASSIGN_OR_RETURN(options.match, ParsePatterns("--match", matches));
  return options;
}

}  // namespace noworse
