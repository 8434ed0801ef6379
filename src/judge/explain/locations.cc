#include "judge/explain/locations.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/files.h"
#include "model/coverage.h"
#include "model/findings.h"

namespace noworse {
namespace locations {
namespace {

constexpr size_t kMostLocations = 100;

std::span<const Occurrence> OccurrencesIn(const Run& run, RowId row) {
  return row < run.occurrences.size() ? std::span(run.occurrences[row])
                                      : std::span<const Occurrence>();
}

// The current findings that have one gist, and how many of them are new.
struct Alike {
  std::vector<Occurrence> current;
  ptrdiff_t surplus = 0;
};

std::map<std::string, Alike> FindingsByGist(const Comparison& comparison, Item item) {
  std::map<std::string, Alike> by_gist;
  for (const Occurrence& each : OccurrencesIn(comparison.current(), item)) {
    Alike& alike = by_gist[GistOf(each.message)];
    alike.current.push_back(each);
    ++alike.surplus;
  }
  for (const Occurrence& each : OccurrencesIn(comparison.baseline(), comparison.BaselineRow(item)))
    --by_gist[GistOf(each.message)].surplus;
  return by_gist;
}

// A quick way to see that a row has the messages that it had.
bool HasSameMessages(const Comparison& comparison, Item item) {
  uint64_t difference = 0;
  for (const Occurrence& each : OccurrencesIn(comparison.current(), item))
    difference += HashText(each.message);
  for (const Occurrence& each : OccurrencesIn(comparison.baseline(), comparison.BaselineRow(item)))
    difference -= HashText(each.message);
  return difference == 0;
}

class Finder {
 public:
  Finder(const Check& check, const Comparison& comparison, const SourceFiles& files)
      : comparison_(comparison),
        run_(comparison.current()),
        files_(files),
        all_touched_(check.rule->changed),
        by_branches_(check.table->metric().name == kBranchCoverage) {}

  std::vector<Location> Finish() && {
    std::ranges::stable_sort(found_, {},
                             [](const Location& each) { return std::tie(each.file, each.line); });
    found_.resize(std::min(found_.size(), kMostLocations));
    return std::move(found_);
  }

  void Add(Item item) {
    if (found_.size() >= kMostLocations) return;
    if (item < run_.occurrences.size()) AddNewFindings(item);
    if (item < run_.coverage.size()) AddUncovered(item);
  }

 private:
  bool Touches(Item item, uint32_t first, uint32_t last) const {
    return all_touched_ ||
           (run_.project &&
            files_.touches(JoinPath(run_.project->root, run_.rows.file(item)), first, last));
  }

  // Among findings that read alike, the new ones are on touched lines, or on lines that had none.
  void AddNewFindings(Item item) {
    const std::span<const Occurrence> before =
        OccurrencesIn(comparison_.baseline(), comparison_.BaselineRow(item));
    const auto is_untouched = [&](const Occurrence& each) {
      return !Touches(item, each.line, each.line);
    };
    const auto was_there = [&](const Occurrence& each) {
      return std::ranges::binary_search(before, each);
    };
    for (auto& entry : FindingsByGist(comparison_, item)) {
      Alike& alike = entry.second;
      if (alike.surplus <= 0) continue;
      const auto narrow = [&](const auto& is_old) {
        if (std::ssize(alike.current) - std::ranges::count_if(alike.current, is_old) >=
            alike.surplus)
          std::erase_if(alike.current, is_old);
      };
      narrow(is_untouched);
      narrow(was_there);
      for (const Occurrence& each : alike.current)
        found_.push_back({std::string(run_.rows.file(item)), each.line, each.line, each.message});
    }
  }

