#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/text.h"
#include "config/loading.h"
#include "judge/check/judgement.h"
#include "readers/read.h"

// Small comparisons for the tests of the judge's steps, made from files as tools write them.
namespace noworse::testing {

using Texts = std::vector<std::string>;

inline RunPtr RunFrom(const std::string& text) {
  absl::StatusOr<Input> input = Input::FromString("in", text);
  absl::StatusOr<noworse::Run> run = ReadRun(*input, {});
  EXPECT_EQ(ErrorOf(run), "") << text;
  return std::make_shared<const noworse::Run>(run.ok() ? *std::move(run) : noworse::Run());
}

inline Baseline& Stored(Sides& sides) { return std::get<Baseline>(sides.baseline); }
inline std::vector<RunPtr>& PairedRuns(Sides& sides) {
  return std::get<PairedBaseline>(sides.baseline).record.runs;
}

// The source "code", with a record for each of `history`.
inline Sides SidesOf(const Texts& history, const Texts& current) {
  Sides sides = {.source = "code"};
  for (const std::string& text : history)
    Stored(sides).records.push_back({.runs = {RunFrom(text)}});
  for (const std::string& text : current) sides.current.push_back(RunFrom(text));
  return sides;
}

inline ComparisonPtr Compare(const Sides& sides) { return *Comparison::Make(sides, 1); }
inline ComparisonPtr Compare(const std::string& baseline, const std::string& current) {
  return Compare(SidesOf({baseline}, {current}));
}

inline Item ItemNamed(const Comparison& comparison, std::string_view name) {
  for (Item item = 0; item < comparison.size(); ++item) {
    if (comparison[item].name == name) return item;
  }
  ADD_FAILURE() << "no item " << name;
  return 0;
}

// Joined by spaces.
inline std::string NamesOf(const Comparison& comparison, const ItemSet& items) {
  std::vector<std::string_view> names;
  items.ForEach([&](Item item) { names.push_back(comparison[item].name); });
  return Join(names, " ");
}

// One benchmark, "A", with these times in nanoseconds.
inline std::string GoTimes(const std::vector<double>& times) {
  std::string text;
  for (const double time : times) absl::StrAppendFormat(&text, "BenchmarkA-2 100 %g ns/op\n", time);
  return text;
}

// The judgement on one comparison, with the rules that it points to.
struct Judged {
  Judged(const std::string& rule_keys, const ComparisonPtr& comparison,
         const std::string& waivers = "")
      : config(RulesOf(WithRule("id: r, source: code, " + rule_keys) + waivers)),
        judgement(config.rules, {{comparison}}, {config.waivers, "2026-06-01"}, {}) {}

  // "name:status", for each outcome.
  std::string Statuses() const {
    std::vector<std::string> all;
    all.reserve(judgement.decision.outcomes.size());
    for (const noworse::Outcome& outcome : judgement.decision.outcomes) {
      all.push_back(Cat((*outcome.check->comparison)[outcome.violation->item].name, ":",
                        NameOf(outcome.status)));
    }
    std::ranges::sort(all);
    return Join(all, " ");
  }

  Config config;
  Judgement judgement;
};

}  // namespace noworse::testing
