#include "judge/explain/suspects.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "judge/compare/function_name.h"
#include "judge/explain/excerpts.h"
#include "model/symbol_name.h"

namespace noworse {
namespace {

constexpr size_t kMostSuspects = 10;
constexpr std::string_view kComplexityMetric = "complexity";

// A row of a code table.
struct Definition {
  const Comparison* code = nullptr;
  Item item = 0;

  bool operator==(const Definition&) const = default;
};

bool IsCodeTable(const Comparison& comparison) {
  return comparison.FindTable(kComplexityMetric) != nullptr;
}

// The worst first.
std::vector<size_t> WorstOutcomes(std::span<const Outcome* const> outcomes,
                                  std::span<const Finding> findings, bool of_profiles) {
  std::vector<size_t> worst;
  for (size_t i = 0; i < findings.size(); ++i) {
    const Outcome& outcome = *outcomes[i];
    const Check& check = *outcome.check;
    if (IsClearRegression(outcome, findings[i]) && !check.parts &&
        (of_profiles ? check.table->is_profile() : IsCodeTable(*check.comparison)))
      worst.push_back(i);
  }
  constexpr size_t kMostOutcomes = 4 * kMostSuspects;
  const size_t kept = std::min(worst.size(), kMostOutcomes);
  std::ranges::partial_sort(worst, worst.begin() + static_cast<ptrdiff_t>(kept), {}, [&](size_t i) {
    const Finding& f = findings[i];
    return std::tuple(f.metric != kSelf && f.metric != kSelfCost, -f.rank,
                      Identity{f.name, f.group, f.variant}, std::string_view(f.metric));
  });
  worst.resize(kept);
  return worst;
}

bool IsEditedInTable(const Definition& at) {
  return std::ranges::any_of(at.code->tables(), [&](const MetricTable& table) {
    const Values values = table.At(at.item);
    return at.code->has_baseline() && !IsAbsent(values.current) && values.gain() != 0;
  });
}

// A table that gives no last line lets a function reach to the next.
uint32_t LastLineOf(const Rows& rows, RowId row) {
  if (rows.last_line(row) > 0) return rows.last_line(row);
  uint32_t last = UINT32_MAX;
  for (RowId other = 0; other < rows.size(); ++other) {
    if (rows.line(other) > rows.line(row) && rows.file(other) == rows.file(row))
      last = std::min(last, rows.line(other) - 1);
  }
  return last;
}

// Where the source file is not at hand, a code metric that moved shows the edit.
void Define(Suspect& suspect, const Definition& at, const SourceFiles& files) {
  const Values complexity = at.code->FindTable(kComplexityMetric)->At(at.item);
  if (std::isfinite(complexity.gain()) && complexity.gain() != 0) suspect.complexity = complexity;
  if (!suspect.cause.file.empty()) return;
  const Run& run = at.code->current();
  const std::string named(run.rows.file(at.item));
  const std::string file = named.empty() ? "" : files.find(named, run.path);
  const uint32_t line = run.rows.line(at.item);
  suspect.cause.file = file.empty() ? named : file;
  suspect.cause.line = line;
  suspect.cause.text = Trim(TextOfLine(files, file, line));
  suspect.cause.changed = file.empty() || line == 0
                              ? IsEditedInTable(at)
                              : files.touches(file, line, LastLineOf(run.rows, at.item));
}

// For each suspect, the rows that have its name.
std::vector<std::vector<Definition>> FindNamesakes(const Judgement& judgement,
                                                   std::span<const Suspect> suspects) {
  std::vector<std::vector<Definition>> found(suspects.size());
  FunctionIndex index;
  for (uint32_t i = 0; i < suspects.size(); ++i) index.Add(suspects[i].cause.name, i);
  for (const ComparedSource& source : judgement.sources) {
    const Comparison& code = *source.comparison;
    for (Item item = 0; !suspects.empty() && IsCodeTable(code) && item < code.current().rows.size();
         ++item) {
      for (const uint32_t i : index.Find(code[item].name)) found[i].push_back({&code, item});
    }
  }
  return found;
}

// Of several, it is the only one in the cause's file. That one was edited proves nothing.
Definition Choose(std::vector<Definition> namesakes, const Cause& cause) {
  std::erase_if(namesakes, [&](const Definition& at) {
    const std::string_view file = at.code->current().rows.file(at.item);
    return !cause.file.empty() && !file.empty() && !cause.file.ends_with(file) &&
           !file.ends_with(cause.file);
  });
  return namesakes.size() == 1 ? namesakes[0] : Definition();
}

}  // namespace

bool IsClearRegression(const Outcome& outcome, const Finding& finding) {
  return outcome.reason == Outcome::Reason::kSignificant && outcome.found != Status::kInfo &&
         outcome.violation->type == Violation::Type::kPastLimit && finding.current &&
         (finding.change == Change::kRegressed || finding.change == Change::kAdded);
}

const Suspect* FindSuspect(std::span<const Suspect> suspects, const Cause& cause) {
  const auto found = std::ranges::find_if(suspects, [&](const Suspect& each) {
    return BareFunctionName(each.cause.name) == BareFunctionName(cause.name);
  });
  return found == suspects.end() ? nullptr : &*found;
}

std::vector<Suspect> FindSuspects(const Judgement& judgement,
                                  std::span<const Outcome* const> outcomes,
                                  std::span<const Finding> findings, std::span<const Cause> counted,
                                  const SourceFiles& files) {
  std::vector<Suspect> suspects;
  for (const size_t i : WorstOutcomes(outcomes, findings, true)) {
    const std::string name = PlainSymbol(findings[i].name);
    auto known = std::ranges::find_if(suspects, [&](const Suspect& each) {
      return each.cause.name == name && each.in_profile->source() == outcomes[i]->source();
    });
    if (known == suspects.end() && suspects.size() == kMostSuspects) continue;
    if (known == suspects.end()) {
      Cause cause = findings[i].causes.empty() ? Cause() : findings[i].causes[0];
      cause.name = name;
      known = suspects.insert(known, {std::move(cause), outcomes[i]});
    }
    known->outcomes.push_back(i);
  }
  for (const Cause& cause : counted) {
    if (const Suspect* known = FindSuspect(suspects, cause); known == nullptr) {
      suspects.push_back({cause});
    } else if (known->cause.file.empty()) {
      suspects[known - suspects.data()].cause = cause;
    }
  }

  std::vector<Definition> definitions;
  for (std::vector<Definition>& namesakes : FindNamesakes(judgement, suspects)) {
    Suspect& suspect = suspects[definitions.size()];
    definitions.push_back(Choose(std::move(namesakes), suspect.cause));
    if (definitions.back().code != nullptr) Define(suspect, definitions.back(), files);
  }
  for (const size_t i : WorstOutcomes(outcomes, findings, false)) {
    const Definition at = {outcomes[i]->check->comparison.get(), outcomes[i]->violation->item};
    const auto known =
        static_cast<size_t>(std::ranges::find(definitions, at) - definitions.begin());
    if (known == definitions.size()) {
      definitions.push_back(at);
      suspects.push_back({{findings[i].name}});
    }
    suspects[known].outcomes.push_back(i);
  }
  return suspects;
}

}  // namespace noworse
