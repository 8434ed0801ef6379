// The speed of comparing two runs and of applying rules, in bytes of both inputs per second.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "config/load.h"
#include "inputs/inputs.h"
#include "judge/explain/explain.h"
#include "readers/read.h"

namespace noworse {
namespace {

struct JudgeJob {
  std::string_view format;
  inputs::Recipe recipe;
  std::string rules;  // YAML.
  bool shuffled = false;
};

absl::StatusOr<Sides> ReadPair(const JudgeJob& job, int64_t& bytes) {
  Sides source = {.source = "input", .baseline = Baseline{.records = {Record()}}};
  inputs::Recipe recipe = job.recipe;
  for (std::vector<RunPtr>* side :
       {&std::get<Baseline>(source.baseline).records[0].runs, &source.current}) {
    inputs::Generated file = inputs::Generate(job.format, recipe);
    if (job.shuffled && recipe.regressed) std::ranges::shuffle(file.items, std::mt19937(1));
    ASSIGN_OR_RETURN(Input input, Input::FromString("input", file.Text()));
    bytes += static_cast<int64_t>(input.size_hint());
    ASSIGN_OR_RETURN(Run run, ReadRun(input, {}));
    side->push_back(std::make_shared<const Run>(std::move(run)));
    recipe.regressed = true;
  }
  return source;
}

absl::Status TimeJudge(benchmark::State& state, const JudgeJob& job) {
  int64_t bytes = 0;
  ASSIGN_OR_RETURN(const Sides sides, ReadPair(job, bytes));
  const auto rules = [&](const std::string&) { return Cat("version: 1\nrules:\n", job.rules); };
  ASSIGN_OR_RETURN(const Config config, LoadConfig("rules.yaml", rules, ConfigUse::kRulesOnly));
  for ([[maybe_unused]] auto iteration : state) {
    ASSIGN_OR_RETURN(const ComparisonPtr comparison, Comparison::Make(sides, 1));
    const Report report = Explain(Judgement(config.rules, {{comparison}}, {}, {}), {});
    if (!report.errors.empty()) return Error("%s", report.errors[0]);
    if (report.verdict != Verdict::kFail) return Error("the planted regression passed");
  }
  state.SetBytesProcessed(state.iterations() * bytes);
  return absl::OkStatus();
}

std::string RuleWith(std::string_view keys) { return Cat("  - {id: all, ", keys, "}\n"); }

// Names end in their index in hex, so each of these selects a few dozen.
std::string RulesBySuffix(int count) {
  std::string rules;
  for (int i = 0; i < count; ++i) {
    absl::StrAppendFormat(&rules, "  - {id: r%d, match: '*%03x', max_regression: 10%%}\n", i, i);
  }
  return rules;
}

[[maybe_unused]] const bool kJudgeRegistered = [] {
  const inputs::Recipe table = {.items = 100'000};
  const std::string relative = RuleWith("max_regression: 10%");
  const std::pair<const char*, JudgeJob> jobs[] = {
      {"Compare/table", {"function-table", table, relative}},
      {"Compare/shuffled-table", {"function-table", table, relative, /*shuffled=*/true}},
      {"Compare/timings", {"go-bench", {.items = 5'000, .repetitions = 10}, relative}},
      {"Compare/profile", {"folded", {.items = 30'000}, RuleWith("max_regression: 3pt")}},
      {"Rules/bound", {"function-table", table, RuleWith("metric: complexity, max: 25")}},
      {"Rules/where",
       {"function-table", table, RuleWith("where: complexity > 10, max_regression: 10%")}},
      {"Rules/thousand", {"function-table", table, relative + RulesBySuffix(999)}},
  };
  for (const auto& [name, job] : jobs) {
    const auto run = [copy = job](benchmark::State& state) {
      const absl::Status status = TimeJudge(state, copy);
      if (!status.ok()) state.SkipWithError(Message(status).c_str());
    };
    benchmark::RegisterBenchmark(name, run)->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace noworse
