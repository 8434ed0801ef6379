#include "judge/explain/stories.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.h"
#include "judge/compare/function_name.h"
#include "judge/explain/suspects.h"
#include "judge/explain/work_story.h"
#include "model/symbol_name.h"
#include "model/units.h"

namespace noworse {
namespace {

// The findings of one benchmark, its time first.
using BenchmarkFindings = std::vector<Finding*>;

std::vector<BenchmarkFindings> WorstBenchmarks(std::span<const Outcome* const> outcomes,
                                               std::span<Finding> findings) {
  constexpr size_t kMostBenchmarks = 30;
  std::map<std::pair<std::string_view, Identity>, BenchmarkFindings> by_row;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Outcome& outcome = *outcomes[i];
    Finding& f = findings[i];
    if (outcome.check->table->metric().policy().is_workload && !outcome.check->parts &&
        IsClearRegression(outcome, f) &&
        (f.change_percent || (f.baseline == 0 && !f.causes.empty())))
      by_row[{f.source, {f.name, f.group, f.variant}}].push_back(&f);
  }
  std::vector<BenchmarkFindings> all;
  for (auto& [row, metrics] : by_row) {
    std::ranges::stable_sort(metrics, {}, [](const Finding* f) {
      return std::tuple(f->metric != kTime, f->unit != kNanoseconds, std::string_view(f->metric));
    });
    all.push_back(std::move(metrics));
  }
  std::ranges::stable_sort(all, std::greater(), [](const BenchmarkFindings& each) {
    return std::abs(each[0]->change_percent.value_or(HUGE_VAL));
  });
  all.resize(std::min(all.size(), kMostBenchmarks));
  return all;
}

// The last word of a name, in lower case and without underscores: "countdistinct".
std::string LastWordOf(std::string_view name) {
  std::string word = Lower(name.substr(name.find_last_of(":./") + 1));
  std::erase(word, '_');
  return word;
}

// A benchmark's own function, and the one that it is named after.
std::vector<std::string> FunctionsOf(std::string_view benchmark) {
  std::vector<std::string> words = {
      LastWordOf(benchmark.substr(0, benchmark.find_first_of("/<[( ")))};
  for (const std::string_view prefix : {"benchmark", "bench", "bm", "test"}) {
    if (!words[0].starts_with(prefix)) continue;
    words.push_back(words[0].substr(prefix.size()));
    break;
  }
  std::erase(words, "");
  // Go's reader leaves this off a benchmark's name.
  if (!words.empty()) words.push_back(Cat("benchmark", words[0]));
  return words;
}

bool IsOfMemory(std::string_view what) {
  return Contains(what, "alloc") || Contains(what, "inuse");
}

// Whether a profile's rise is one in what the benchmark runs. A share that rose where the benchmark
// does not go, or a heap profile beside a time, is no link.
bool Links(const Finding& benchmark, const Outcome& rise) {
  constexpr double kLeastPartOfRise = 0.1;
  const Check& check = *rise.check;
  const Item symbol = rise.violation->item;
  const std::string_view group = (*check.comparison)[symbol].group;
  const Profile* profile = check.comparison->sides().current[0]->FindProfile(group);
  if (profile == nullptr ||
      IsOfMemory(profile->event) != (benchmark.unit == kBytes || IsOfMemory(benchmark.metric)))
    return false;
  const std::vector<std::string> functions = FunctionsOf(benchmark.name);
  const auto is_its = [functions](std::string_view name) {
    return std::ranges::count(functions, LastWordOf(BareFunctionName(name))) > 0;
  };
  const std::string_view file = group.substr(group.rfind('/') + 1);
  if (is_its(file.substr(0, file.find('.'))) || is_its((*check.comparison)[symbol].name))
    return true;
  if (profile->tree.empty()) return false;
  const MetricTable& whole = *check.comparison->FindTable(check.table->metric().name);
  const Selection under = Selection::Of(check.comparison, whole, is_its);
  return under.table->At(symbol).gain() >= kLeastPartOfRise * std::abs(whole.At(symbol).gain());
}

// "`BM_A` is 55% slower, and 2 more benchmarks got worse".
std::string WhatGotWorse(std::span<const BenchmarkFindings* const> benchmarks) {
  std::string first = WhatGotWorse(*benchmarks[0]->front());
  if (benchmarks.size() == 1) return first;
  return Cat(first, ", and ", Counted(benchmarks.size() - 1, "more benchmark"), " got worse");
}

// "`f` at `a.cc:16`, which this change touched".
std::string WhoItIs(const Cause& cause) {
  const std::string place =
      cause.line > 0 ? Cat(cause.file, ":", std::to_string(cause.line)) : cause.file;
  return Cat(InCode(PlainSymbol(cause.name)), place.empty() ? "" : Cat(" at `", place, "`"),
             cause.changed ? ", which this change touched," : "");
}

// "from 3 to 9", or nothing.
std::string ComplexityOf(const Suspect& suspect) {
  if (!suspect.complexity) return "";
  return Cat("from ", FormatValue(suspect.complexity->baseline, ""), " to ",
             FormatValue(suspect.complexity->current, ""));
}

// Of a suspect that is in a profile.
std::string WhatItDid(const Suspect& suspect) {
  const std::string complexity = ComplexityOf(suspect);
  const Values& values = suspect.in_profile->violation->evidence;
  const MetricTable& table = *suspect.in_profile->check->table;
  const bool reads_alike = RoundedPercent(values.baseline) == RoundedPercent(values.current);
  const auto shown = [&](double value) {
    return table.is_share() && !reads_alike ? RoundedPercent(value)
                                            : FormatValue(value, table.metric().unit);
  };
  return Cat(" went from ", shown(values.baseline), " to ", shown(values.current),
             table.is_share() ? " of the profile" : " in the profile",
             complexity.empty() ? "" : Cat(", and its complexity ", complexity));
}

// Whether the rise in the profile is large enough for most of the benchmark's change.
bool ExplainsMost(const Outcome& rise, const Finding& benchmark) {
  if (!rise.check->table->is_share() || !benchmark.baseline || !benchmark.current) return true;
  const Values& share = rise.violation->evidence;
  const auto [better, worse] = std::minmax(*benchmark.baseline, *benchmark.current);
  return (share.current * worse - share.baseline * better) / 100 >= (worse - better) / 2;
}

// Empty if it would only repeat one finding.
std::string StoryOf(const Suspect& suspect, std::span<const BenchmarkFindings* const> benchmarks) {
  if (suspect.in_profile == nullptr) return "";
  const std::string rest = Cat(WhoItIs(suspect.cause), WhatItDid(suspect), ".");
  if (benchmarks.empty()) return suspect.complexity || suspect.cause.changed ? rest : "";
  const bool explains = ExplainsMost(*suspect.in_profile, *benchmarks[0]->front());
  return Cat(WhatGotWorse(benchmarks), explains ? ", because " : ". As a part of that, ", rest);
}

// The first of a benchmark's findings whose own counts name a cause. Null if there is none.
Finding* CountedIn(const BenchmarkFindings& benchmark) {
  const auto found = std::ranges::find_if(benchmark, [](const Finding* f) {
    return !f->causes.empty() && !f->causes[0].metric.empty();
  });
  return found != benchmark.end() ? *found : nullptr;
}

// What other sources and benchmarks add to the story of a benchmark's own counts.
std::string WhatElse(const Suspect& suspect, size_t benchmarks) {
  std::string text;
  if (benchmarks > 1)
    text += Cat(" It is also the main cause in ", Counted(benchmarks - 1, "more benchmark"), ".");
  if (suspect.in_profile != nullptr)
    return Cat(text, " ", InCode(PlainSymbol(suspect.cause.name)), WhatItDid(suspect), ".");
  if (suspect.complexity) text += Cat(" Its complexity went ", ComplexityOf(suspect), ".");
  return text;
}

// A cause's amounts are those of the finding that it came from.
Cause WithoutAmounts(const Cause& cause) {
  return {.name = cause.name,
          .file = cause.file,
          .line = cause.line,
          .changed = cause.changed,
          .text = cause.text};
}

void PutBlame(const Cause& cause, Finding& finding) {
  if (finding.causes.empty()) finding.causes = {WithoutAmounts(cause)};
  if (finding.file.empty() || finding.causes[0].name == cause.name) {
    if (!cause.file.empty())
      std::tie(finding.file, finding.line) = std::tie(cause.file, cause.line);
  }
}

void PutBlame(std::span<const Suspect* const> suspects, const BenchmarkFindings& benchmark) {
  for (Finding* finding : benchmark) {
    for (const Suspect* suspect : suspects)
      finding->causes.push_back(WithoutAmounts(suspect->cause));
    if (!suspects.empty()) PutBlame(suspects[0]->cause, *finding);
  }
}

std::vector<Cause> CountedCauses(std::span<const BenchmarkFindings> benchmarks) {
  std::vector<Cause> causes;
  for (const BenchmarkFindings& benchmark : benchmarks) {
    if (const Finding* first = CountedIn(benchmark)) causes.push_back(first->causes[0]);
  }
  return causes;
}

// The suspects behind a benchmark, the largest first. Its own counts outrank any profile.
std::vector<const Suspect*> SuspectsBehind(const BenchmarkFindings& benchmark,
                                           std::span<const Suspect> suspects) {
  std::vector<const Suspect*> found;
  for (const Finding* finding : benchmark) {
    if (finding->causes.empty()) continue;
    if (const Suspect* counted = FindSuspect(suspects, finding->causes[0]))
      found.push_back(counted);
    return found;
  }
  for (const Suspect& suspect : suspects) {
    if (suspect.in_profile != nullptr && Links(*benchmark[0], *suspect.in_profile))
      found.push_back(&suspect);
  }
  return found;
}

void Tell(const std::string& story, std::span<const BenchmarkFindings* const> benchmarks) {
  for (const BenchmarkFindings* benchmark : benchmarks) {
    for (Finding* finding : *benchmark) finding->story = story;
  }
}

void SayChangedTogether(std::span<const BenchmarkFindings* const> benchmarks,
                        std::span<const Suspect> suspects) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const Suspect& suspect : suspects) {
    if (!suspect.outcomes.empty()) AddOnce(names, InCode(PlainSymbol(suspect.cause.name)));
  }
  if (benchmarks.empty() || names.empty() || names.size() > kMostNamed) return;
  const std::string story = Cat(WhatGotWorse(benchmarks), ". That changed together with ",
                                Join(names, ", "), ", but no call path links them.");
  Tell(story, benchmarks);
}

}  // namespace