  // Lines with no covered one between them make one stretch.
  void AddUncovered(Item item) {
    const FileCoverage& file = run_.coverage[item];
    if (!Touches(item, 1, UINT32_MAX)) return;
    bool continues = false;
    const auto take = [&](uint32_t first, uint32_t last, bool covered, std::string_view message) {
      constexpr uint32_t kWidestGap = 3;
      const bool is_listed = !covered && Touches(item, first, last);
      if (is_listed && continues && first <= found_.back().last_line + kWidestGap) {
        found_.back().last_line = std::max(found_.back().last_line, last);
      } else if (is_listed) {
        found_.push_back({std::string(run_.rows.file(item)), first, last, std::string(message)});
      }
      continues = is_listed;
    };
    if (by_branches_) {
      for (const Probe& branch : file.branches) {
        if (branch.covered == 0) take(branch.line, branch.line, false, "a branch is not covered");
      }
      return;
    }
    for (const Probe& line : file.lines)
      take(line.line, line.line, line.covered != 0, "not covered");
    for (const StatementBlock& block : file.blocks) {
      if (block.statements > 0) take(block.line, block.last_line, block.covered, "not covered");
    }
  }

  const Comparison& comparison_;
  const Run& run_;
  const SourceFiles& files_;
  bool all_touched_;
  bool by_branches_;
  std::vector<Location> found_;
};

// How much the part adds to the harm: for a share, how many more things it leaves uncovered.
double HarmOf(const Selection& parts, Item item) {
  const auto or_zero = [](double value) { return std::isfinite(value) ? value : 0; };
  const Values values = parts.table->At(item);
  const MetricTable* weights = parts.comparison->FindTable(WeightOf(parts.table->metric().name));
  if (weights == nullptr) {
    const double gain = or_zero(values.current) - or_zero(values.baseline);
    return parts.better == Better::kHigher ? -gain : gain;
  }
  const Values counts = weights->At(item);
  return std::round(or_zero(counts.current * (100 - values.current)) -
                    or_zero(counts.baseline * (100 - values.baseline))) /
         100;
}

}  // namespace
}  // namespace locations

std::vector<Location> LocationsOf(const Check& check, Item item, const SourceFiles& files) {
  const Selection& rows = check.parts ? *check.parts : check;
  const Run& run = rows.comparison->current();
  if (run.coverage.empty() && run.occurrences.empty()) return {};
  locations::Finder finder(check, *rows.comparison, files);
  if (!check.parts) finder.Add(item);
  if (check.parts) rows.items.ForEach([&](Item part) { finder.Add(part); });
  return std::move(finder).Finish();
}

std::vector<Cause> PartsBehind(const Check& check) {
  constexpr size_t kMostParts = 5;
  const Aggregate aggregate = check.rule->aggregate;
  if (!check.parts || (aggregate != Aggregate::kSum && aggregate != Aggregate::kPooled) ||
      check.table->metric().noisy || !check.comparison->has_baseline() ||
      check.table->counts_findings())
    return {};
  const Comparison& comparison = *check.parts->comparison;
  std::vector<std::tuple<double, Identity, Item>> ranked;
  check.parts->items.ForEach([&](Item item) {
    const double harm = locations::HarmOf(*check.parts, item);
    if (harm > 0 && comparison.CurrentRow(item) != kNoRow)
      ranked.emplace_back(-harm, comparison[item], item);
  });
  std::ranges::sort(ranked);
  std::vector<Cause> causes;
  for (const auto& [harm, identity, item] :
       std::span(ranked).first(std::min(ranked.size(), kMostParts))) {
    const Rows& rows = comparison.current().rows;
    causes.push_back({std::string(identity.name), std::string(rows.file(item)), rows.line(item)});
  }
  return causes;
}

std::vector<std::string> FindReplacedFindings(const Check& check) {
  constexpr size_t kMostWarnings = 5;
  const Comparison& comparison = *check.comparison;
  std::vector<std::string> warnings;
  if (!check.table->counts_findings() || comparison.baseline().occurrences.empty() ||
      !check.rule->NeedsBaseline())
    return warnings;
  check.items.ForEach([&](Item item) {
    if (warnings.size() == kMostWarnings || check.table->At(item).gain() > 0 ||
        locations::HasSameMessages(comparison, item))
      return;
    for (const auto& [gist, alike] : locations::FindingsByGist(comparison, item)) {
      if (alike.surplus <= 0) continue;
      const Occurrence& last = alike.current.back();
      warnings.push_back(
          absl::StrFormat("%s:%d: %s is new, though %s has no more findings there than before",
                          comparison.current().rows.file(item), last.line, Quoted(last.message),
                          comparison[item].name));
      break;
    }
  });
  return warnings;
}

}  // namespace noworse