void TellStories(const Judgement& judgement, std::span<const Outcome* const> outcomes,
                 const SourceFiles& files, std::span<Finding> findings) {
  const std::vector<BenchmarkFindings> benchmarks = WorstBenchmarks(outcomes, findings);
  const std::vector<Suspect> suspects =
      FindSuspects(judgement, outcomes, findings, CountedCauses(benchmarks), files);

  const auto outcome_of = [&](const Finding* finding) -> const Outcome& {
    return *outcomes[finding - findings.data()];
  };
  const auto story_of = [&](const Suspect& suspect, std::span<const BenchmarkFindings* const> its) {
    Finding* lead = its.empty() ? nullptr : CountedIn(*its[0]);
    if (lead == nullptr) return StoryOf(suspect, its);
    const Finding* first = its[0]->front();
    return StoryOfWork(outcome_of(first), *first, *lead, files) + WhatElse(suspect, its.size());
  };
  std::map<const Suspect*, std::vector<const BenchmarkFindings*>> by_cause;
  for (const BenchmarkFindings& benchmark : benchmarks) {
    const std::vector<const Suspect*> behind = SuspectsBehind(benchmark, suspects);
    const bool is_counted = CountedIn(benchmark) != nullptr;
    if (const std::string waiting = StoryOfWaiting(outcome_of(benchmark[0]), *benchmark[0]);
        !waiting.empty()) {
      Tell(waiting, std::array{&benchmark});
      continue;
    }
    if (behind.empty() && is_counted) continue;
    by_cause[behind.empty() ? nullptr : behind[0]].push_back(&benchmark);
    if (!is_counted) PutBlame(behind, benchmark);
  }
  SayChangedTogether(by_cause[nullptr], suspects);
  for (const Suspect& suspect : suspects) {
    const std::string story = story_of(suspect, by_cause[&suspect]);
    Tell(story, by_cause[&suspect]);
    for (const size_t index : suspect.outcomes) {
      findings[index].story = story;
      if (!suspect.cause.file.empty()) PutBlame(suspect.cause, findings[index]);
    }
  }
}

}  // namespace noworse
